//! Steps cells in vector registers, for the CPU engine, HashLife and the analyses. It has Life's
//! circuit, an interpreter for all other circuits, and a type for 32×32 cells.

mod instruction_set;
mod interpreter;
mod life;
mod routine;
mod rows;

pub(crate) use instruction_set::instruction_set_name;
#[cfg(test)]
pub(super) use instruction_set::instruction_sets;
pub(super) use instruction_set::{has_byte_shuffles, instruction_set};
pub(super) use interpreter::RowsInterpreter;
pub(super) use life::{add, life};
pub(super) use routine::{Register, Routine};
pub(super) use rows::{SimdRows, SpilledRows};
