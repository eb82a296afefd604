//! Rules in the forms that the kernels run: Boolean circuits, and decision trees as look-up tables.

mod circuit;
mod rule_circuit;
mod stages;
mod synthesis;

pub(super) use circuit::{Circuit, Gate, ONE, Wire, ZERO};
pub(super) use rule_circuit::RuleCircuit;
pub(super) use stages::Stages;
pub(super) use synthesis::{
    FIELDS, ROWS, count_with_centre, is_live, lives_in_registers, next_state,
};
