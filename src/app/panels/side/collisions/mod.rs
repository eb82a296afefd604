//! The page that sweeps the collisions of some pieces with a target, and shows their outcomes.

mod gallery;
mod page;
mod picture;

pub(super) use page::CollisionsPage;
