//! Reaches the files inside zips. The last zip stays open, since reading its index for each member would take
//! quadratic time.

use super::archive::Archive;
use super::{Entry, Files, limits};
use crate::Result;

pub struct Zips<'a> {
    files: &'a dyn Files,
    /// The last one used, under its name and those of the zips round it.
    last: Option<(Vec<String>, Archive<'a>)>,
}

impl<'a> Zips<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, last: None }
    }

    /// The files that hold an entry directly, and the entry as it stands among them.
    pub fn reach(&mut self, entry: &Entry) -> Result<(&dyn Files, Entry)> {
        let mut bare = entry.clone();
        let names = std::mem::take(&mut bare.archives);
        let Some((outermost, inner)) = names.split_first() else { return Ok((self.files, bare)) };
        let zip = match self.last.take().filter(|(last, _)| *last == names) {
            Some((_, zip)) => zip,
            None => {
                let mut allowance = limits::INFLATED_BYTES;
                let within = |zip: Archive, name: &String| Archive::nested(zip.open(name)?, &mut allowance);
                inner.iter().try_fold(Archive::new(self.files.open(outermost)?)?, within)?
            }
        };
        Ok((&self.last.insert((names, zip)).1, bare))
    }
}
