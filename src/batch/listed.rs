//! The jobs that a table lists.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Job;
use super::cohort::Line;
use super::finder::{Finder, tidy};
use super::plan::is_document;
use crate::formats::Kind;

#[derive(Default)]
pub(super) struct Listing {
    pub jobs: Vec<Job>,
    /// The entries that the table names.
    pub named: HashSet<usize>,
    pub missing: BTreeSet<String>,
}

/// For each path in the table, the entries there and a note if it took a guess; or what is wrong.
type Matches = HashMap<String, Result<(Vec<usize>, Option<String>), String>>;

pub(super) fn listing(finder: &mut Finder, folder: &str, lines: Vec<Line>) -> Listing {
    let mut listing = Listing::default();
    let matches = matches(finder, folder, &lines, &mut listing.missing);
    listing.named.extend(matches.values().flatten().flat_map(|(entries, _)| entries));
    for Line { mask, image, label, columns } in lines {
        let mut job = Job { columns, ..Job::new(&mask, Err(String::new())) };
        job.image = Some(image.clone()).filter(|image| !image.is_empty());
        if job.columns.iter().any(|(_, text)| text.contains(char::REPLACEMENT_CHARACTER)) {
            job.notes.push("Some letters of the table were lost: save it as CSV UTF-8.".into());
        }
        let masks = || {
            job.label = label?;
            let mut find = |role: &str, path: &String| {
                let found = matches.get(path).ok_or("this line of the table names no mask")?;
                let (entries, note) = found.as_ref().map_err(|why| format!("the {role} {path} {why}"))?;
                job.notes.extend(note.clone());
                Ok::<_, String>(entries)
            };
            let masks = find("mask", &mask)?;
            if !image.is_empty() {
                job.scan = Some(one_scan(finder, find("image", &image)?, &image)?);
            }
            Ok(masks)
        };
        match { masks }() {
            Ok(masks) => listing.jobs.extend(masks.iter().map(|&number| {
                let entry = &finder.entries[number];
                let input = if masks.len() > 1 { &entry.name } else { &mask };
                Job { input: input.clone(), mask: Ok(entry.clone()), ..job.clone() }
            })),
            Err(why) => listing.jobs.push(Job { mask: Err(why), ..job }),
        }
    }
    listing
}

fn matches(finder: &mut Finder, folder: &str, lines: &[Line], missing: &mut BTreeSet<String>) -> Matches {
    let written: BTreeSet<_> =
        lines.iter().flat_map(|line| [&line.mask, &line.image]).filter(|path| !path.is_empty()).collect();
    let exact: Vec<_> = written.iter().map(|path| finder.exactly(folder, path)).collect();
    let guess = |path: &str| finder.loosely(folder, path).filter(|paths| paths.len() == 1)?.first();
    // A guess is no good if two different paths lead to the same file.
    let mut claims: HashMap<_, HashSet<_>> = HashMap::new();
    for (path, exact) in written.iter().zip(&exact) {
        claims.entry(exact.as_ref().or_else(|| guess(path))).or_default().insert(tidy(path).to_lowercase());
    }
    let contents = |found: &str| match finder.held(found) {
        [only] => vec![*only],
        all => all.iter().copied().filter(|&number| !is_document(&finder.entries[number])).collect(),
    };
    let mut matched = |path: &String, exact: &Option<String>| {
        let (found, note) = match (exact, guess(path)) {
            (Some(found), _) => (found, None),
            (None, Some(found)) if claims[&Some(found)].len() == 1 => {
                let plain = found.to_lowercase() == tidy(&format!("{folder}{path}")).to_lowercase();
                (found, (!plain).then(|| format!("The table's {path} was taken to be {found}.")))
            }
            _ => {
                missing.insert(path.clone());
                return Err(match finder.loosely(folder, path) {
                    Some(_) => {
                        "cannot be told from others of its name: give the folders as the table has them"
                    }
                    None if path.contains(char::REPLACEMENT_CHARACTER) => {
                        "is missing: save the table as CSV UTF-8"
                    }
                    None => "is missing",
                });
            }
        };
        Some((contents(found), note))
            .filter(|(entries, _)| !entries.is_empty())
            .ok_or("holds nothing to open")
    };
    written
        .iter()
        .zip(&exact)
        .map(|(&path, exact)| (path.clone(), matched(path, exact).map_err(String::from)))
        .collect()
}

/// A scan's folder often holds its outlines too.
fn one_scan(finder: &Finder, held: &[usize], image: &str) -> Result<usize, String> {
    let is_scan = |number: &&usize| {
        matches!(finder.entries[**number].kind, Kind::Series | Kind::Volume | Kind::Picture)
    };
    let is_series = |number: &&usize| finder.entries[**number].kind == Kind::Series;
    let mut scans: Vec<_> = held.iter().filter(is_series).collect();
    if scans.is_empty() {
        scans = held.iter().filter(is_scan).collect();
    }
    match scans[..] {
        [] => Ok(held[0]),
        [only] => Ok(*only),
        _ => Err(format!("the image {image} holds {} scans: name one of them", scans.len())),
    }
}
