//! Tells files apart by their first bytes, never by their extension.

use std::collections::HashSet;

use super::entry::Format;
use super::files::{companion, is_junk, split};
use super::job::Stream;
use super::{Entry, Files, Kind, limits, nifti, picture, unreadable};
use crate::Result;

/// What can be opened, in the order of the files' names. A file that cannot be is an entry too.
pub fn survey(files: &dyn Files) -> Vec<Entry> {
    let names: Vec<_> = files.names().into_iter().filter(|name| !is_junk(name)).collect();
    if let Err(error) = limits::at_most(names.len() as u64, limits::FILES as u64, "files") {
        return vec![Entry::refused(split(&names[0]).0, Kind::Unreadable, &error)];
    }
    let mut entries: Vec<_> = names
        .iter()
        .map(|name| {
            identify(files, name).unwrap_or_else(|error| Entry::refused(name, Kind::Unreadable, &error))
        })
        .collect();
    let companions: HashSet<_> = entries.iter().flat_map(|entry| &entry.parts[1..]).cloned().collect();
    let mut seen = HashSet::new();
    entries.retain(|entry| !companions.contains(&entry.parts[0]) && seen.insert(entry.parts[0].clone()));
    entries
}

fn identify(files: &dyn Files, name: &str) -> Result<Entry> {
    let start = Stream::open(files, name, Stream::SMALL)?.gunzipped()?.up_to(540)?;
    if let Some(header) = nifti::Header::recognise(&start) {
        let mut entry = Entry::new(name, "NIfTI", Kind::Volume, Format::Nifti);
        entry.parts.extend(header.voxel_file(files, name)?);
        return Ok(entry);
    }
    let _ = companion;
    Ok(match start.as_slice() {
        [] => return Err(unreadable("the file is empty")),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            Entry::new(name, "TIFF", Kind::Picture, Format::Tiff)
        }
        _ => match picture::name_of(&start) {
            Some(format) => Entry::new(name, format, Kind::Picture, Format::Picture),
            None => Entry::refused(name, Kind::Unknown, &unreadable("the file's format is unknown")),
        },
    })
}
