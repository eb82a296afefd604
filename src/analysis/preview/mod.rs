//! The preview: what would happen if some cells were changed.
//!
//! The pattern is run twice, with the change and without it, and the preview shows how the two
//! futures differ. If both settle, it compares their ash. Otherwise it compares them after as many
//! generations as it can afford, or as it can be sure of when only the nearby cells were read.

mod futures;
mod horizon;
mod outlook;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use futures::{Alternatives, Neighbourhood, preview};
pub(crate) use outlook::{Escape, Preview};
