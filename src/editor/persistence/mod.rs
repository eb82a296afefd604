//! The document on disk: the user's own files, and the recovery files that stand in for them.

mod autosave;
mod files;
mod recovery;
mod recovery_file;

pub(super) use autosave::Autosave;
pub(super) use files::{Files, keep, save};
pub(super) use recovery::{Mention, Recovery};
pub(crate) use recovery_file::{abandoned_drawings, discard_drawing, note_known};
