//! Times the step kernel's shapes against each other, and provides a naive kernel as a baseline.

mod store;
mod textbook;
mod trials;

pub(super) use store::stored_shape;
#[cfg(test)]
pub(super) use textbook::TEXTBOOK;
pub(crate) use textbook::TextbookKernel;
pub(crate) use trials::{life_kernels, tune};
