//! Why a command did not return to the script.

use crate::cells::CellsError;
use crate::engine::EngineError;
use crate::pattern::PatternError;
use crate::progress::Cancelled;
use crate::rule::RuleError;

/// The error that ends a script which exits or is stopped. Scripts look for Golly's words in it.
pub(super) const STOP_MESSAGE: &str = "GOLLY: ABORT SCRIPT";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ScriptError {
    /// The script has called `exit`.
    #[error("{STOP_MESSAGE}")]
    Exit,
    /// The user has stopped the script, or has cancelled one of its questions.
    #[error("{STOP_MESSAGE}")]
    Stopped,
    /// An argument is missing or has the wrong type.
    #[error("{0}")]
    BadArgument(String),
    #[error("{0}")]
    Failed(String),
}

pub(crate) type Result<T = (), E = ScriptError> = std::result::Result<T, E>;

pub(super) fn fail<T>(reason: impl Into<String>) -> Result<T> {
    Err(ScriptError::Failed(reason.into()))
}

impl From<Cancelled> for ScriptError {
    fn from(_: Cancelled) -> Self {
        Self::Stopped
    }
}

impl From<EngineError> for ScriptError {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Cancelled(_) => Self::Stopped,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<CellsError> for ScriptError {
    fn from(error: CellsError) -> Self {
        EngineError::from(error).into()
    }
}

impl From<PatternError> for ScriptError {
    fn from(error: PatternError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<RuleError> for ScriptError {
    fn from(error: RuleError) -> Self {
        Self::Failed(error.to_string())
    }
}
