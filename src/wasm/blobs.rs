//! Reading a browser's files from a worker. Each read is a call to another process, so they are few and large.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io;

use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

/// The most that is read ahead in one call. More is quicker, but Chromium holds on to about ten such lots.
const AHEAD_BYTES: u64 = 7 << 20;
const AHEAD_FILES: usize = 200;

/// Fetches the starts of many files in one call, which is over twice as fast as a call for each.
#[derive(Default)]
pub struct ReadAhead {
    /// The files that are expected, with their first `bytes` once those are fetched.
    queue: VecDeque<(Blob, Option<Uint8Array>)>,
    bytes: u64,
}

impl ReadAhead {
    pub fn new(files: impl Iterator<Item = Blob>, bytes: u64) -> Self {
        let small = files.filter(|file| 2 * bytes.min(file.size() as u64) <= AHEAD_BYTES);
        Self { queue: small.map(|file| (file, None)).collect(), bytes }
    }

    /// The start of a file, if it is one of the next few that are expected.
    pub fn start_of(&mut self, file: &JsValue) -> Option<Uint8Array> {
        let passed = self
            .queue
            .iter()
            .take(AHEAD_FILES)
            .position(|(next, _)| file == AsRef::<JsValue>::as_ref(next))?;
        self.queue.drain(..passed);
        if self.queue[0].1.is_none() && self.fetch().is_err() {
            // Reading them one by one shows which is at fault.
            self.queue.clear();
        }
        self.queue.front()?.1.clone()
    }

    fn fetch(&mut self) -> io::Result<()> {
        let (parts, mut ends) = (Array::new(), vec![0]);
        for (file, _) in self.queue.iter().take(AHEAD_FILES) {
            let end = ends[ends.len() - 1] + self.bytes.min(file.size() as u64);
            if end > AHEAD_BYTES {
                break;
            }
            parts.push(&part(file, 0, self.bytes).map_err(unreadable)?.into());
            ends.push(end);
        }
        let joined = whole(&Blob::new_with_blob_sequence(&parts).map_err(unreadable)?)?;
        for ((_, start), range) in self.queue.iter_mut().zip(ends.windows(2)) {
            *start = Some(joined.subarray(range[0] as u32, range[1] as u32));
        }
        Ok(())
    }
}

/// Up to `count` bytes of a file, or of an array that stands for one.
pub fn read(file: &JsValue, start: u64, count: u64) -> io::Result<Uint8Array> {
    let Some(blob) = file.dyn_ref::<Blob>() else {
        let [start, end] = [start, start + count].map(|at| u32::try_from(at).unwrap_or(u32::MAX));
        return Ok(file.unchecked_ref::<Uint8Array>().subarray(start, end));
    };
    whole(&part(blob, start, count).map_err(unreadable)?)
}

/// Making a slice is a call to another process too.
fn part(blob: &Blob, start: u64, count: u64) -> Result<Blob, JsValue> {
    let is_whole = start == 0 && count as f64 >= blob.size();
    if is_whole {
        Ok(blob.clone())
    } else {
        blob.slice_with_f64_and_f64(start as f64, (start + count) as f64)
    }
}

fn whole(blob: &Blob) -> io::Result<Uint8Array> {
    prompt_collector(blob.size() as u64);
    let buffer =
        FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob)).map_err(unreadable)?;
    let bytes = Uint8Array::new(&buffer);
    if f64::from(bytes.length()) == blob.size() { Ok(bytes) } else { Err(unreadable(JsValue::NULL)) }
}

fn unreadable(_: JsValue) -> io::Error {
    io::Error::other("it was moved or changed after it was chosen")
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
