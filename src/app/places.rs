//! The program's own files, and Golly's.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub(super) struct Places {
    pub settings_file: Option<PathBuf>,
    pub recovery_folder: Option<PathBuf>,
    /// The personal library.
    pub library_folder: Option<PathBuf>,
    pub gollys_patterns: Option<PathBuf>,
}
