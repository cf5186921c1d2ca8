//! From what was given to jobs. A file gets a job, or a remark says that it was passed over.

use std::collections::{BTreeMap, HashSet};

use super::cohort::{self, Line};
use super::finder::{Finder, tidy};
use super::job::parcels;
use super::listed::listing;
use super::{Job, Plan};
use crate::formats::{self, Entry, Files, Kind, Zips};

const TABLES: [&str; 4] = ["csv", "tsv", "tab", "txt"];
const WORKBOOKS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];
/// By ending, or by whole name.
const DOCUMENTS: &str = "md rst pdf doc docx odt pptx rtf htm html xml json yaml yml toml ini cfg log bib tex \
    py ipynb r m sh bat md5 sha256 gitignore gitattributes readme license licence notice authors version";
const MOST_NAMED: usize = 20;

pub struct Given<'a> {
    /// What to call it, if it holds nothing.
    pub name: &'a str,
    pub files: &'a dyn Files,
    /// Whether the user chose this very file, and not a folder that holds it.
    pub chosen: &'a dyn Fn(&str) -> bool,
    /// The files at a path that a table names, where `files` can open more than it lists.
    pub elsewhere: &'a dyn Fn(&str) -> Option<Vec<String>>,
}

impl<'a> Given<'a> {
    /// Files with their paths inside dropped folders, and nothing beyond them.
    pub fn dropped(name: &'a str, files: &'a dyn Files) -> Self {
        Self { name, files, chosen: &|path| !path.contains('/'), elsewhere: &|_| None }
    }
}

/// There is always at least one job.
pub fn plan(given: &Given) -> Plan {
    let entries = formats::survey(given.files);
    let mut zips = Zips::new(given.files);
    let tables: Vec<_> = entries.iter().map(|entry| table(&mut zips, entry)).collect();
    let (mut plan, surveyed) = (Plan::default(), entries.len());
    let several = tables.iter().flatten().count() > 1;

    let mut finder = Finder::new(given, entries);
    let (mut jobs, mut named, mut ruled) = (BTreeMap::new(), HashSet::new(), HashSet::new());
    for (number, lines) in tables.into_iter().enumerate().filter_map(|(i, table)| Some((i, table?))) {
        let name = finder.entries[number].name.clone();
        let folder = name.trim_end_matches(|letter| letter != '/');
        let mut listing = match lines {
            Ok(lines) => listing(&mut finder, folder, lines),
            Err(why) => {
                jobs.insert(number, vec![Job::new(&name, Err(why))]);
                continue;
            }
        };
        // A column called Mask may hold anything, such as yes and no.
        if listing.named.is_empty() && !listing.missing.iter().any(|path| path.contains(['.', '/'])) {
            continue;
        }
        if several {
            listing.jobs.iter_mut().for_each(|job| job.notes.push(format!("Listed in {name}.")));
        }
        ruled.insert(tidy(folder));
        named.extend(listing.named);
        plan.missing.extend(listing.missing);
        jobs.insert(number, listing.jobs);
    }

    let (mut unlisted, mut documents) = (Vec::new(), Vec::new());
    for (number, entry) in finder.entries[..surveyed].iter().enumerate() {
        if named.contains(&number) || jobs.contains_key(&number) {
            continue;
        }
        let (path, document) = (tidy(&entry.name), document_name(entry));
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain(["", &path]);
        match document {
            Some(name) if documents.last().is_some_and(|&(_, last)| last == name) => {}
            Some(name) => documents.push((number, name)),
            None if folders.any(|folder| ruled.contains(folder)) => unlisted.push(entry.name.as_str()),
            None => drop(jobs.insert(number, vec![Job::new(&entry.name, Ok(entry.clone()))])),
        }
    }
    let nothing_else = jobs.is_empty();
    let (refused, documents): (Vec<_>, Vec<_>) = documents.into_iter().partition(|&(number, name)| {
        let outermost = finder.entries[number].archives.first().map_or(name, String::as_str);
        nothing_else || (ruled.is_empty() && name == outermost && (given.chosen)(name))
    });
    jobs.extend(
        refused.into_iter().map(|(number, name)| {
            (number, vec![Job::new(name, Err(refusal(name, &finder.entries[number])))])
        }),
    );
    if jobs.is_empty() {
        jobs.insert(0, vec![Job::new(given.name, Err("there is no file to open".into()))]);
    }
    plan.remarks.extend(remark("Not in the table, so passed over", unlisted));
    let documents = documents.into_iter().map(|(_, name)| name).collect();
    plan.remarks.extend(remark("Neither a mask nor a table of masks, so passed over", documents));
    plan.remarks
        .extend(remark("In the table, but missing", plan.missing.iter().map(|path| &path[..]).collect()));
    plan.parcels = parcels(jobs.into_values().flatten().collect(), &finder.entries);
    plan
}

fn ending(name: &str) -> String {
    name.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase()
}

pub fn is_table_name(name: &str) -> bool {
    TABLES.contains(&ending(name).as_str())
}

fn table(zips: &mut Zips, entry: &Entry) -> Option<Result<Vec<Line>, String>> {
    is_table_name(&entry.name).then_some(())?;
    let (files, entry) = zips.reach(entry).ok()?;
    cohort::read(files.open(&entry.parts[0]).ok()?)
}

pub(super) fn is_document(entry: &Entry) -> bool {
    document_name(entry).is_some()
}

/// The name that shows an entry to be no mask. An office file is a zip, and its members go by its name.
fn document_name(entry: &Entry) -> Option<&str> {
    let is_known = |name: &str| {
        let ending = ending(name);
        DOCUMENTS.split_whitespace().chain(TABLES).chain(WORKBOOKS).any(|known| known == ending)
    };
    let ends = entry.name.match_indices('/').map(|(end, _)| &entry.name[..end]);
    let office = entry.archives.iter().find(|zip| is_known(zip));
    let office = office.and_then(|zip| { ends }.find(|outer| outer.ends_with(zip.as_str())));
    // Text can begin with the same letters as a picture does.
    let is_text = matches!(entry.kind, Kind::Unknown | Kind::Unreadable) || entry.description == "BMP";
    office.or((is_text && is_known(&entry.name)).then_some(&entry.name))
}

fn refusal(name: &str, entry: &Entry) -> String {
    match ending(name).as_str() {
        workbook if WORKBOOKS.contains(&workbook) => {
            "a workbook cannot be read: save its table as CSV".into()
        }
        _ if entry.kind == Kind::Unreadable => entry.description.clone(),
        text if TABLES.contains(&text) => {
            "the file's format is unknown: a table needs a column headed Mask, with the masks' paths".into()
        }
        _ => "the file's format is unknown".into(),
    }
}

/// A sentence that lists the first few names, if there are any.
pub fn remark(why: &str, names: Vec<&str>) -> Option<String> {
    let (named, others) = names.split_at(names.len().min(MOST_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    (!names.is_empty()).then(|| format!("{why}: {}{more}.", named.join(", ")))
}
