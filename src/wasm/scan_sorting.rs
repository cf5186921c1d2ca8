//! Tells scans from masks, and which view some files belong in.

use std::cell::RefCell;

use js_sys::Function;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::files::Uploads;
use super::scan::{HELD, reporter};
use super::{Reply, to_js};
use crate::batch::{self, Given};
use crate::formats::{self, Entry, Files, Kind, Source};
use crate::outline::is_scan;
use crate::pipeline;

/// More files than this are a study's, even if some are scans.
const MOST_BESIDE_A_SCAN: usize = 16;

#[derive(Default, Serialize, Tsify)]
pub struct Contents {
    scans: Vec<Entry>,
    masks: Vec<Entry>,
    pictures: usize,
    /// The name of each file that cannot be read, and why.
    failures: Vec<(String, String)>,
}

/// Reports each file that is opened, since a survey has no progress of its own.
struct Watched<'a, Listener>(&'a Uploads, RefCell<Listener>);

impl<Listener: FnMut()> Files for Watched<'_, Listener> {
    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    fn open(&self, name: &str) -> std::io::Result<Source<'_>> {
        self.1.borrow_mut()();
        self.0.open(name)
    }

    fn expect(&self, names: &[String], bytes: u64) {
        self.0.expect(names, bytes);
    }
}

/// The files that may be tables, without the rest.
struct Tables<'a>(&'a Uploads);

impl Files for Tables<'_> {
    fn names(&self) -> Vec<String> {
        self.0.names().into_iter().filter(|name| batch::is_table_name(name)).collect()
    }

    fn open(&self, name: &str) -> std::io::Result<Source<'_>> {
        self.0.open(name)
    }
}

fn may_be_scan(entry: &Entry) -> bool {
    entry.kind == Kind::Volume || (entry.kind == Kind::Picture && entry.description == "TIFF")
}

/// Only its values tell whether a volume is a scan. If the last one is, it is held, and not read again.
#[wasm_bindgen(js_name = scanContents, unchecked_return_type = "Contents")]
pub fn scan_contents(
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
) -> Reply {
    let files = Uploads::new(uploads)?;
    let (mut report, total, mut seen) = (reporter(progress), files.names().len(), 0);
    let count = || {
        report(seen.min(total), total);
        seen += 1;
    };
    let entries = pipeline::entries(&Watched(&files, RefCell::new(count)))?;
    let mut contents = Contents::default();
    for entry in entries {
        match entry.kind {
            Kind::Series => contents.scans.push(entry),
            Kind::Outlines => contents.masks.push(entry),
            Kind::Picture if !may_be_scan(&entry) => contents.pictures += 1,
            _ => {
                HELD.set(None);
                match formats::open(&files, &entry, None, &mut report) {
                    Err(error) => contents.failures.push((entry.name, error.to_string())),
                    Ok(opened) if is_scan(&opened) => {
                        contents.scans.push(Entry::clone(&entry));
                        HELD.set(Some((Some(entry), opened)));
                    }
                    Ok(opened) if opened.picture.is_some() && opened.volume.grid.size[2] == 1 => {
                        contents.pictures += 1;
                    }
                    Ok(_) => contents.masks.push(entry),
                }
            }
        }
    }
    to_js(&contents)
}

/// The view for some files. One thing alone is judged by its header, so a grey volume gives `explore`.
#[wasm_bindgen(unchecked_return_type = "'explore' | 'scan' | 'batch'")]
pub fn destination(#[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue) -> Reply {
    let files = Uploads::new(uploads)?;
    // Among the tables alone, the masks that one lists are missing. It goes to Batch even with its scans.
    if !batch::plan(&Given::dropped("", &Tables(&files))).missing.is_empty() {
        return Ok("batch".into());
    }
    let entries = pipeline::entries(&files)?;
    let bytes = |entry: &&Entry| {
        entry.parts.iter().filter_map(|part| files.open(part).ok()).map(|file| file.len).sum::<u64>()
    };
    let is_grey = |entry: &Entry| {
        formats::open(&files, entry, None, &mut |_, _| true).is_ok_and(|opened| is_scan(&opened))
    };
    let largest_is_grey =
        || entries.iter().filter(|entry| may_be_scan(entry)).max_by_key(bytes).is_some_and(is_grey);
    let is_table =
        |entry: &Entry| [".csv", ".tsv"].iter().any(|end| entry.name.to_lowercase().ends_with(end));
    let view = if entries.iter().any(|entry| entry.kind == Kind::Series && entry.slices > 1)
        || ((2..=MOST_BESIDE_A_SCAN).contains(&entries.len()) && largest_is_grey())
    {
        "scan"
    } else if entries.len() > 1 || is_table(&entries[0]) {
        "batch"
    } else {
        "explore"
    };
    Ok(view.into())
}
