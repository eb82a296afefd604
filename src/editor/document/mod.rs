//! One tab's pattern, with everything that commands act on: selection, ghost, history and file.

mod alone;
mod bucket;
mod clipboard;
mod collision;
mod drawing;
mod fills;
mod floating;
mod ghost;
mod held;
mod object_selection;
mod pen;
mod populations;
mod preferences;
mod scripted_look;
mod state;
mod statistics;
mod tools;

pub(super) use alone::TimeShift;
pub(super) use bucket::flood_fill;
pub(crate) use clipboard::ClipboardText;
pub(super) use clipboard::{LatestCopy, copy_as_text};
pub(super) use collision::add_piece;
pub(super) use drawing::Stroke;
pub(super) use fills::SelectedCells;
pub(crate) use floating::FloatingCells;
pub(super) use ghost::rule_mismatch;
pub(crate) use ghost::{Ghost, PasteMode};
pub(crate) use held::HeldCells;
pub(crate) use pen::Pen;
pub(crate) use populations::{PopulationSpan, Populations};
pub(crate) use scripted_look::ScriptedLook;
pub(super) use state::Document;
pub(crate) use statistics::{AnalysisResults, AnalysisSubject, Answer, SelectionCount};
