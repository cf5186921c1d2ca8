//! Parsed DICOM attributes, which borrow the file's bytes.

use super::tags::{self, Tag};

pub enum Value<'a> {
    Bytes(&'a [u8]),
    Items(Vec<Dataset<'a>>),
    /// Compressed pixels: the table of offsets, then the fragments.
    Fragments(Vec<&'a [u8]>),
}

#[derive(Default)]
pub struct Dataset<'a> {
    /// Sorted by tag.
    pub elements: Vec<(Tag, Value<'a>)>,
    pub big_endian: bool,
}

impl<'a> Dataset<'a> {
    pub fn get(&self, tag: Tag) -> Option<&Value<'a>> {
        let found = self.elements.binary_search_by_key(&tag, |element| element.0).ok()?;
        Some(&self.elements[found].1)
    }

    fn bytes(&self, tag: Tag) -> &'a [u8] {
        if let Some(Value::Bytes(bytes)) = self.get(tag) { bytes } else { &[] }
    }

    pub fn items(&self, tag: Tag) -> &[Self] {
        if let Some(Value::Items(items)) = self.get(tag) { items } else { &[] }
    }

    /// A short string without its padding; empty if it is absent.
    pub fn text(&self, tag: Tag) -> String {
        let bytes = self.bytes(tag);
        String::from_utf8_lossy(&bytes[..bytes.len().min(256)]).trim_matches([' ', '\0']).to_owned()
    }

    /// A binary number of 16 bits.
    pub fn short(&self, tag: Tag) -> Option<u16> {
        let pair = *self.bytes(tag).first_chunk()?;
        Some(if self.big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
    }

    /// Finite numbers written as text, unless any of them is something else.
    pub fn list(&self, tag: Tag) -> Option<Vec<f64>> {
        let parse = |word: &str| word.trim_matches([' ', '\0']).parse().ok().filter(|n: &f64| n.is_finite());
        str::from_utf8(self.bytes(tag)).ok()?.split('\\').map(parse).collect()
    }

    pub fn numbers<const N: usize>(&self, tag: Tag) -> Option<[f64; N]> {
        self.list(tag)?.try_into().ok()
    }

    pub fn number(&self, tag: Tag) -> Option<f64> {
        self.numbers(tag).map(|[only]| only)
    }

    pub fn frames(&self) -> usize {
        self.number(tags::FRAMES).map_or(1, |count| (count as usize).max(1))
    }

    /// Where a frame's attributes of one functional group stand: with the frame, with all frames, or at the top.
    pub fn group(&self, frame: usize, group: Tag) -> &Self {
        let holders = [self.items(tags::FRAME_GROUPS).get(frame), self.items(tags::SHARED_GROUPS).first()];
        holders.into_iter().flatten().find_map(|holder| holder.items(group).first()).unwrap_or(self)
    }
}
