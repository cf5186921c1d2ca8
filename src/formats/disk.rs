//! A file or a folder on disk.

use std::fs::{self, File};
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::{Files, Source, limits};
use crate::Result;

/// Names begin with the path as it was given.
#[derive(Debug, Clone)]
pub struct Disk {
    /// Sorted by name. The path is kept too, since a name cannot hold every path.
    files: Vec<(String, PathBuf)>,
}

impl Disk {
    /// One file, whose companions are found beside it, or all the files under a folder.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (mut paths, mut folders) = (Vec::new(), Vec::new());
        if fs::metadata(path)?.is_dir() { &mut folders } else { &mut paths }.push(path.to_owned());
        let mut seen = std::collections::HashSet::new();
        while let Some(folder) = folders.pop() {
            // A link can lead back to a folder that has been read.
            if !seen.insert(folder.canonicalize()?) {
                continue;
            }
            for item in fs::read_dir(folder)? {
                let item = item?;
                let hidden = item.file_name().as_encoded_bytes().starts_with(b".");
                match item.path() {
                    _ if hidden => {}
                    inner if inner.is_dir() => folders.push(inner),
                    inner => paths.push(inner),
                }
            }
            limits::at_most((paths.len() + seen.len()) as u64, limits::FILES as u64, "files")?;
        }
        let named = |path: PathBuf| (path.to_string_lossy().replace(MAIN_SEPARATOR, "/"), path);
        let mut files: Vec<_> = paths.into_iter().map(named).collect();
        files.sort();
        Ok(Self { files })
    }
}

impl Files for Disk {
    fn names(&self) -> Vec<String> {
        self.files.iter().map(|(name, _)| name.clone()).collect()
    }

    fn open(&self, name: &str) -> io::Result<Source<'_>> {
        let listed = self.files.binary_search_by(|file| file.0.as_str().cmp(name));
        let path = listed.map_or(Path::new(name), |found| &self.files[found].1);
        let metadata = fs::metadata(path)?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Source { reader: Box::new(File::open(path)?), len: metadata.len() })
    }
}
