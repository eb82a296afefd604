//! The window: the winit loop, the key bindings and the egui controls.
//!
//! # From input to the editor
//!
//! 1. An `Action` (`action.rs`) is a named operation with no arguments, such as `Step`. A key or a
//!    button triggers it. `keys.rs` maps key events to actions, and `shortcuts.rs` leaves out the
//!    events that belong to a widget.
//! 2. An `Intent` (`intent.rs`) is anything that the user asks for: an action, a command, or a
//!    request with data, such as a path to open. The canvas and each panel own their state. They
//!    read a `UiState` and return intents, which `Shell::carry_out` (`shell.rs`) performs.
//! 3. A `Command` (`crate::editor`) is a message to the simulation thread, which owns the cells.
//!    `command_for` (`intent.rs`) gives an action's command, if it has one. Dragging the pencil
//!    makes commands directly (`canvas/pointer.rs`).
//!
//! So pressing `N` gives `Action::Step`, then `Intent::Action`, then `TimeCommand::Step`.
//!
//! # Adding a key
//!
//! 1. Add a row to the table in `action.rs`. That binds the key, lists it in the help, and lets the
//!    settings rebind it. For a second key to an existing action, just extend its row. If
//!    holding the key should repeat it, list it in `Action::repeats`.
//! 2. Handle the action where its effect belongs. `Shell::act` offers every action to each of:
//!    - `command_for` in `intent.rs`, for the cells and the run. The window's status may lag,
//!      so what depends on the cells or the generation needs its own command in `editor/commands/`;
//!    - `Canvas::act` in `canvas/mod.rs`, for the camera and the tools;
//!    - `act` in `appearance.rs`, for colours;
//!    - the side panel in `panels/side/mod.rs` and the dialogs in `panels/dialogs/mod.rs`;
//!    - `Shell::act_on_shell`, for files, the clipboard and the window itself.
//! 3. Add the key to the tables in `docs/window.md`, which a test compares with `action.rs`.

mod action;
mod appearance;
mod atlas;
mod canvas;
mod exporter;
mod full_screen;
mod intent;
mod job;
mod keys;
mod launch;
mod main_area;
mod panels;
mod places;
mod platform;
mod screenshot;
mod script;
mod settings;
mod shell;
mod shortcuts;
mod state;
#[cfg(test)]
mod tests;
mod widgets;

pub(crate) use launch::Launch;
pub(crate) use platform::run;
