//! Steps a grid. This has the kernels for each family of rules, and the scheduling of their work.

mod kernel;
mod look_up;
mod ltl;
mod ltl_kernels;
mod margins;
mod program;
mod scheduler;
mod shape;
mod spans;
mod stepper;
#[cfg(test)]
mod tests;
mod throttle;
mod tiled;
#[cfg(test)]
mod vsync_model;

pub(super) use program::StepProgram;
pub(super) use scheduler::{Scheduler, StepRequest};
pub(crate) use shape::KernelShape;
#[cfg(test)]
pub(super) use shape::RowExchange;
#[cfg(test)]
pub(super) use tests::step_shaders;
#[cfg(test)]
pub use vsync_model::{Timing, VsyncModel};
