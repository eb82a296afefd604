//! Runs a script from the window.
//!
//! The script has a process of its own, and a thread here serves it (`host.rs`). That thread passes
//! whatever needs the window or the editor on to `running.rs`, which the shell polls through
//! [`Scripts`].

mod dialog;
mod events;
mod host;
mod running;
mod scripts;

pub(super) use scripts::{ScriptTargets, Scripts};
