//! What a pattern is: its period and speed, its fate, and the objects that it is made of. And what
//! soups and neighbouring rules turn up.

mod atlas;
mod census;
mod cycle;
mod fate;
mod identify;
mod objects;
mod rotor;
mod run;
pub(crate) mod search;
mod settle;
mod shape;
#[cfg(test)]
mod tests;
mod unwrap;

pub(crate) use atlas::{Character, Sample, Selection};
pub(crate) use census::{Census, Row, census};
pub(crate) use cycle::{Cycle, Kind};
pub(crate) use fate::{Fate, Horizon};
pub(crate) use identify::{Identity, USUAL_HORIZON, identify, recurrence, settling};
pub(crate) use objects::Species;
pub(crate) use rotor::Rotor;
