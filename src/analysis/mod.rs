//! What a pattern is: its period and speed, and the objects that it is made of.

mod census;
mod cycle;
mod identify;
mod objects;
#[cfg(test)]
mod tests;

pub(crate) use census::{Census, census};
pub(crate) use identify::{DEFAULT_GENERATIONS, Identity, identify};
