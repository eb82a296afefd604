//! Decides which engine holds a universe's cells, and moves the cells from one engine to another.

mod chaos;
mod engines;
mod forecast;
mod gpu_access;
mod hashlife_policy;
mod memory_share;
mod switcher;
#[cfg(test)]
mod tests;

pub(crate) use engines::Engines;
pub(super) use switcher::{EngineSwitcher, place};
