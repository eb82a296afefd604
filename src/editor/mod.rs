//! The open pattern and all that can be done to it, with no window.
//!
//! A [`Simulation`] takes [`Command`]s, carries them out on its own thread, and publishes [`Frame`]s.

mod command;
mod dispatch;
mod document;
mod event;
mod history;
mod persistence;
mod playback;
mod simulation;
mod status;
#[cfg(test)]
mod tests;

pub(crate) use command::{Command, Start};
pub(crate) use document::{Ghost, Pen, Span};
pub(crate) use event::Event;
pub(crate) use persistence::{QUICK_TO_READ, abandoned_drawings, discard_drawing};
pub(crate) use playback::Speed;
pub(crate) use simulation::{Fate, Frame, Lens, Setup, Simulation, View};
pub(crate) use status::Status;
