//! What every reader is given, and the ways in which it gets at bytes.

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use super::{Files, Source, limits};
use crate::grid::Grid;
use crate::{Error, Result};

const GZIP: [u8; 2] = [0x1f, 0x8b];

pub(super) struct Job<'a> {
    pub files: &'a dyn Files,
    pub onto: Option<&'a Grid>,
    pub progress: &'a mut dyn FnMut(usize, usize) -> bool,
    /// Give an array as the file stores it, even if it may be a colour picture: for a report.
    pub as_stored: bool,
}

impl Job<'_> {
    pub fn advance(&mut self, done: usize, total: usize) -> Result<()> {
        if (self.progress)(done, total) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// A whole file, in one read.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.fill(name, &mut bytes).map(|()| bytes)
    }

    /// Like [`bytes`](Self::bytes), into a buffer that is used again.
    pub fn fill(&self, name: &str, bytes: &mut Vec<u8>) -> Result<()> {
        let Source { mut reader, len } = self.files.open(name)?;
        let len = limits::at_most(len, limits::FILE_BYTES, "bytes in one file")?;
        if len > bytes.capacity() {
            *bytes = limits::room(len)?;
        }
        bytes.resize(len, 0);
        reader.read_exact(bytes)?;
        if bytes.starts_with(&GZIP) {
            let mut inflated = Vec::new();
            MultiGzDecoder::new(bytes.as_slice())
                .take(limits::INFLATED_BYTES + 1)
                .read_to_end(&mut inflated)?;
            limits::at_most(inflated.len() as u64, limits::INFLATED_BYTES, "bytes in a gzipped file")?;
            *bytes = inflated;
        }
        Ok(())
    }
}

/// A file read from start to end.
pub(super) struct Stream<'a> {
    pub reader: Box<dyn BufRead + 'a>,
    /// The most that it can yield, so that a false size is caught before memory is set aside for it.
    pub most: u64,
}

impl<'a> Stream<'a> {
    /// For a header.
    pub const SMALL: u64 = 1 << 14;
    /// For voxels.
    pub const LARGE: u64 = 1 << 20;

    pub fn open(files: &'a dyn Files, name: &str, block: u64) -> Result<Self> {
        let Source { reader, len } = files.open(name)?;
        Ok(Self {
            reader: Box::new(BufReader::with_capacity(len.clamp(1, block) as usize, reader)),
            most: len,
        })
    }

    /// Inflates gzip, and leaves anything else as it is.
    pub fn gunzipped(mut self) -> Result<Self> {
        if !self.reader.fill_buf()?.starts_with(&GZIP) {
            return Ok(self);
        }
        Ok(self.through(MultiGzDecoder::new))
    }

    pub fn through<R: Read + 'a>(self, inflater: impl FnOnce(Box<dyn BufRead + 'a>) -> R) -> Self {
        let most = self.most.saturating_mul(limits::DEFLATE_RATIO);
        Self { reader: Box::new(BufReader::with_capacity(1024, inflater(self.reader))), most }
    }

    /// The next `count` bytes, or all that are left.
    pub fn up_to(&mut self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(1024) as usize);
        self.reader.by_ref().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn skip(&mut self, count: u64) -> Result<()> {
        limits::at_most(count, limits::HEADER_BYTES, "bytes in a header")?;
        std::io::copy(&mut self.reader.by_ref().take(count), &mut std::io::sink())?;
        Ok(())
    }
}
