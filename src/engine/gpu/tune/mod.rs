//! Measuring the step kernel: its shapes against each other, and against the usual kernel.

mod store;
mod textbook;
mod trials;

pub(super) use store::remembered;
#[cfg(test)]
pub(super) use textbook::TEXTBOOK;
pub(crate) use textbook::Textbook;
pub(crate) use trials::{life_kernels, tune};
