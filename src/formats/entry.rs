//! One thing that can be opened.

use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// PNG, JPEG, GIF, BMP, WebP or TIFF, which may be a stack.
    Picture,
    /// NIfTI, NRRD, MetaImage or .npy: a scan or a mask.
    Volume,
    /// DICOM images.
    Series,
    /// DICOM SEG, RTSTRUCT or an ImageJ ROI: always a mask.
    Outlines,
    /// In a known format, but opening it gives an error.
    Unreadable,
    /// In no known format, such as a text file beside a scan. Opening it gives an error.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Entry {
    /// The file's path, or the folder of a series.
    pub name: String,
    /// Enough to choose among series. Like `name`, it holds nothing from a patient's identity.
    pub description: String,
    pub kind: Kind,
    /// The number of DICOM slices or frames; 0 for other formats.
    pub slices: usize,
    /// The zips that hold it, outermost first.
    pub archives: Vec<String>,
    /// Its files, in the innermost zip if there is one.
    pub parts: Vec<String>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "unknown"))]
    pub(super) format: Format,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Format {
    Picture,
    Tiff,
    Nifti,
    Nrrd,
    MetaImage,
    Npy,
    Roi,
    Series,
    Seg,
    Rtstruct,
    Refused { why: String, too_large: bool },
}

impl Entry {
    pub(super) fn new(name: &str, description: &str, kind: Kind, format: Format) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { parts: vec![name.clone()], name, description, kind, slices: 0, archives: Vec::new(), format }
    }

    pub(super) fn refused(name: &str, kind: Kind, error: &Error) -> Self {
        let (why, too_large) = (error.to_string(), matches!(error, Error::TooLarge(_)));
        Self::new(name, &why.clone(), kind, Format::Refused { why, too_large })
    }
}
