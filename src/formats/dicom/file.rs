//! A DICOM file's wrapping: its preamble, its meta information and its transfer syntax (PS3.10).

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::DeflateDecoder;

use super::parser::Parser;
use super::tags;
use crate::Result;
use crate::formats::limits;

const PREAMBLE: usize = 128;

pub fn has_preamble(start: &[u8]) -> bool {
    start.get(PREAMBLE..PREAMBLE + 4) == Some(b"DICM")
}

/// Old files begin at once with a short element of group 2 or 8.
pub fn is_bare(start: &[u8]) -> bool {
    matches!(
        start,
        [2 | 8, 0, ..=0x60, 0, b'A'..=b'Z', b'A'..=b'Z', _, 0, ..] | [2 | 8, 0, ..=0x60, 0, _, 0, 0, 0, ..]
    )
}

pub struct File<'a> {
    /// The transfer syntax's UID.
    pub syntax: String,
    pub is_directory: bool,
    pub body: Cow<'a, [u8]>,
}

impl<'a> File<'a> {
    /// Unless `bytes` is the `whole` file, a deflated body is inflated only as far as a header needs.
    pub fn new(bytes: &'a [u8], whole: bool) -> Result<Self> {
        let mut parser = Parser::new(&bytes[if has_preamble(bytes) { PREAMBLE + 4 } else { 0 }..], false);
        let meta = parser.until(0x0002_ffff)?;
        let syntax = meta.text(tags::TRANSFER_SYNTAX);
        let mut body = Cow::Borrowed(parser.rest);
        if syntax == "1.2.840.10008.1.2.1.99" {
            let most = if whole { limits::INFLATED_BYTES + 1 } else { 4 * bytes.len() as u64 };
            let mut inflated = Vec::new();
            let outcome = DeflateDecoder::new(parser.rest).take(most).read_to_end(&mut inflated);
            if whole {
                limits::at_most(outcome? as u64, limits::INFLATED_BYTES, "bytes in a deflated DICOM file")?;
            }
            body = inflated.into();
        }
        Ok(Self { syntax, is_directory: meta.text(tags::MEDIA_CLASS) == "1.2.840.10008.1.3.10", body })
    }

    pub fn parser(&self) -> Parser<'_> {
        Parser::new(&self.body, self.syntax == "1.2.840.10008.1.2.2")
    }
}
