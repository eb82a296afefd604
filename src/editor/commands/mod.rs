//! Everything that keys, buttons and tests can ask of the editor.
//!
//! Each kind of command has a file with three parts: the commands, their properties, and what
//! they do to the document. To add a command, add it to all three parts of one file.

mod clipboard;
mod command;
mod draw;
mod file;
mod fill;
mod playback;
mod properties;
mod query;
mod rule;
mod script;
mod selection;
mod setting;
mod time;
mod undo;

pub(crate) use clipboard::ClipboardCommand;
pub(crate) use command::Command;
pub(crate) use draw::DrawCommand;
pub(crate) use file::{FileCommand, LoadedPattern};
pub(crate) use fill::FillCommand;
pub(crate) use playback::PlaybackCommand;
pub(super) use properties::{Length, OnCancel, WhileRunning};
pub(crate) use query::QueryCommand;
pub(crate) use rule::RuleCommand;
pub(crate) use script::ScriptCommand;
pub(crate) use selection::SelectionCommand;
pub(crate) use setting::SettingCommand;
pub(crate) use time::TimeCommand;
pub(crate) use undo::UndoCommand;
