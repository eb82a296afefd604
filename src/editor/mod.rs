//! The open patterns and everything that can be done to them, independent of any window.
//!
//! A [`Simulation`] carries out [`Command`]s on its own thread, and publishes [`Frame`]s.

mod commands;
mod core;
mod document;
mod event;
mod history;
mod persistence;
mod playback;
mod scripting;
mod selection;
mod simulation;
mod status;
mod tab;
mod tabs;
#[cfg(test)]
mod tests;

pub(crate) use commands::{
    ClipboardCommand, Command, DrawCommand, FileCommand, FillCommand, LoadedPattern,
    PlaybackCommand, QueryCommand, RuleCommand, ScriptCommand, SelectionCommand, SettingCommand,
    TimeCommand, UndoCommand,
};
pub(crate) use document::{
    AnalysisSubject, ClipboardText, Ghost, HeldCells, PasteMode, Pen, PopulationSpan,
};
pub(crate) use event::{Event, ExcerptUse};
pub(crate) use history::{DescriptionEdit, PatternId, Revision};
pub(crate) use persistence::{abandoned_drawings, discard_drawing, mark_all_known};
pub(crate) use playback::Speed;
pub(crate) use selection::Selection;
pub(crate) use simulation::{CellChange, Frame, Lens, Simulation, SimulationSetup, View};
pub(crate) use status::Status;
pub(crate) use tab::{Tab, TabCommand, TabId};
