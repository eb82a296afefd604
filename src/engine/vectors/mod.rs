//! Stepping 32×32 cells on the CPU, in its widest vectors.

mod interpreter;
mod rows;

pub(super) use interpreter::Interpreter;
pub(super) use rows::{Rows, Spilled};
