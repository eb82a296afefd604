//! The GPU engine, which holds the cells as a dense grid in the GPU's memory.

mod buffers;
mod context;
mod count;
mod count_within;
mod download;
mod edit;
mod gather;
mod layout;
mod loan;
mod padding;
mod step;
#[cfg(test)]
pub(super) mod tests;
mod tune;
mod universe;

pub(crate) use context::GpuEngine;
pub(super) use gather::gather;
pub(super) use loan::GridLoan;
pub(crate) use step::KernelShape;
pub(crate) use tune::{TextbookKernel, life_kernels, tune};
pub(super) use universe::GpuUniverse;
