//! Documents on disk: the user's own files, and the recovery files that hold unsaved work.

mod autosave;
mod files;
mod library_files;
mod recovery;
mod recovery_file;
mod storage;

pub(super) use autosave::Autosave;
pub(super) use files::format_loss;
pub(super) use library_files::{rename_pattern, save_as_new};
pub(super) use recovery::{Mention, RecoveryThread};
pub(crate) use recovery_file::{abandoned_drawings, discard_drawing, mark_all_known};
pub(super) use storage::Storage;
