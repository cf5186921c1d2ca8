//! Edits the tags in our copy of a TIFF, to get the stored values of forms that the `tiff` crate refuses.

use tiff::tags::Tag;

use crate::formats::limits;

pub struct Tags<'a> {
    bytes: &'a mut Vec<u8>,
    big_endian: bool,
    /// The bytes in an offset, and in a directory's count of entries. BigTIFF has more of both.
    widths: [usize; 2],
}

impl<'a> Tags<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        let widths = if bytes.iter().take(4).any(|&byte| byte == 43) { [8, 8] } else { [4, 2] };
        Self { big_endian: bytes.starts_with(b"MM"), bytes, widths }
    }

    fn get(&self, at: usize, width: usize) -> Option<usize> {
        let (bytes, append) =
            (self.bytes.get(at..)?.get(..width)?.iter(), |sum: u64, &byte: &u8| sum << 8 | u64::from(byte));
        if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) }.try_into().ok()
    }

    fn put(&mut self, at: usize, width: usize, value: usize) -> Option<()> {
        let place = self.bytes.get_mut(at..)?.get_mut(..width)?;
        place.copy_from_slice(&(value as u64).to_le_bytes()[..width]);
        if self.big_endian {
            place.reverse();
        }
        Some(())
    }

    fn entry_bytes(&self) -> usize {
        4 + 2 * self.widths[0]
    }

    /// Where a directory's entries lie.
    fn entries(&self, directory: usize) -> Option<std::ops::Range<usize>> {
        let length = self.get(directory, self.widths[1])?.checked_mul(self.entry_bytes())?;
        let start = directory + self.widths[1];
        Some(start..start.checked_add(length).filter(|&end| end <= self.bytes.len())?)
    }

    fn find(&self, directory: usize, tag: Tag) -> Option<usize> {
        self.entries(directory)?
            .step_by(self.entry_bytes())
            .find(|&at| self.get(at, 2) == Some(tag.to_u16().into()))
    }

    fn write(&mut self, entry: usize, tag: Tag, value: u16) -> Option<()> {
        const SHORT: usize = 3;
        self.put(entry, 2, tag.to_u16().into())?;
        self.put(entry + 2, 2, SHORT)?;
        self.put(entry + 4, self.widths[0], 1)?;
        self.put(entry + 4 + self.widths[0], 2, value.into())
    }

    pub fn set(&mut self, directory: usize, tag: Tag, value: u16) -> Option<()> {
        self.write(self.find(directory, tag)?, tag, value)
    }

    /// Scientific cameras often leave out that their pages are grey. Such a page gets a longer directory.
    pub fn assume_grey(&mut self) -> Option<()> {
        let (mut pointer, original) = (self.widths[0], self.bytes.len());
        for _ in 0..limits::FILES {
            let directory = self.get(pointer, self.widths[0]).filter(|&at| at > 0 && at < original)?;
            let entries = self.entries(directory)?;
            if self.find(directory, Tag::PhotometricInterpretation).is_some()
                || self.bytes.len() / 2 > original
            {
                return None;
            }
            let (copy, next) = (self.bytes.len(), self.get(entries.end, self.widths[0])?);
            self.bytes.extend_from_within(directory..entries.end);
            let added = self.bytes.len();
            self.bytes.resize(added + self.entry_bytes() + self.widths[0], 0);
            self.put(copy, self.widths[1], entries.len() / self.entry_bytes() + 1)?;
            self.write(added, Tag::PhotometricInterpretation, 1)?;
            self.put(pointer, self.widths[0], copy)?;
            pointer = added + self.entry_bytes();
            self.put(pointer, self.widths[0], next)?;
        }
        Some(())
    }
}
