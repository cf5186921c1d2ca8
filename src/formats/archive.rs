//! A zip as a folder of files, each inflated only as far as it is read.

use std::cell::RefCell;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::{Files, ReadSeek, Source, damaged, limits, sought};
use crate::Result;

const BLOCK: u64 = 1 << 17;

pub(super) struct Archive<'a> {
    file: Window<'a>,
    index: RefCell<ZipArchive<BufReader<Window<'a>>>>,
}

impl<'a> Archive<'a> {
    /// A zip inside another cannot be read out of order, so it is held in memory, out of an `allowance` of bytes.
    pub fn nested(Source { mut reader, len }: Source<'_>, allowance: &mut u64) -> Result<Self> {
        let total = (limits::INFLATED_BYTES - *allowance).saturating_add(len);
        limits::at_most(total, limits::INFLATED_BYTES, "bytes of zips in a zip")?;
        *allowance -= len;
        let mut bytes = limits::room(len as usize)?;
        reader.read_to_end(&mut bytes)?;
        Self::new(Source { reader: Box::new(Cursor::new(bytes)), len })
    }

    pub fn new(Source { reader, len }: Source<'a>) -> Result<Self> {
        let file = Window { shared: Rc::new(RefCell::new(reader)), at: 0, end: len };
        let index = ZipArchive::new(BufReader::new(file.clone())).map_err(|error| damaged("zip", error))?;
        limits::at_most(index.len() as u64, limits::FILES as u64, "files")?;
        let sizes = (0..index.len()).filter_map(|number| index.by_index_data(number).ok());
        let inflated = sizes.map(|member| member.size()).fold(0, u64::saturating_add);
        limits::at_most(inflated, limits::ZIP_BYTES, "bytes in a zip, once inflated")?;
        Ok(Self { file, index: RefCell::new(index) })
    }
}

impl Files for Archive<'_> {
    fn names(&self) -> Vec<String> {
        let index = self.index.borrow();
        let mut names: Vec<_> = index
            .file_names()
            .flatten()
            .filter(|name| !name.ends_with(['/', '\\']))
            .map(String::from)
            .collect();
        names.sort();
        names
    }

    fn open(&self, name: &str) -> io::Result<Source<'_>> {
        let mut index = self.index.borrow_mut();
        let number = index.index_for_name(name).ok_or(io::ErrorKind::NotFound)?;
        let member = index.by_index_raw(number)?;
        if member.encrypted() {
            return Err(io::Error::other("it is in a zip with a password: unzip it first"));
        }
        let at = member.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let packed = Window { at, end: at.saturating_add(member.compressed_size()), ..self.file.clone() };
        let packed = BufReader::with_capacity(member.compressed_size().clamp(1, BLOCK) as usize, packed);
        let plain: Box<dyn Read> = match member.compression() {
            CompressionMethod::Stored => Box::new(packed),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(packed)),
            _ => {
                return Err(io::Error::other(
                    "its zip uses a compression other than deflate: unzip it first",
                ));
            }
        };
        let len = member.size();
        Ok(Source {
            reader: Box::new(Member { plain: CrcReader::new(plain.take(len)), sum: member.crc32() }),
            len,
        })
    }
}

/// A place in the zip, which several members can read at once: a header and its voxels, say.
#[derive(Clone)]
struct Window<'a> {
    shared: Rc<RefCell<Box<dyn ReadSeek + 'a>>>,
    at: u64,
    end: u64,
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.shared.borrow_mut();
        file.seek(SeekFrom::Start(self.at))?;
        let count = file.by_ref().take(self.end.saturating_sub(self.at)).read(buffer)?;
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Window<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at = sought(to, self.at, self.end)?;
        Ok(self.at)
    }
}

/// Checks its sum as it gives its last byte.
struct Member<'a> {
    plain: CrcReader<io::Take<Box<dyn Read + 'a>>>,
    sum: u32,
}

impl Read for Member<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.plain.read(buffer)?;
        if self.plain.get_ref().limit() == 0 && self.plain.crc().sum() != self.sum {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum in the zip is wrong"));
        }
        Ok(count)
    }
}

impl Seek for Member<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
