//! Options in, rows out. The page and the command are thin shells round this.

mod analysis;
mod nmd;
mod options;
mod row;
pub mod table;

pub use analysis::{Analysis, analyse, section, with_noise};
pub use nmd::nmd;
pub use options::Options;
pub use row::{Measures, Predicted, Row};

use crate::formats::{self, Entry, Files, Kind, Opened};
use crate::grid::Grid;
use crate::{Error, Result, outline};

/// A row for each nodule in one file's bytes.
pub fn measure_bytes(name: &str, bytes: &[u8], options: &Options) -> Vec<Row> {
    let files = formats::Memory(vec![(name.to_owned(), bytes)]);
    match entries(&files) {
        Ok(entries) => entries.iter().flat_map(|entry| measure_entry(&files, entry, None, options)).collect(),
        Err(error) => vec![Row::failed(name, &error)],
    }
}

/// What there is to open. Files of no known format are passed over, unless there is nothing else.
pub fn entries(files: &dyn Files) -> Result<Vec<Entry>> {
    let mut entries = formats::survey(files);
    if entries.iter().any(|entry| entry.kind != Kind::Unknown) {
        entries.retain(|entry| entry.kind != Kind::Unknown);
    }
    if entries.is_empty() { Err(Error::Unreadable("there is no file to open".into())) } else { Ok(entries) }
}

/// A row for each nodule of an entry, or one that says why there is none. `image` is the scan's grid.
pub fn measure_entry(files: &dyn Files, entry: &Entry, image: Option<&Grid>, options: &Options) -> Vec<Row> {
    let opened = options.check().and_then(|()| formats::open(files, entry, image, &mut |_, _| true));
    let rows = opened.and_then(|opened| measure_opened(&entry.name, &opened, options));
    rows.unwrap_or_else(|error| vec![Row::failed(&entry.name, &error)])
}

fn measure_opened(input: &str, opened: &Opened, options: &Options) -> Result<Vec<Row>> {
    let found = outline::nodules(opened, &options.picking())?;
    let grey = found.grey.as_ref().map(|grey| &grey.crop);
    let row = |(index, nodule): (usize, &outline::Nodule)| {
        let notes = [&opened.notes[..], &found.notes].concat();
        let (measures, error, more_notes) = match analyse(&nodule.mask.shape(), grey, options) {
            Ok(analysis) => (Some(analysis.measures), None, analysis.notes),
            Err(error) => (None, Some(error.to_string()), Vec::new()),
        };
        let (input, label, notes) = (input.to_owned(), Some(nodule.label), [notes, more_notes].concat());
        Row { input, nodule: index, label, error, notes, measures }
    };
    Ok(found.nodules.iter().enumerate().map(row).collect())
}
