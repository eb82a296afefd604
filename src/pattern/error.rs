//! The error type of reading and writing patterns.

use std::io;

use super::text::one_line;
use crate::cells::CellsError;
use crate::progress::Cancelled;

/// Why a pattern could not be read or written. The message names the line, where there is one.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct PatternError(Cause);

pub(crate) type Result<T, E = PatternError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("line {0}: {1}")]
    AtLine(u64, String),
    #[error("{0}")]
    WholeFile(String),
    #[error("the archive has {} patterns; add one to its path, such as /{}", .0.len(), listed(.0))]
    SeveralPatterns(Vec<String>),
}

fn listed(paths: &[String]) -> String {
    one_line(&paths[..paths.len().min(12)].join(", /"))
}

impl PatternError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Cause::WholeFile(message.into()))
    }

    pub(super) fn at(line: u64, message: impl Into<String>) -> Self {
        Self(Cause::AtLine(line, one_line(&message.into())))
    }

    pub(super) fn several(paths: Vec<String>) -> Self {
        Self(Cause::SeveralPatterns(paths))
    }

    /// The same error, with the name of the file that it concerns.
    #[cfg(feature = "python")]
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        let message = format!("{}: {self}", path.display());
        self.io().map_or_else(
            || Self::new(&message),
            |cause| io::Error::new(cause.kind(), &*message).into(),
        )
    }

    /// The paths within an archive, if the cause was that one of them must be chosen.
    pub(crate) fn choices(&self) -> Option<&[String]> {
        if let Cause::SeveralPatterns(paths) = &self.0 { Some(paths) } else { None }
    }

    /// The failure of the stream itself, if that was the cause.
    pub(crate) fn io(&self) -> Option<&io::Error> {
        if let Cause::Io(error) = &self.0 { Some(error) } else { None }
    }
}

impl From<io::Error> for PatternError {
    fn from(error: io::Error) -> Self {
        Self(Cause::Io(error))
    }
}

impl From<Cancelled> for PatternError {
    fn from(cancelled: Cancelled) -> Self {
        io::Error::other(cancelled).into()
    }
}

impl From<CellsError> for PatternError {
    fn from(error: CellsError) -> Self {
        match error {
            CellsError::Cancelled(cancelled) => cancelled.into(),
            CellsError::TooManyToList { .. } => {
                Self::new(format!("{error}; a macrocell file (.mc) holds them"))
            }
            CellsError::NoRoom { .. } => Self::new(error.to_string()),
        }
    }
}
