//! Decides which engine holds a universe's cells, and moves the cells from one engine to another.
//!
//! An engine that the user has chosen is used if it can run the rule. Otherwise:
//!
//! - **At the start**, `engines` picks HashLife, unless HashLife cannot run the rule or `chaos`
//!   finds the pattern dense and irregular. Such a pattern starts on the CPU, or on the GPU if it
//!   is large and the GPU is ready, or so huge that the GPU is worth waiting for.
//! - **Before each portion**, `switcher` may move the cells. Between the CPU and the GPU it goes by
//!   the estimates of `cost_model`, once `gpu_access` has compiled the rule's shaders on another
//!   thread. HashLife's speed cannot be estimated, so `hashlife_policy` decides the moves into and
//!   out of HashLife by timed trials.
//! - **When an engine runs out of room**, `engines` lists the others to try. `memory_share` divides
//!   the user's memory limit among universes.

mod chaos;
mod cost_model;
mod engines;
mod gpu_access;
mod hashlife_policy;
mod memory_share;
mod switcher;
#[cfg(test)]
mod tests;

pub(crate) use engines::Engines;
pub(super) use switcher::{EngineSwitcher, restore_on_best_engine};
