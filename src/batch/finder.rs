//! Matches a table's paths to the files that came with it.

use std::collections::{BTreeSet, HashMap};

use super::Given;
use crate::formats::{self, Entry, Files, Source};

/// Deeper paths are matched only as written.
const MOST_FOLDERS: usize = 64;

pub(super) struct Finder<'a> {
    given: &'a Given<'a>,
    pub entries: Vec<Entry>,
    /// The entries at or under each path.
    held: HashMap<String, Vec<usize>>,
    /// The given paths by each of their endings, in lower case. A whole path is also there after a `/`.
    endings: HashMap<String, BTreeSet<String>>,
}

impl<'a> Finder<'a> {
    pub fn new(given: &'a Given, entries: Vec<Entry>) -> Self {
        let mut held: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, entry) in entries.iter().enumerate() {
            for part in &entry.parts {
                let path = tidy(&[&entry.archives[..], std::slice::from_ref(part)].concat().join("/"));
                let folders = path.rmatch_indices('/').take(MOST_FOLDERS).map(|(end, _)| &path[..end]);
                for holder in folders.chain([&path[..]]) {
                    let numbers = held.entry(holder.to_owned()).or_default();
                    numbers.extend(Some(number).filter(|_| numbers.last() != Some(&number)));
                }
            }
        }
        let mut by_ending: HashMap<_, BTreeSet<_>> = HashMap::new();
        for path in held.keys() {
            for ending in endings(&format!("/{}", path.to_lowercase())) {
                by_ending.entry(ending.to_owned()).or_default().insert(path.clone());
            }
        }
        Self { given, entries, held, endings: by_ending }
    }

    pub fn held(&self, path: &str) -> &[usize] {
        &self.held[path]
    }

    /// The path as a table in `folder` writes it, if it is there.
    pub fn exactly(&mut self, folder: &str, written: &str) -> Option<String> {
        let joined = if written.starts_with('/') || written.get(1..3) == Some(":/") {
            written.to_owned()
        } else {
            format!("{folder}{written}")
        };
        let path = tidy(&joined);
        if !self.held.contains_key(&path) {
            let names = (self.given.elsewhere)(&joined).or_else(|| (self.given.elsewhere)(&path))?;
            let before = self.entries.len();
            self.entries.extend(formats::survey(&Listed { files: self.given.files, names }));
            self.held.insert(path.clone(), (before..self.entries.len()).collect());
        }
        Some(path)
    }

    /// The paths that could be meant, if letter case has changed or folders were lost or gained at the front.
    /// A file in a folder of another name is never among them: it may be another patient's.
    pub fn loosely(&self, folder: &str, written: &str) -> Option<&BTreeSet<String>> {
        let written = tidy(written).to_lowercase();
        let written = written.trim_start_matches("../");
        let whole = |path: String| self.endings.get(&format!("/{}", tidy(&path).to_lowercase()));
        let beside = |ending: &str| whole(format!("{folder}{ending}")).or_else(|| whole(ending.into()));
        beside(written).or_else(|| self.endings.get(written)).or_else(|| endings(written).find_map(beside))
    }
}

/// The path, and then what follows each slash: longest first.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let skipped = path.matches('/').count().saturating_sub(MOST_FOLDERS);
    std::iter::once(path).chain(path.match_indices('/').skip(skipped).map(|(slash, _)| &path[slash + 1..]))
}

/// With forward slashes, and without `.`, doubled slashes, or a `..` that can be undone.
pub(super) fn tidy(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    if path.starts_with('/') { "/" } else { "" }.to_owned() + &steps.join("/")
}

struct Listed<'a> {
    files: &'a dyn Files,
    names: Vec<String>,
}

impl Files for Listed<'_> {
    fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    fn open(&self, name: &str) -> std::io::Result<Source<'_>> {
        self.files.open(name)
    }
}
