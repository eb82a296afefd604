//! Where lifescope keeps its own files.

use std::path::PathBuf;

use directories::ProjectDirs;

/// The platform's usual folder, or `name` under `LIFESCOPE_HOME` if that is set.
fn folder(name: &str, usual: fn(&ProjectDirs) -> &std::path::Path) -> Option<PathBuf> {
    match std::env::var_os("LIFESCOPE_HOME") {
        Some(home) if !home.is_empty() => Some(PathBuf::from(home).join(name)),
        _ => ProjectDirs::from("", "", "lifescope").map(|dirs| usual(&dirs).to_owned()),
    }
}

/// For what can be worked out again.
pub(crate) fn cache() -> Option<PathBuf> {
    folder("cache", ProjectDirs::cache_dir)
}

/// For settings.
pub(crate) fn config() -> Option<PathBuf> {
    folder("config", ProjectDirs::config_dir)
}

/// For recovery files.
pub(crate) fn data() -> Option<PathBuf> {
    folder("data", ProjectDirs::data_local_dir)
}
