//! Converts the arguments and the results of Golly's commands from and to Python's objects.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyList, PyString, PyTuple};

use crate::script::{Arguments, Value};

/// The most parameters that a slow command has.
const MAX_SLOW_PARAMETERS: usize = 5;

/// Reads a whole number. Scripts that were ported from Python 2 often have them as floats.
#[inline]
fn integer(object: &Bound<PyAny>) -> Option<i64> {
    object.extract().ok().or_else(|| {
        let number = object.cast::<PyFloat>().ok()?.value();
        Some(number as i64).filter(|&integer| integer as f64 == number)
    })
}

pub(super) struct PythonArguments<'a, 'py>(pub &'a [Bound<'py, PyAny>]);

impl<'py> PythonArguments<'_, 'py> {
    /// An argument, unless it is left out or `None`.
    #[inline]
    fn get(&self, index: usize) -> Option<&Bound<'py, PyAny>> {
        self.0.get(index).filter(|argument| !argument.is_none())
    }
}

impl Arguments for PythonArguments<'_, '_> {
    fn is_given(&self, index: usize) -> bool {
        self.get(index).is_some()
    }

    #[inline]
    fn integer(&self, index: usize) -> Option<i64> {
        integer(self.get(index)?)
    }

    fn flag(&self, index: usize) -> Option<bool> {
        self.get(index)?.is_truthy().ok()
    }

    /// Golly wants a separator as bytes, and paths are often `pathlib`'s.
    fn text(&self, index: usize) -> Option<String> {
        let object = self.get(index)?;
        if let Ok(text) = object.cast::<PyString>() {
            return Some(text.to_string_lossy().into_owned());
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            return Some(String::from_utf8_lossy(bytes.as_bytes()).into_owned());
        }
        Some(object.extract::<PathBuf>().ok()?.display().to_string())
    }

    fn integers(&self, index: usize) -> Option<Vec<i64>> {
        let object = self.get(index)?;
        match object.cast::<PyList>() {
            Ok(list) => list.iter().map(|item| integer(&item)).collect(),
            Err(_) if object.is_instance_of::<PyString>() => None,
            Err(_) => object.try_iter().ok()?.map(|item| integer(&item.ok()?)).collect(),
        }
    }
}

/// Copies the arguments, for a command that runs without the interpreter's lock.
pub(super) fn copy_of(arguments: &PythonArguments) -> [Value; MAX_SLOW_PARAMETERS] {
    std::array::from_fn(|index| {
        let Some(object) = arguments.get(index) else { return Value::Nothing };
        let list = || arguments.integers(index).map(Value::Integers);
        let copy = if object.is_instance_of::<PyList>() {
            list()
        } else {
            let integer = arguments.integer(index).map(Value::Integer);
            integer.or_else(|| arguments.text(index).map(Value::Text)).or_else(list)
        };
        // No parameter takes a fraction, so an argument of no use is refused as it should be.
        copy.unwrap_or(Value::Number(f64::NAN))
    })
}

#[inline]
pub(super) fn to_python(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Nothing => Ok(py.None()),
        Value::Flag(flag) => flag.into_py_any(py),
        Value::Integer(integer) => integer.into_py_any(py),
        Value::Number(number) => number.into_py_any(py),
        Value::Text(text) => text.into_py_any(py),
        Value::Integers(integers) => integers.into_py_any(py),
        Value::Texts(texts) => texts.into_py_any(py),
        Value::Several(values) => {
            let values: PyResult<Vec<_>> =
                values.into_iter().map(|each| to_python(py, each)).collect();
            PyTuple::new(py, values?)?.into_py_any(py)
        }
        Value::SizedCells(size, cells) => [&size[..], &cells].concat().into_py_any(py),
    }
}
