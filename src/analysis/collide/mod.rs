//! The sweep of collisions: every way in which a piece can meet a target, and what each leaves.
//!
//! A [`Sweep`] lists the distinct collisions. `contacts.rs` finds the offsets at which two shapes
//! affect each other, and `placements.rs` follows each placement to its first such contact. A
//! [`Sweeper`] then runs the collisions as the soup search runs soups, and groups them into
//! [`Outcomes`].

mod contacts;
mod error;
mod evolution;
mod outcomes;
mod piece;
mod placements;
mod sweep;
mod sweeper;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use error::SweepError;
pub(crate) use outcomes::{Example, Outcome, OutcomeFilter, Outcomes};
pub(crate) use piece::{Piece, constellation_code};
pub(crate) use sweep::{Sweep, SweepLimits};
pub(crate) use sweeper::Sweeper;
