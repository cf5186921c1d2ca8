//! The browser's files, read a block at a time so that a scan is never held twice.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::blobs::{ReadAhead, read};
use crate::formats::{Files, Source, sought};

/// Small reads fetch at least this much.
const BLOCK: u64 = 1 << 16;

/// A file that the user gave, with its path inside a dropped folder.
#[derive(Deserialize, tsify::Tsify)]
pub struct Upload {
    path: String,
    /// The file, or its bytes where a worker is not allowed to read it.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob | Uint8Array")]
    file: JsValue,
}

pub struct Uploads {
    blobs: BTreeMap<String, JsValue>,
    /// The last small read: its file, where it starts, and its bytes.
    block: RefCell<(Option<JsValue>, u64, Vec<u8>)>,
    ahead: RefCell<ReadAhead>,
}

impl Uploads {
    pub fn new(uploads: JsValue) -> Result<Self, wasm_bindgen::JsError> {
        let uploads: Vec<Upload> = super::from_js(uploads)?;
        Ok(Self {
            blobs: uploads.into_iter().map(|upload| (upload.path, upload.file)).collect(),
            block: RefCell::default(),
            ahead: RefCell::default(),
        })
    }
}

impl Files for Uploads {
    fn names(&self) -> Vec<String> {
        self.blobs.keys().cloned().collect()
    }

    fn open(&self, name: &str) -> io::Result<Source<'_>> {
        let blob = self.blobs.get(name).ok_or(io::ErrorKind::NotFound)?;
        let len = blob
            .dyn_ref::<Blob>()
            .map_or_else(|| blob.unchecked_ref::<Uint8Array>().length().into(), |blob| blob.size() as u64);
        Ok(Source { reader: Box::new(Reader { uploads: self, blob, len, position: 0 }), len })
    }

    fn expect(&self, names: &[String], bytes: u64) {
        let blobs = names.iter().filter_map(|name| self.blobs.get(name)?.dyn_ref().cloned());
        self.ahead.replace(ReadAhead::new(blobs, bytes));
    }
}

struct Reader<'a> {
    uploads: &'a Uploads,
    blob: &'a JsValue,
    len: u64,
    position: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        // A copy passes through JavaScript's memory, so a large read is taken in parts.
        let wanted = (into.len() as u64).min(self.len.saturating_sub(self.position)).min(256 * BLOCK);
        if wanted == 0 {
            return Ok(0);
        }
        let (blob, start, bytes) = &mut *self.uploads.block.borrow_mut();
        let held = blob.as_ref() == Some(self.blob)
            && (*start..*start + bytes.len() as u64).contains(&self.position);
        let ahead = self.uploads.ahead.borrow_mut().start_of(self.blob);
        let ahead = ahead.filter(|start| self.position < start.length().into());
        let count = if ahead.is_some() || (!held && wanted > BLOCK) {
            let fetched = read(ahead.as_ref().map_or(self.blob, AsRef::as_ref), self.position, wanted)?;
            fetched.copy_to(&mut into[..fetched.length() as usize]);
            fetched.length() as usize
        } else {
            if !held {
                (*bytes, *blob, *start) =
                    (read(self.blob, self.position, BLOCK)?.to_vec(), Some(self.blob.clone()), self.position);
            }
            (&bytes[(self.position - *start) as usize..]).read(into)?
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = sought(to, self.position, self.len)?;
        Ok(self.position)
    }
}
