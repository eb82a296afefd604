//! Proves an adapter and a processor: every rule family, topology, kernel shape, edit and colour mode
//! is compared with the reference.

mod cells;
mod check;
mod discovery;
mod pictures;
mod report;

pub(crate) use report::{Report, examine};
