//! Runs the editor on threads of its own, so that the window never waits for a command or a step.
//!
//! ```text
//! window ── Command ──▶ inbox ──▶ simulation thread ── Scene ──▶ publisher ── Frame ──▶ window
//!    └────────────────────────────── View ──────────────────────────▲
//! ```
//!
//! One command becomes a frame as follows.
//!
//! 1. The window calls [`Simulation::send`] (`handle`), which gives the command a serial number
//!    and queues it in the `inbox`. An effect on the controls that is certain, such as pausing,
//!    shows in the window's copy of the status at once.
//! 2. The simulation thread (`runner`) owns the editor and carries the commands out in order. While
//!    none waits, it advances a running pattern a portion at a time, and the `picture_timer` says
//!    when to stop for a picture.
//! 3. After the command, that thread puts a scene in the `exchange`: the editor's status, an
//!    observer of its cells, and the serial number. Stepping on could overwrite those cells, so the
//!    thread waits until the work for their picture is in the GPU's queue. If more commands wait,
//!    it asks for a picture only now and then.
//! 4. The `publisher` thread combines the scene with the window's latest [`View`] into a [`Frame`]:
//!    a status, a picture and a [`Lens`], all of the same cells. It leaves the frame in the
//!    exchange and wakes the window. When only the view changes, it uses the last scene again.
//! 5. The window calls [`Simulation::take_frame`] and draws the frame. The frame's serial number
//!    tells which commands it reflects.
//!
//! `threads` starts and ends both threads. `crate::editor::playback` describes how a run is paced.

mod cell_change;
mod exchange;
mod frame;
mod handle;
mod inbox;
mod lens;
mod picture_timer;
mod publisher;
mod runner;
mod threads;

pub(crate) use cell_change::CellChange;
pub(crate) use frame::{Frame, View};
pub(crate) use handle::{Simulation, SimulationSetup};
pub(crate) use lens::Lens;
