//! A script's layers: their cells, selections and views.

mod algorithm;
mod cells;
mod contents;
mod list;
mod open_chunks;
mod stepper;

pub(super) use algorithm::Algorithm;
pub(crate) use cells::LayerCells;
pub(super) use contents::LayerContents;
pub(super) use list::{Layers, MAX_LAYERS, News};
