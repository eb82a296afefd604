//! Proves an adapter: every rule family, topology, kernel shape, edit and colour mode against what
//! the CPU says.

mod cells;
mod check;
mod discovery;
mod pictures;
mod report;

pub(crate) use report::{Report, examine};
