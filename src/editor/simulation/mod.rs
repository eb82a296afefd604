//! The editor on a thread of its own.
//!
//! ```text
//! window ── Command ──▶ inbox ──▶ simulation thread ── Scene ──▶ publisher ── Frame ──▶ window
//!    └────────────────────────────── View ──────────────────────────▲
//! ```

mod cadence;
mod exchange;
mod fate;
mod frame;
mod handle;
mod inbox;
mod lens;
mod publisher;
mod runner;
mod threads;

pub(crate) use fate::CellChange;
pub(crate) use frame::{Frame, View};
pub(crate) use handle::{Setup, Simulation};
pub(crate) use lens::Lens;
