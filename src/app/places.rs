//! The paths of the program's own files and of Golly's. Tests supply their own.

use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Places {
    pub settings_file: Option<PathBuf>,
    pub recovery_folder: Option<PathBuf>,
    pub library_folder: Option<PathBuf>,
    pub gollys_patterns: Option<PathBuf>,
    pub gollys_scripts: Option<PathBuf>,
}
