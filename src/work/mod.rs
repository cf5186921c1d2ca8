//! A user's work, as a file or as a link. docs/saving.md has the format.

mod sketch;

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

pub use self::sketch::Sketch;
use crate::pipeline::Options;
use crate::{Error, Result};

const FORMAT: &str = "lobula";
pub const VERSION: u64 = 1;
pub const MOST_BYTES: usize = 32_000_000;
/// In multiples of the paper's noise.
pub const MOST_NOISE: f64 = 20.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Named {
    pub name: String,
    pub sketch: Sketch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OwnClass {
    pub name: String,
    pub examples: Vec<Sketch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Work {
    pub shape: Named,
    /// The shape beside it, for comparison.
    pub pinned: Option<Named>,
    pub options: Options,
    pub noise: f64,
    /// The number of the mode on show.
    pub mode: u32,
    pub classes: Vec<OwnClass>,
}

#[derive(Serialize, Deserialize)]
struct Stored<Body> {
    format: String,
    version: u64,
    work: Body,
}

impl Work {
    pub fn to_file(&self) -> Vec<u8> {
        let stored = Stored { format: FORMAT.into(), version: VERSION, work: self };
        serde_json::to_vec(&stored).expect("work holds only text and numbers")
    }

    pub fn from_file(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MOST_BYTES {
            return Err(Error::TooLarge(format!(
                "the saved work is over the limit of {} MB",
                MOST_BYTES / 1_000_000
            )));
        }
        // Editors on Windows add a byte-order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let head: Stored<Option<serde::de::IgnoredAny>> = serde_json::from_slice(bytes).map_err(damaged)?;
        if head.format != FORMAT {
            return Err(Error::Unreadable("this is not work saved by Lobula".into()));
        } else if head.version > VERSION {
            return Err(Error::Unreadable(format!(
                "this work was saved by a newer Lobula (format {}; this one reads up to {VERSION}): update Lobula to open it",
                head.version
            )));
        }
        let Stored::<Self> { work, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        work.check()?;
        Ok(work)
    }

    fn check(&self) -> Result<()> {
        let shapes = std::iter::once(&self.shape).chain(&self.pinned).map(|named| &named.sketch);
        shapes.chain(self.classes.iter().flat_map(|class| &class.examples)).try_for_each(Sketch::check)?;
        self.options.check().map_err(damaged)?;
        if (0.0..=MOST_NOISE).contains(&self.noise) {
            Ok(())
        } else {
            Err(damaged("its noise is out of range"))
        }
    }

    /// For a URL's fragment: outlines and settings. Names stay out, since a file's name may be a patient's.
    pub fn to_link(&self) -> Result<String> {
        let shared = |named: &Named| {
            let shape = named.sketch.shape()?;
            let shape = if self.options.three_d {
                shape
            } else {
                shape.with_cells(shape.cells.slice(shape.largest_slice()))
            };
            Ok::<_, Error>(Named { name: "Shared shape".into(), sketch: Sketch::from(&shape) })
        };
        let work = Self {
            shape: shared(&self.shape)?,
            pinned: self.pinned.as_ref().map(shared).transpose()?,
            options: self.options.clone(),
            classes: Vec::new(),
            ..*self
        };
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
        packer.write_all(&work.to_file())?;
        Ok(BASE64_URL_SAFE_NO_PAD.encode(packer.finish()?))
    }

    pub fn from_link(link: &str) -> Result<Self> {
        let cut_short = || Error::Unreadable("the link is damaged or cut short".into());
        let packed = BASE64_URL_SAFE_NO_PAD.decode(link).map_err(|_| cut_short())?;
        let mut bytes = Vec::new();
        ZlibDecoder::new(&packed[..])
            .take(MOST_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|_| cut_short())?;
        Self::from_file(&bytes)
    }
}

fn damaged(how: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("the saved work is damaged: {how}"))
}
