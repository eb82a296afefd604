//! The window: the winit loop, the key bindings and the egui controls.
//!
//! The canvas and each panel own their state. They are shown a `UiState` and return `Intent`s, which
//! the `Shell` carries out.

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
mod panels;
mod places;
mod platform;
mod screenshot;
mod settings;
mod shell;
mod shortcuts;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod widgets;

pub(crate) use launch::Launch;
pub(crate) use platform::run;
