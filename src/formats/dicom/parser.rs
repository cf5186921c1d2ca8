//! DICOM's encoding of data elements (PS3.5, section 7).

use std::io::ErrorKind::UnexpectedEof;

use super::dataset::{Dataset, Value};
use super::tags::{self, Tag};
use crate::Result;
use crate::formats::{damaged, limits};

const UNDEFINED: u32 = u32::MAX;
/// The value representations whose length takes four bytes.
const LONG: [&[u8; 2]; 13] =
    [b"OB", b"OD", b"OF", b"OL", b"OV", b"OW", b"SQ", b"SV", b"UC", b"UN", b"UR", b"UT", b"UV"];

pub struct Parser<'a> {
    pub rest: &'a [u8],
    big_endian: bool,
    elements: u64,
    /// Whether the latest sequence or item ended with its delimiter.
    closed: bool,
}

impl<'a> Parser<'a> {
    pub fn new(bytes: &'a [u8], big_endian: bool) -> Self {
        Self { rest: bytes, big_endian, elements: 0, closed: false }
    }

    /// The elements up to and including the tag `last`.
    pub fn until(&mut self, last: Tag) -> Result<Dataset<'a>> {
        self.dataset(last, true, 0)
    }

    fn take(&mut self, count: u32) -> Result<&'a [u8]> {
        Ok(self.rest.split_off(..count as usize).ok_or(std::io::Error::from(UnexpectedEof))?)
    }

    fn number(&mut self, bytes: u32) -> Result<u32> {
        let (bytes, append) = (self.take(bytes)?.iter(), |sum, &byte| sum << 8 | u32::from(byte));
        Ok(if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    }

    fn tag(&mut self) -> Result<Tag> {
        self.elements += 1;
        limits::at_most(self.elements, limits::DICOM_ELEMENTS, "elements in one DICOM file")?;
        Ok(self.number(2)? << 16 | self.number(2)?)
    }

    /// Runs `read` on the next `length` bytes or, if that is undefined, up to a delimiter.
    fn within<T>(&mut self, length: u32, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if length == UNDEFINED {
            let value = read(self)?;
            let closed = std::mem::take(&mut self.closed);
            return if closed { Ok(value) } else { Err(std::io::Error::from(UnexpectedEof).into()) };
        }
        let inner = self.take(length)?;
        let after = std::mem::replace(&mut self.rest, inner);
        let value = read(self);
        (self.rest, self.closed) = (after, false);
        value
    }

    fn dataset(&mut self, last: Tag, may_be_explicit: bool, depth: u64) -> Result<Dataset<'a>> {
        limits::at_most(depth, limits::DICOM_DEPTH, "nested DICOM sequences")?;
        // Files often misstate whether they name their value representations, so the first element decides.
        let explicit = may_be_explicit && self.names_representation();
        let mut set = Dataset { elements: Vec::new(), big_endian: self.big_endian };
        while !self.rest.is_empty() {
            let before = self.rest;
            let tag = self.tag()?;
            // Zeros are padding after the last element.
            if tag > last || tag == 0 {
                self.rest = before;
                break;
            }
            if tag == tags::ITEM_END {
                self.take(4)?;
                self.closed = true;
                break;
            }
            let representation = if explicit { self.take(2)? } else { &[] };
            let long = LONG.iter().any(|name| *name == representation);
            self.take(if long { 2 } else { 0 })?;
            let length = self.number(if long || !explicit { 4 } else { 2 })?;
            let value = if tag == tags::PIXELS && length == UNDEFINED {
                Value::Fragments(self.items(Self::take)?)
            } else if length == UNDEFINED || tags::SEQUENCES.contains(&tag) {
                let item = |parser: &mut Self, length| {
                    parser.within(length, |parser| parser.dataset(Tag::MAX, explicit, depth + 1))
                };
                Value::Items(self.within(length, |parser| parser.items(item))?)
            } else {
                Value::Bytes(self.take(length)?)
            };
            set.elements.push((tag, value));
            if tag == last {
                break;
            }
        }
        set.elements.sort_by_key(|element| element.0);
        Ok(set)
    }

    fn names_representation(&self) -> bool {
        self.rest.get(4..6).is_some_and(|name| name.iter().all(u8::is_ascii_uppercase))
    }

    fn items<T>(&mut self, read: impl Fn(&mut Self, u32) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.rest.is_empty() {
            match (self.tag()?, self.number(4)?) {
                (tags::ITEM, length) => items.push(read(self, length)?),
                (tags::SEQUENCE_END, _) => {
                    self.closed = true;
                    break;
                }
                _ => return Err(damaged("DICOM", "a sequence holds something other than items")),
            }
        }
        Ok(items)
    }
}
