//! The one error type, split by who can fix the problem.

use std::{fmt::Display, path::Path};

use crate::text::printable;

/// Why an analysis could not be made. The text is one complete message for the user.
///
/// ```
/// use line_sharpness::{Error, Line};
///
/// let error = Line::parse("e4 e4").unwrap_err();
/// assert!(matches!(error, Error::Input(_)));
/// eprintln!("{error}");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A move, position, setting or config file is wrong.
    #[error("{0}")]
    Input(String),
    /// An engine is missing or kept failing.
    #[error("{0}")]
    Engine(String),
    /// A file or socket could not be used.
    #[error("{0}")]
    Io(String),
    /// The work was stopped before it had anything to show.
    #[error("the work was stopped before it had anything to show")]
    Stopped,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// "cannot `action` `path`: `cause`".
    pub(crate) fn file(action: &str, path: &Path, cause: impl Display) -> Self {
        let path = printable(&path.to_string_lossy());
        Self::Io(format!("cannot {action} {path}: {cause}"))
    }
}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

/// Returns an [`Error::Input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Input(format!($($message)*)))
    };
}
pub(crate) use refuse;
