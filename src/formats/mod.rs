//! Bytes to a [`Volume`]: [`survey`] lists what some files hold, and [`open`] reads one entry of that list.

mod archive;
mod array;
mod dicom;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod entry;
mod files;
mod imagej;
mod info;
mod job;
pub mod limits;
mod metaimage;
mod nifti;
mod nifti_writer;
mod npy;
mod nrrd;
mod opened;
mod picture;
mod samples;
mod segments;
mod survey;
mod text_header;
mod tiff;
mod zips;

#[cfg(not(target_arch = "wasm32"))]
pub use disk::Disk;
pub use entry::{Entry, Kind};
pub use files::{Files, Memory, ReadSeek, Source, sought};
pub use info::{Info, info};
pub use nifti_writer::write_nifti;
pub use opened::{Opened, Picture, Segment};
pub use survey::survey;
pub use zips::Zips;

use crate::grid::Grid;
use crate::{Error, Result};
use entry::Format;
use job::Job;

/// Reads an entry. A mask is placed on the grid `onto`, if there is one.
/// `progress` hears how much is done out of how much, and cancels by returning false.
pub fn open(
    files: &dyn Files,
    entry: &Entry,
    onto: Option<&Grid>,
    progress: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<Opened> {
    let mut zips = Zips::new(files);
    let (files, entry) = zips.reach(entry)?;
    let opened = read(&entry, &mut Job { files, onto, progress, as_stored: false })?;
    match onto {
        Some(image) => opened.placed_on(image),
        None => Ok(opened),
    }
}

/// Reads the first thing that one file holds.
pub fn open_bytes(name: &str, bytes: &[u8]) -> Result<Opened> {
    let files = Memory(vec![(name.to_owned(), bytes)]);
    let entry = survey(&files).into_iter().next().ok_or_else(|| unreadable("there is no file to open"))?;
    open(&files, &entry, None, &mut |_, _| true)
}

fn read(entry: &Entry, job: &mut Job) -> Result<Opened> {
    let name = entry.parts.first().map_or("", String::as_str);
    match &entry.format {
        Format::Picture => picture::read(&job.bytes(name)?),
        Format::Tiff => tiff::read(job.bytes(name)?, job),
        Format::Nifti => nifti::read(name, job),
        Format::Nrrd => nrrd::read(name, job),
        Format::MetaImage => metaimage::read(name, job),
        Format::Npy => npy::read(name, job),
        Format::Roi => imagej::read(entry, job),
        Format::Seg => dicom::seg::read(&job.bytes(name)?, job),
        Format::Series => dicom::series::read(entry, job),
        Format::Rtstruct => dicom::rtstruct::read(&job.bytes(name)?, job),
        Format::Refused { why, too_large: true } => Err(Error::TooLarge(why.clone())),
        Format::Refused { why, .. } => Err(unreadable(why)),
    }
}

fn unreadable(why: impl ToString) -> Error {
    Error::Unreadable(why.to_string())
}

/// For a file that is recognised, but breaks its format's rules.
fn damaged(format: &str, how: impl std::fmt::Display) -> Error {
    unreadable(format!("the {format} file is damaged or truncated: {how}"))
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            UnexpectedEof => unreadable("the file is truncated: it ends before its data does"),
            InvalidData | InvalidInput => unreadable(format!("the file is damaged: {error}")),
            _ => unreadable(format!("the file cannot be read: {error}")),
        }
    }
}
