//! The arguments and the results of commands, in a form that does not depend on the language.

use super::cell_array::CellArray;
use super::error::{Result, ScriptError};
use crate::geometry::Rect;

/// The arguments of one call, counted from 0. A conversion gives `None` if the type is wrong.
pub(crate) trait Arguments {
    /// Whether the argument is there, and is neither `nil` nor `None`.
    fn is_given(&self, index: usize) -> bool;
    fn integer(&self, index: usize) -> Option<i64>;
    fn flag(&self, index: usize) -> Option<bool>;
    fn text(&self, index: usize) -> Option<String>;
    fn integers(&self, index: usize) -> Option<Vec<i64>>;
}

/// A type that a command can take as an argument.
pub(super) trait Parameter: Sized {
    /// The type's name in an error message.
    const EXPECTED: &str;

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self>;
}

impl Parameter for i64 {
    const EXPECTED: &str = "a whole number";

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        arguments.integer(index)
    }
}

impl Parameter for bool {
    const EXPECTED: &str = "true or false";

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        arguments.flag(index)
    }
}

impl Parameter for String {
    const EXPECTED: &str = "a string";

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        arguments.text(index)
    }
}

impl Parameter for Vec<i64> {
    const EXPECTED: &str = "a list of whole numbers";

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        arguments.integers(index)
    }
}

impl Parameter for CellArray {
    const EXPECTED: &str = "a cell list, which holds only whole numbers";

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        arguments.integers(index).map(Self::from_numbers)
    }
}

/// A parameter that may be left out.
impl<T: Parameter> Parameter for Option<T> {
    const EXPECTED: &str = T::EXPECTED;

    fn read(arguments: &impl Arguments, index: usize) -> Option<Self> {
        if arguments.is_given(index) { T::read(arguments, index).map(Some) } else { Some(None) }
    }
}

/// Reads a call's arguments from the first to the last.
pub(super) struct ArgumentReader<'a, A> {
    arguments: &'a A,
    position: usize,
}

impl<'a, A: Arguments> ArgumentReader<'a, A> {
    pub fn new(arguments: &'a A) -> Self {
        Self { arguments, position: 0 }
    }

    #[inline]
    pub fn required<T: Parameter>(&mut self, name: &str) -> Result<T> {
        self.position += 1;
        T::read(self.arguments, self.position - 1).ok_or_else(|| self.mismatch(name, T::EXPECTED))
    }

    pub fn optional<T: Parameter>(&mut self, name: &str, default: impl Into<T>) -> Result<T> {
        Ok(self.required::<Option<T>>(name)?.unwrap_or_else(|| default.into()))
    }

    #[cold]
    fn mismatch(&self, name: &str, expected: &str) -> ScriptError {
        let position = self.position;
        ScriptError::BadArgument(format!("argument {position} ({name}) must be {expected}"))
    }
}

/// What a command returns.
#[derive(Debug, PartialEq, derive_more::From)]
pub(crate) enum Value {
    #[from]
    Nothing,
    #[from]
    Flag(bool),
    #[from]
    Integer(i64),
    #[from]
    Number(f64),
    #[from(String, &str)]
    Text(String),
    #[from]
    Integers(Vec<i64>),
    #[from]
    Texts(Vec<String>),
    /// Several results in Lua, and a tuple in Python.
    Several(Vec<Value>),
    /// A width, a height and a cell list. Lua gets three results, and Python gets one list.
    SizedCells([i64; 2], Vec<i64>),
}

/// Arguments that have already been converted. [`Value::Nothing`] stands for a missing one.
impl<const N: usize> Arguments for [Value; N] {
    fn is_given(&self, index: usize) -> bool {
        self.get(index).is_some_and(|value| *value != Value::Nothing)
    }

    fn integer(&self, index: usize) -> Option<i64> {
        if let Value::Integer(integer) = self.get(index)? { Some(*integer) } else { None }
    }

    fn flag(&self, index: usize) -> Option<bool> {
        self.integer(index).map(|integer| integer != 0)
    }

    fn text(&self, index: usize) -> Option<String> {
        if let Value::Text(text) = self.get(index)? { Some(text.clone()) } else { None }
    }

    fn integers(&self, index: usize) -> Option<Vec<i64>> {
        if let Value::Integers(integers) = self.get(index)? { Some(integers.clone()) } else { None }
    }
}

impl From<CellArray> for Value {
    fn from(cells: CellArray) -> Self {
        Self::Integers(cells.into_numbers())
    }
}

/// Golly writes a rectangle as a list of four numbers, and the lack of one as an empty list.
impl From<Option<Rect>> for Value {
    fn from(rect: Option<Rect>) -> Self {
        Self::Integers(rect.map(|rect| rect.to_array().into()).unwrap_or_default())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(results: [T; N]) -> Self {
        Self::Several(results.map(Into::into).into())
    }
}
