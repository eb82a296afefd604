//! The passes that change a grid's cells.

mod copy;
mod fill;
mod region;
mod upload;

pub(super) use copy::{KeptStates, Transfer, copy};
pub(super) use fill::fill;
pub(super) use upload::upload;
#[cfg(test)]
pub(super) use {copy::COPY, fill::FILL, upload::UPLOAD};
