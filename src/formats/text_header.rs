//! The headers of NRRD and MetaImage: lines of named fields, and then voxels here or in another file.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::str::FromStr;

use super::array::Array;
use super::files::companion;
use super::job::Stream;
use super::{Files, damaged, limits, unreadable};
use crate::{Error, Result};

pub(super) struct Dialect {
    pub format: &'static str,
    /// Stands between a field's name and its value.
    pub separator: char,
    /// Whether a line ends the header.
    pub is_last: fn(&str) -> bool,
    /// The field that may name another file.
    pub file_field: &'static str,
}

pub(super) struct TextHeader {
    format: &'static str,
    /// Names are in lower case, without spaces.
    fields: HashMap<String, String>,
}

impl TextHeader {
    /// The header, the file with the voxels if that is another, and the stream after the header.
    pub fn open<'a>(
        dialect: &Dialect,
        files: &'a dyn Files,
        name: &str,
        block: u64,
    ) -> Result<(Self, Option<String>, Stream<'a>)> {
        let mut stream = Stream::open(files, name, block)?.gunzipped()?;
        let header = Self::read(dialect, &mut stream)?;
        let voxel_file = header.voxel_file(dialect.file_field, files, name)?;
        Ok((header, voxel_file, stream))
    }

    fn read(&Dialect { format, separator, is_last, .. }: &Dialect, stream: &mut Stream) -> Result<Self> {
        let (mut fields, mut line, mut length) = (HashMap::new(), Vec::new(), 0);
        while stream.reader.by_ref().take(limits::TEXT_HEADER_BYTES + 1).read_until(b'\n', &mut line)? > 0 {
            length += line.len() as u64;
            limits::at_most(length, limits::TEXT_HEADER_BYTES, "bytes in a text header")?;
            let text = String::from_utf8_lossy(&line);
            if let Some((name, value)) =
                text.split_once(separator).filter(|(_, value)| !value.starts_with('='))
            {
                fields.insert(name.to_lowercase().replace(' ', ""), value.trim().to_owned());
            }
            if is_last(text.trim()) {
                break;
            }
            line.clear();
        }
        stream.most = stream.most.saturating_sub(length);
        Ok(Self { format, fields })
    }

    /// Empty if the field is absent.
    pub fn text(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    pub fn numbers<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        self.text(name).split_whitespace().map(|word| word.parse().map_err(|_| self.invalid(name))).collect()
    }

    pub fn invalid(&self, name: &str) -> Error {
        damaged(self.format, format!("its field \"{name}\" is missing or invalid"))
    }

    /// The file that a field names, unless the voxels follow the header.
    fn voxel_file(&self, field: &str, files: &dyn Files, name: &str) -> Result<Option<String>> {
        match self.text(field) {
            "" | "LOCAL" | "Local" | "local" => Ok(None),
            many if many.starts_with("LIST") || (many.contains('%') && many.split(' ').count() > 3) => {
                Err(unreadable(format!("{} with one data file for each slice is not supported", self.format)))
            }
            one => companion(files, name, one).map(Some),
        }
    }

    /// Skips as many bytes as a field says. With -1 there, the voxels end the file.
    pub fn skip(&self, field: &str, stream: &mut Stream, array: &Array) -> Result<()> {
        match self.numbers::<i64>(field)?[..] {
            [] => Ok(()),
            [-1] => stream.skip(stream.most.saturating_sub(array.bytes()?)),
            [count] if count >= 0 => stream.skip(count as u64),
            _ => Err(self.invalid(field)),
        }
    }
}
