//! The document on disk: the user's own files, and the recovery files that stand in for them.

mod autosave;
mod files;
mod recovery;
mod recovery_file;

pub(super) use autosave::Autosave;
pub(super) use files::{Files, save};
pub(super) use recovery::Recovery;
pub(crate) use recovery_file::{QUICK_TO_READ, abandoned_drawings, discard_drawing};
