//! Options in, rows out. The page and the command are thin shells round this.

mod analysis;
mod nmd;
mod options;
mod part;
mod row;
pub mod table;

pub use analysis::{Analysis, analyse, section, with_noise};
pub use nmd::nmd;
pub use options::{Only, Options};
pub use part::Part;
pub use row::{Measures, Predicted, Row, VERSION, is_own_column};

use crate::formats::{self, Entry, Files, Kind};
use crate::grid::{Raster, Shape};
use crate::outline::{self, Found};
use crate::{Error, Result};

/// With the reader's notes before those of outlining.
pub fn nodules(opened: formats::Opened, options: &Options) -> Result<Found> {
    let mut found = outline::nodules(&opened, &options.picking())?;
    found.notes.splice(..0, opened.notes);
    Ok(found)
}

/// For opening one scan or shape: files of no known format are passed over, unless there is nothing else.
/// To account for every file, see [`crate::batch::plan`].
pub fn entries(files: &dyn Files) -> Result<Vec<Entry>> {
    Ok(known_and_unknown(formats::survey(files))?.0)
}

/// The [`entries`] of a survey, and those that are passed over.
pub fn known_and_unknown(surveyed: Vec<Entry>) -> Result<(Vec<Entry>, Vec<Entry>)> {
    match surveyed.into_iter().partition::<Vec<_>, _>(|entry| entry.kind != Kind::Unknown) {
        (known, unknown) if !known.is_empty() => Ok((known, unknown)),
        (none, unknown) if !unknown.is_empty() => Ok((unknown, none)),
        _ => Err(Error::Unreadable("there is no file to open".into())),
    }
}

/// A row for each nodule, with the shape that was measured.
pub fn measure_found(input: &str, found: &Found, options: &Options) -> impl Iterator<Item = (Row, Shape)> {
    let grey = found.grey.as_ref().map(|grey| &grey.crop);
    found.nodules.iter().enumerate().map(move |(index, nodule)| {
        let shape = nodule.mask.shape();
        let row = measure_shape(input, &shape, grey, options);
        let notes = [&found.notes[..], &row.notes].concat();
        (Row { nodule: index, label: Some(nodule.label), notes, ..row }, shape)
    })
}

pub fn measure_shape(input: &str, shape: &Shape, grey: Option<&Raster<f32>>, options: &Options) -> Row {
    if let Some(only) = options.only {
        let mut notes = Vec::new();
        return match part::measure_part(only, shape, grey, options, &mut notes) {
            Ok(part) => Row { part: Some(part), notes, ..Row::new(input, options) },
            Err(error) => Row::failed(input, &error, options),
        };
    }
    match analyse(shape, grey, options) {
        Ok(Analysis { measures, notes, .. }) => {
            Row { measures: Some(measures), notes, ..Row::new(input, options) }
        }
        Err(error) => Row::failed(input, &error, options),
    }
}
