//! Golly's macrocell files: a quadtree in which equal squares are written once.

mod node;
mod read;
mod tree;
mod write;

pub(super) use read::read;
pub(super) use write::write;
