//! Turns lifescope's errors into Python's exceptions.

use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PySystemExit, PyTypeError, PyValueError,
};
use pyo3::prelude::*;

use crate::cells::CellsError;
use crate::engine::{EngineError, UniverseError};
use crate::pattern::PatternError;
use crate::rule::RuleError;
use crate::script::ScriptError;

/// An exception on its way out. A wrapper keeps PyO3 out of the library's public errors.
pub(super) struct Exception(PyErr);

pub(super) type Result<T = ()> = std::result::Result<T, Exception>;

pub(super) fn value_error(message: impl ToString) -> Exception {
    PyValueError::new_err(message.to_string()).into()
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> Self {
        exception.0
    }
}

impl From<PatternError> for Exception {
    fn from(error: PatternError) -> Self {
        match error.io() {
            Some(cause) => Self(std::io::Error::new(cause.kind(), error.to_string()).into()),
            None => value_error(error),
        }
    }
}

impl From<RuleError> for Exception {
    fn from(error: RuleError) -> Self {
        value_error(error)
    }
}

impl From<EngineError> for Exception {
    fn from(error: EngineError) -> Self {
        use EngineError::{CoordinateOverflow, GenerationOverflow, Memory, Refused, TooLarge};
        match error {
            Refused(_) | CoordinateOverflow | GenerationOverflow => value_error(error),
            Memory(_) | TooLarge { .. } => Self(PyMemoryError::new_err(error.to_string())),
            _ => Self(PyRuntimeError::new_err(error.to_string())),
        }
    }
}

impl From<UniverseError> for Exception {
    fn from(error: UniverseError) -> Self {
        error.0.into()
    }
}

impl From<CellsError> for Exception {
    fn from(error: CellsError) -> Self {
        EngineError::from(error).into()
    }
}

/// As in Golly, neither an exit nor a stop is an `Exception`, so scripts do not catch them by chance.
impl From<ScriptError> for Exception {
    fn from(error: ScriptError) -> Self {
        Self(match error {
            ScriptError::Exit => PySystemExit::new_err(()),
            ScriptError::Stopped => PyKeyboardInterrupt::new_err(error.to_string()),
            ScriptError::BadArgument(reason) => PyTypeError::new_err(reason),
            ScriptError::Failed(reason) => PyRuntimeError::new_err(reason),
        })
    }
}
