//! Named files that are read only when asked for.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// Where a seek leads from `position`, in a file that ends at `end`.
pub fn sought(to: SeekFrom, position: u64, end: u64) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(target) => Some(target),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
        SeekFrom::End(offset) => end.checked_add_signed(offset),
    };
    Ok(target.ok_or(io::ErrorKind::InvalidInput)?)
}

/// An open file. The readers do their own buffering, and ask for large blocks.
pub struct Source<'a> {
    pub reader: Box<dyn ReadSeek + 'a>,
    pub len: u64,
}

pub trait Files {
    /// The files to survey, as paths with `/`.
    fn names(&self) -> Vec<String>;
    /// May also open a file that `names` leaves out, such as the voxels beside a header.
    fn open(&self, name: &str) -> io::Result<Source<'_>>;
    /// A hint that the first `bytes` of each of these files will be read next, in this order.
    fn expect(&self, _names: &[String], _bytes: u64) {}
}

/// Names with their bytes, owned or borrowed.
#[derive(Debug, Clone, Default)]
pub struct Memory<Bytes = Vec<u8>>(pub Vec<(String, Bytes)>);

impl<Bytes: AsRef<[u8]>> Files for Memory<Bytes> {
    fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    fn open(&self, name: &str) -> io::Result<Source<'_>> {
        let bytes = self.0.iter().find(|file| file.0 == name).ok_or(io::ErrorKind::NotFound)?.1.as_ref();
        Ok(Source { reader: Box::new(Cursor::new(bytes)), len: bytes.len() as u64 })
    }
}

/// The folder, with its last `/`, and the file's own name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Finds the file that `header` calls `wanted`. Files are often moved, or copied from a system that
/// ignores case, so the bare name beside the header counts too.
pub(super) fn companion(files: &dyn Files, header: &str, wanted: &str) -> crate::Result<String> {
    let wanted = wanted.replace('\\', "/");
    let (folder, bare) = (split(header).0, split(&wanted).1);
    let paths =
        [wanted.trim_start_matches("./").trim_start_matches('/'), bare].map(|end| folder.to_owned() + end);
    let exact = paths.iter().find(|path| files.open(path).is_ok()).cloned();
    exact
        .or_else(|| files.names().into_iter().find(|name| paths.iter().any(|p| p.eq_ignore_ascii_case(name))))
        .ok_or_else(|| {
            super::unreadable(format!("its companion file {bare} is missing: give both files together"))
        })
}

/// What operating systems leave in folders and zips.
pub(super) fn is_junk(path: &str) -> bool {
    let name = split(path).1;
    path.split('/').any(|folder| folder == "__MACOSX")
        || name.starts_with("._")
        || [".DS_Store", "Thumbs.db", "desktop.ini"].iter().any(|junk| junk.eq_ignore_ascii_case(name))
}
