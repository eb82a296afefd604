//! One tab's pattern, with everything that commands act on: selection, ghost, history and file.

mod clipboard;
mod drawing;
mod ghost;
mod pen;
mod populations;
mod preferences;
mod scripted_look;
mod selection;
mod state;
mod statistics;
mod tools;

pub(crate) use clipboard::ClipboardText;
pub(super) use clipboard::copy_as_text;
pub(super) use drawing::Stroke;
pub(super) use ghost::rule_mismatch;
pub(crate) use ghost::{Ghost, PasteMode};
pub(crate) use pen::Pen;
pub(crate) use populations::{PopulationSpan, Populations};
pub(crate) use scripted_look::ScriptedLook;
pub(super) use state::Document;
pub(crate) use statistics::{AnalysisResults, SelectionCount};
