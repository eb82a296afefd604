//! Golly's commands. `table.rs` lists them all, and each other file holds one kind.
//!
//! Golly's manual is their specification, and where it is silent, Golly's behaviour is.
//! `tests/binary/golly_scripts.rs` compares the two programs.

mod cells;
mod clipboard;
mod colours;
mod control;
mod dialogs;
mod events;
mod files;
mod layers;
mod lists;
mod selection;
mod system;
mod table;
mod view;

pub(crate) use table::{Binding, GollyCommand, bind_commands};
