//! Tells files apart by their first bytes, never by their extension.

use std::collections::{HashMap, HashSet};

use super::archive::Archive;
use super::dicom::survey::{Identity, Slice};
use super::entry::Format;
use super::files::{is_junk, split};
use super::job::Stream;
use super::text_header::TextHeader;
use super::{Entry, Files, Kind, dicom, imagej, limits, metaimage, nifti, npy, nrrd, picture, unreadable};
use crate::Result;

/// What can be opened, in the order of the files' names. A file that cannot be is an entry too.
pub fn survey(files: &dyn Files) -> Vec<Entry> {
    survey_within(files, 0, &mut 0)
}

/// `depth` counts the zips round `files`, and `allowance` is what the outermost may still hold of other zips.
fn survey_within(files: &dyn Files, depth: u64, allowance: &mut u64) -> Vec<Entry> {
    let names: Vec<_> = files.names().into_iter().filter(|name| !is_junk(name)).collect();
    if let Err(error) = limits::at_most(names.len() as u64, limits::FILES as u64, "files") {
        return vec![Entry::refused(split(&names[0]).0, Kind::Unreadable, &error)];
    }
    let known = names.iter().map(|name| name.to_lowercase()).collect();
    let mut survey = Survey { files, depth, allowance, known, entries: Vec::new(), slices: Vec::new() };
    files.expect(&names, Stream::SMALL);
    names.iter().for_each(|name| survey.add(name, true));
    let Survey { mut entries, slices, .. } = survey;
    entries.extend(dicom::survey::series(slices));
    let place: HashMap<_, _> = names.iter().zip(0..).collect();
    entries.sort_by_cached_key(|entry| {
        place.get(entry.archives.first().unwrap_or(&entry.parts[0])).copied().unwrap_or(usize::MAX)
    });
    let path = |entry: &Entry, part: &String| (entry.archives.clone(), part.clone());
    let companions: HashSet<_> =
        entries.iter().flat_map(|entry| entry.parts[1..].iter().map(|part| path(entry, part))).collect();
    let mut seen = HashSet::new();
    entries.retain(|entry| {
        let own = path(entry, &entry.parts[0]);
        !companions.contains(&own) && seen.insert(own)
    });
    entries
}

struct Survey<'a> {
    files: &'a dyn Files,
    depth: u64,
    allowance: &'a mut u64,
    /// In lower case, since a disc's names often change case when it is copied.
    known: HashSet<String>,
    entries: Vec<Entry>,
    slices: Vec<Slice>,
}

impl Survey<'_> {
    /// Only a file that was `given` may lead to others.
    fn add(&mut self, name: &str, given: bool) {
        if let Err(error) = self.identify(name, given) {
            self.entries.push(Entry::refused(name, Kind::Unreadable, &error));
        }
    }

    fn identify(&mut self, name: &str, given: bool) -> Result<()> {
        let mut stream = Stream::open(self.files, name, Stream::SMALL)?.gunzipped()?;
        let start = stream.up_to(540)?;
        if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
            return self.unzip(name);
        }
        if !dicom::file::has_preamble(&start) && !dicom::file::is_bare(&start) {
            self.entries.push(single(self.files, name, &start)?);
            return Ok(());
        }
        match dicom::survey::identify(name, start, stream)? {
            Identity::Whole(entry) => self.entries.push(entry),
            Identity::Slice(slice) => self.slices.push(*slice),
            Identity::Directory(listed) if given => self.follow(listed)?,
            Identity::Directory(_) => {}
        }
        Ok(())
    }

    fn unzip(&mut self, name: &str) -> Result<()> {
        limits::at_most(self.depth + 1, limits::ZIP_DEPTH, "zips, one inside another")?;
        if self.depth == 0 {
            *self.allowance = limits::INFLATED_BYTES;
        }
        let source = self.files.open(name)?;
        let archive =
            if self.depth == 0 { Archive::new(source) } else { Archive::nested(source, self.allowance) }?;
        let found = survey_within(&archive, self.depth + 1, self.allowance);
        if found.is_empty() {
            return Err(unreadable("the zip is empty"));
        }
        let is_roi = |entry: &Entry| entry.format == Format::Roi && entry.archives.is_empty();
        let (rois, mut found): (Vec<_>, Vec<_>) = found.into_iter().partition(is_roi);
        found.iter_mut().for_each(|entry| entry.name = format!("{name}/{}", entry.name));
        if !rois.is_empty() {
            let parts = rois.into_iter().flat_map(|roi| roi.parts).collect();
            found.push(Entry { parts, ..Entry::new(name, "ImageJ ROI set", Kind::Outlines, Format::Roi) });
        }
        found.iter_mut().for_each(|entry| entry.archives.insert(0, name.to_owned()));
        self.entries.extend(found);
        Ok(())
    }

    fn follow(&mut self, listed: Vec<String>) -> Result<()> {
        limits::at_most(listed.len() as u64, limits::FILES as u64, "files")?;
        let mut missing = Vec::new();
        for path in listed {
            if self.known.insert(path.to_lowercase()) {
                match self.files.open(&path).map(drop) {
                    Ok(()) => self.add(&path, false),
                    Err(_) => missing.push(path),
                }
            }
        }
        missing.first().map_or(Ok(()), |first| {
            let count = missing.len();
            Err(unreadable(format!(
                "{count} files that the DICOMDIR lists are missing, such as {first}: give its whole folder"
            )))
        })
    }
}

fn single(files: &dyn Files, name: &str, start: &[u8]) -> Result<Entry> {
    let volume = |description, format, voxel_file: Option<String>| {
        let mut entry = Entry::new(name, description, Kind::Volume, format);
        entry.parts.extend(voxel_file.filter(|other| other != name));
        entry
    };
    if let Some(header) = nifti::Header::recognise(start) {
        return Ok(volume("NIfTI", Format::Nifti, header.voxel_file(files, name)?));
    }
    Ok(match start {
        [] => return Err(unreadable("the file is empty")),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            Entry::new(name, "TIFF", Kind::Picture, Format::Tiff)
        }
        _ if start.starts_with(b"NRRD000") => {
            volume("NRRD", Format::Nrrd, TextHeader::open(&nrrd::DIALECT, files, name, Stream::SMALL)?.1)
        }
        _ if start.starts_with(npy::MAGIC) => volume("NumPy array", Format::Npy, None),
        _ if start.starts_with(imagej::MAGIC) => Entry::new(name, "ImageJ ROI", Kind::Outlines, Format::Roi),
        _ => match picture::name_of(start) {
            None if metaimage::recognise(start) => volume(
                "MetaImage",
                Format::MetaImage,
                TextHeader::open(&metaimage::DIALECT, files, name, Stream::SMALL)?.1,
            ),
            Some(format) => Entry::new(name, format, Kind::Picture, Format::Picture),
            None => Entry::refused(name, Kind::Unknown, &unreadable("the file's format is unknown")),
        },
    })
}
