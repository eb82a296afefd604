//! The open pattern with all that a command reads: cells, selection, ghost, history and file.

mod clipboard;
mod commands;
mod drawing;
mod envelope;
mod ghost;
mod habits;
mod pen;
mod populations;
mod selection;
mod statistics;
mod tools;

pub(crate) use clipboard::ClipboardText;
pub(super) use commands::Document;
pub(crate) use ghost::{Ghost, PasteMode};
pub(crate) use pen::Pen;
pub(crate) use populations::{Populations, Span};
pub(crate) use statistics::{Findings, SelectionCount};
