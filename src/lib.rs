//! Runs Conway's Game of Life and its relatives, exactly and fast.
//!
//! Parse a [`Pattern`], which has a [`Rule`], and run it in a [`Universe`]. The universe picks one
//! of three engines for its cells: the GPU, the CPU's cores or HashLife. It works without a GPU.
//!
//! ```
//! use lifescope::{Format, Pattern, Universe};
//!
//! let glider: Pattern = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(&glider)?;
//! universe.step(400)?;
//!
//! let bounds = universe.bounds()?.expect("a glider never dies");
//! assert_eq!((bounds.x, bounds.y), (100, 100));
//!
//! let mut rle = Vec::new();
//! universe.to_pattern()?.write(&mut rle, Format::Rle)?;
//! assert!(rle.starts_with(b"#CXRLE Pos=100,100 Gen=400\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A universe can also be [edited](Universe::set_cells), [kept on one engine](Universe::with_engine)
//! and [stopped](CancelToken). [`identify`] and [`census`] say what a pattern is and what it holds.
//!
//! The crate also holds the `lifescope` program, behind two default features: `cli` for the
//! subcommands, and `window` for the window. With `default-features = false` it is the library alone.

#![cfg_attr(
    not(feature = "window"),
    allow(
        dead_code,
        unused_imports,
        reason = "the window is the only user of much of each module"
    )
)]
#![deny(unsafe_code)]
#![warn(missing_docs)]

// Each module imports only from those above it.

mod arithmetic;

mod atomic_file;

mod encoding;

mod folders;

mod geometry;

#[cfg(feature = "cli")]
mod interrupt;

mod main_memory;

mod numbers;

mod progress;

mod sync;

mod rule;

mod cells;

mod pattern;

mod library;

mod reference;

mod gpu;

mod engine;

mod analysis;

#[cfg(feature = "script")]
mod script;

#[cfg(feature = "python")]
mod python;

#[cfg(feature = "cli")]
mod view;

#[cfg(feature = "cli")]
mod export;

#[cfg(feature = "cli")]
mod doctor;

#[cfg(feature = "cli")]
mod editor;

#[cfg(feature = "window")]
mod app;

#[cfg(feature = "cli")]
mod cli;

pub use analysis::api::{Identification, ObjectCount, census, identify};
#[cfg(feature = "cli")]
pub use cli::main;
pub use engine::{EngineKind, Universe, UniverseError};
pub use geometry::Rect;
pub use pattern::{Format, Pattern, PatternError};
pub use progress::CancelToken;
pub use rule::{Rule, RuleError};
