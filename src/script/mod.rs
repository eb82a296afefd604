//! Runs Golly's Lua and Python scripts.
//!
//! Golly's commands are written once, in `commands/`. They act on a [`Session`], which holds the
//! layers. Lua (`lua/`) and Python (`crate::python`) only convert arguments and results. Whatever
//! needs a person goes through a [`Host`], which is a terminal or the window.
//!
//! A script runs in a process of its own (`process/`). The host hands it a [`Workspace`], and gets
//! workspaces and questions back. So a command costs nanoseconds, and a script that loops or
//! crashes can simply be ended.
//!
//! To add a command, write a function in the file for its kind, and add a row to the table in
//! `commands/table.rs` and a line to `python/golly/__init__.pyi`.

mod cell_array;
mod commands;
mod directories;
mod error;
mod host;
mod layer;
#[cfg(feature = "cli")]
mod lua;
mod options;
mod pattern_copy;
mod process;
mod session;
mod terminal_host;
#[cfg(test)]
mod tests;
mod value;
mod workspace;

#[cfg(feature = "python")]
pub(crate) use self::{
    commands::{Binding, GollyCommand, bind_commands},
    directories::module_folders,
    error::ScriptError,
    layer::LayerCells,
    process::{SESSION, connect_to_host, finish},
    session::Session,
    value::{Arguments, Value},
};
pub(crate) use host::{FileQuestion, FileWanted, Host, Input, Question, ScriptMessage};
#[cfg(feature = "cli")]
pub(crate) use lua::run_lua;
pub(crate) use pattern_copy::PatternCopy;
pub(crate) use process::{Language, Outcome, ScriptLaunch, run_script};
pub(crate) use terminal_host::{Console, TerminalHost};
pub(crate) use workspace::{EngineInUse, LayerId, LayerState, LayerView, StepSize, Workspace};
