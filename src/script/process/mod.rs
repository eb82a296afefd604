//! Runs a script in a child process, which talks to its host over a local socket.
//!
//! The script keeps its standard streams for itself. `parent.rs` is the host's end of the socket,
//! `child.rs` is the script's, and `protocol.rs` has what passes between them.

mod child;
mod launch;
mod parent;
mod protocol;

pub(crate) use child::{SESSION, connect_to_host, finish};
pub(crate) use launch::{Language, ScriptLaunch};
pub(crate) use parent::run_script;
pub(crate) use protocol::Outcome;
