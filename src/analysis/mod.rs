//! Finds out what a pattern is and does: identifying, the census, rewinding, soup search, the
//! preview and the sweep of collisions, and the rule atlas.
//!
//! Three types hold the answers, and each builds on the one before:
//!
//! - A [`Cycle`] is the period and the displacement with which cells repeat. Its [`ObjectKind`] is
//!   a still life, an oscillator or a spaceship.
//! - An [`Ending`] says how a run on the plane ended. If it settled, its [`Ash`] lists the objects,
//!   each with a cycle. The soup search and the atlas report endings.
//! - An [`Identity`] is the answer of `identify`: the whole pattern has a cycle, or dies, or does
//!   neither. In the last case its [`Fate`] says whether it settles, makes objects as a gun or a
//!   puffer does, or just grows.

pub(crate) mod api;
mod atlas;
mod cell_list;
mod census;
mod class_counts;
pub(crate) mod collide;
mod cycle;
mod fate;
mod identify;
mod objects;
mod parts;
pub(crate) mod preview;
mod recurrence;
mod rewind;
mod rotor;
mod rule_range;
pub(crate) mod search;
mod settle;
#[cfg(test)]
mod tests;
mod unwrap;
mod watched_run;

pub(crate) use atlas::{AtlasRuleSet, AtlasSample};
pub(crate) use census::{Census, CensusRow, census};
pub(crate) use class_counts::ClassCounts;
pub(crate) use cycle::{Cycle, ObjectKind};
pub(crate) use fate::{Fate, WatchLimit};
pub(crate) use identify::{DEFAULT_WATCH_LIMIT, Identity, identify, settling};
pub(crate) use objects::ObjectClass;
pub(crate) use parts::{island_bounds, object_at};
pub(crate) use recurrence::recurrence;
pub(crate) use rewind::{RewindError, rewind};
pub(crate) use rotor::Rotor;
pub(crate) use settle::{Ash, Ending};
