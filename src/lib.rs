//! Conway's Game of Life and its relatives on the GPU.
//!
//! This crate is the `lifescope` program. As a library it offers three types: a [`Rule`], a
//! [`Pattern`] in main memory, and a [`Universe`] that runs a pattern on the GPU, on the CPU's cores
//! or in HashLife. It needs no GPU.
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

#![deny(unsafe_code)]
#![warn(missing_docs)]

// Each module imports only from those above it.

mod atomic_file;

mod encoding;

mod folders;

mod geometry;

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

mod view;

mod export;

mod doctor;

mod editor;

mod app;

mod cli;

pub use cli::main;
pub use engine::{Universe, UniverseError};
pub use geometry::Rect;
pub use pattern::{Format, Pattern, PatternError};
pub use rule::{Rule, RuleError};
