//! `lifescope doctor`: tests this machine's adapter and processor, by comparing every rule family,
//! topology, kernel shape, edit and colour mode with the reference stepper.

mod cells;
mod check;
mod pictures;
mod report;
mod search;

pub(crate) use report::{DoctorReport, run_checks};
