//! The browser's files, read a block at a time so that a scan is never held twice.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

use crate::formats::{Files, Source, sought};

/// Each read is a call to another process, so small ones fetch at least this much.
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
}

impl Uploads {
    pub fn new(uploads: JsValue) -> Result<Self, wasm_bindgen::JsError> {
        let uploads: Vec<Upload> = super::from_js(uploads)?;
        Ok(Self {
            blobs: uploads.into_iter().map(|upload| (upload.path, upload.file)).collect(),
            block: RefCell::default(),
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
}

struct Reader<'a> {
    uploads: &'a Uploads,
    blob: &'a JsValue,
    len: u64,
    position: u64,
}

/// Chromium frees what was read only in a full collection, which it puts off until the call ends, so a
/// series would be held twice. A large buffer brings one on, and takes no memory since it is never touched.
fn prompt_collector(bytes_read: u64) {
    const EVERY: u64 = 4 << 20;
    const BALLAST: u32 = 128 << 20;
    thread_local! {
        static READ: Cell<u64> = const { Cell::new(0) };
        static HELD: Cell<Option<JsValue>> = const { Cell::new(None) };
    }
    let before = READ.replace(READ.get() + bytes_read);
    if before / EVERY != READ.get() / EVERY {
        // Unlike `ArrayBuffer::new`, this survives a browser that has no room for it.
        HELD.set(Reflect::construct(&ArrayBuffer::new(0).constructor(), &Array::of1(&BALLAST.into())).ok());
    }
}

/// Up to `count` bytes.
pub fn read(file: &JsValue, start: u64, count: u64) -> io::Result<Uint8Array> {
    let Some(blob) = file.dyn_ref::<Blob>() else {
        let [start, end] = [start, start + count].map(|at| u32::try_from(at).unwrap_or(u32::MAX));
        return Ok(file.unchecked_ref::<Uint8Array>().subarray(start, end));
    };
    prompt_collector(count);
    // Making a slice is a call to another process too.
    let is_whole = start == 0 && count as f64 >= blob.size();
    let slice = if is_whole {
        Ok(blob.clone())
    } else {
        blob.slice_with_f64_and_f64(start as f64, (start + count) as f64)
    };
    let buffer = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
    Ok(Uint8Array::new(
        &buffer.map_err(|_| io::Error::other("it was moved or changed after it was chosen"))?.into(),
    ))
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
        let count = if !held && wanted > BLOCK {
            let fetched = read(self.blob, self.position, wanted)?;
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
