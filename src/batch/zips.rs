//! Keeps a zip open from one member to the next, since reading its index for each would take quadratic time.

use std::cell::RefCell;
use std::io::{self, BufReader, Cursor, Read};

use zip::ZipArchive;

use crate::formats::limits::FILE_BYTES;
use crate::formats::{Entry, Files, ReadSeek, Source};

pub(super) struct Zips<'a> {
    files: &'a dyn Files,
    /// The last one used, under its name and those of the zips round it.
    last: Option<(Vec<String>, Zip<'a>)>,
}

impl<'a> Zips<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, last: None }
    }

    /// The files that hold an entry directly, and the entry as it stands among them.
    pub fn reach(&mut self, entry: &Entry) -> io::Result<(&dyn Files, Entry)> {
        let mut bare = entry.clone();
        let names = std::mem::take(&mut bare.archives);
        let Some((outermost, inner)) = names.split_first() else { return Ok((self.files, bare)) };
        let zip = match self.last.take().filter(|(last, _)| *last == names) {
            Some((_, zip)) => zip,
            None => inner
                .iter()
                .try_fold(Zip::new(self.files.open(outermost)?)?, |zip, name| Zip::new(zip.member(name)?))?,
        };
        Ok((&self.last.insert((names, zip)).1, bare))
    }
}

/// The survey has already refused zips that are too large, too deep or locked.
struct Zip<'a>(RefCell<ZipArchive<BufReader<Box<dyn ReadSeek + 'a>>>>);

impl<'a> Zip<'a> {
    fn new(source: Source<'a>) -> io::Result<Self> {
        Ok(Self(RefCell::new(ZipArchive::new(BufReader::new(source.reader))?)))
    }

    fn member(&self, name: &str) -> io::Result<Source<'static>> {
        let mut archive = self.0.borrow_mut();
        let member = archive.by_name(name)?;
        let (len, mut bytes) = (member.size(), Vec::new());
        if len > FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is over the limit of {FILE_BYTES} bytes: unzip it first"
            )));
        }
        bytes.try_reserve_exact(len as usize)?;
        // Asking for one byte more reaches the end, where the checksum is tested.
        member.take(len + 1).read_to_end(&mut bytes)?;
        Ok(Source { len: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) })
    }
}

impl Files for Zip<'_> {
    fn names(&self) -> Vec<String> {
        self.0.borrow().file_names().flatten().map(String::from).collect()
    }

    fn open(&self, name: &str) -> io::Result<Source<'_>> {
        self.member(name)
    }
}
