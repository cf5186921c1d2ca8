//! Sorts DICOM files into series, from their headers alone.

use std::collections::{BTreeMap, HashSet};

use super::dataset::Dataset;
use super::file::File;
use super::plane::Plane;
use super::tags;
use crate::Result;
use crate::formats::entry::Format;
use crate::formats::files::split;
use crate::formats::job::Stream;
use crate::formats::{Entry, Kind, damaged, limits, unreadable};
use crate::order::SortByValue;

pub enum Identity {
    Whole(Entry),
    Slice(Box<Slice>),
    /// A DICOMDIR, with the paths that it lists.
    Directory(Vec<String>),
}

pub struct Slice {
    entry: Entry,
    series: (String, [u16; 2]),
    instance: String,
    /// What tells apart the volumes of a series that passes each position more than once.
    pass: [String; 4],
    plane: Plane,
}

/// Reads on from `start` only until the header is complete.
pub fn identify(name: &str, mut start: Vec<u8>, mut stream: Stream) -> Result<Identity> {
    let truncated = crate::Error::from(std::io::Error::from(std::io::ErrorKind::UnexpectedEof));
    let mut wanted = Stream::SMALL;
    loop {
        start.extend(stream.up_to(wanted - start.len() as u64)?);
        let whole = (start.len() as u64) < wanted;
        let header = File::new(&start, false).and_then(|file| {
            let mut parser = file.parser();
            let set = parser.until(tags::PIXEL_SPACING)?;
            if parser.rest.is_empty() && !(whole && (file.is_directory || set.get(tags::MODALITY).is_some()))
            {
                return Err(truncated.clone());
            }
            if file.is_directory {
                Ok(directory(name, &set))
            } else {
                object(name, &set, parser.rest.is_empty())
            }
        });
        if whole || header.as_ref().err() != Some(&truncated) {
            return header;
        }
        limits::at_most(wanted, limits::HEADER_BYTES, "bytes in a header")?;
        wanted *= 8;
    }
}

fn directory(name: &str, set: &Dataset) -> Identity {
    let listed = set.items(tags::DIRECTORY_RECORDS).iter().map(|record| record.text(tags::REFERENCED_FILE));
    let beside = |path: String| split(name).0.to_owned() + &path.replace('\\', "/");
    Identity::Directory(listed.filter(|path| !path.is_empty()).map(beside).collect())
}

fn object(name: &str, set: &Dataset, at_end: bool) -> Result<Identity> {
    let modality = set.text(tags::MODALITY);
    let whole = |description, kind, format| Ok(Identity::Whole(Entry::new(name, description, kind, format)));
    let size = match (modality.as_str(), set.short(tags::COLUMNS), set.short(tags::ROWS)) {
        ("RTSTRUCT", ..) => return whole("DICOM RTSTRUCT", Kind::Outlines, Format::Rtstruct),
        ("SEG", Some(_), _) => return whole("DICOM SEG", Kind::Outlines, Format::Seg),
        (_, Some(columns), Some(rows)) => [columns, rows],
        _ if at_end => return Err(damaged("DICOM", "it ends within its header")),
        _ => {
            let why = unreadable(format!("this DICOM file ({modality}) holds no image or outline"));
            return Ok(Identity::Whole(Entry::refused(name, Kind::Unknown, &why)));
        }
    };
    let number = set.number(tags::SERIES_NUMBER).map_or(String::new(), |number| format!(" {number}"));
    let title = format!("{modality} series{number} {}", set.text(tags::SERIES_DESCRIPTION));
    let description = format!("{}, {} × {}", title.trim(), size[0], size[1]);
    let entry =
        Entry { slices: set.frames(), ..Entry::new(name, &description, Kind::Series, Format::Series) };
    let plane = Plane::of(set, 0);
    if entry.slices > 1 || plane.position.is_none() {
        return Ok(Identity::Whole(entry));
    }
    let [a, b, c] = [tags::ACQUISITION_NUMBER, tags::ECHO_NUMBER, tags::TIME_POINT].map(|tag| set.text(tag));
    let (series, instance) = ((set.text(tags::SERIES_UID), size), set.text(tags::INSTANCE_UID));
    let pass = [split(name).0.to_owned(), a, b, c];
    Ok(Identity::Slice(Box::new(Slice { entry, series, instance, pass, plane })))
}

/// One entry for each set of parallel slices, with its files by rising position.
pub fn series(slices: Vec<Slice>) -> Vec<Entry> {
    let mut stacks: BTreeMap<_, Vec<Vec<Slice>>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for slice in slices {
        // A second copy of a file adds nothing.
        let identity = (slice.series.clone(), slice.instance.clone(), slice.plane.height().to_bits());
        if slice.instance.is_empty() || seen.insert(identity) {
            let related = stacks.entry(slice.series.clone()).or_default();
            match related.iter_mut().rev().take(64).find(|stack| stack[0].plane.matches(&slice.plane)) {
                Some(stack) => stack.push(slice),
                None => related.push(vec![slice]),
            }
        }
    }
    stacks.into_values().flatten().flat_map(passes).map(entry).collect()
}

fn passes(mut stack: Vec<Slice>) -> Vec<Vec<Slice>> {
    stack.sort_by_value(|slice| slice.plane.height());
    let repeats = stack.windows(2).filter(|pair| pair[0].plane.coincides(&pair[1].plane)).count();
    let mut passes: BTreeMap<_, Vec<Slice>> = BTreeMap::new();
    for slice in stack {
        passes.entry((repeats > 0).then(|| slice.pass.clone())).or_default().push(slice);
    }
    passes.into_values().collect()
}

fn entry(stack: Vec<Slice>) -> Entry {
    let first = stack[0].entry.clone();
    let folder = split(&first.name).0.trim_end_matches('/');
    let name = if stack.len() > 1 && !folder.is_empty() { folder } else { &first.name }.to_owned();
    Entry {
        name,
        slices: stack.len(),
        parts: stack.into_iter().map(|slice| slice.entry.name).collect(),
        ..first
    }
}
