//! Why an input has no result, in words that a user can act on.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The file is empty, damaged, incomplete or of a kind that is not supported.
    #[error("{0}")]
    Unreadable(String),
    /// The input is past one of the limits in docs/limits.md.
    #[error("{0}")]
    TooLarge(String),
    /// The file was read, but holds no shape that can be measured as asked.
    #[error("{0}")]
    Unmeasurable(String),
    #[error(
        "this is a grey scan, not a mask: outline a nodule first, with `lobula outline` or in the Scan view"
    )]
    GreyScan,
    /// A setting is out of range.
    #[error("{0}")]
    BadOption(String),
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;
