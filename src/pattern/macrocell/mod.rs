//! Golly's macrocell files: a quadtree with one line for each distinct node, children first.

mod node;
mod node_list;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
