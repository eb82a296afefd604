//! Where lifescope keeps its own files, and where Golly does.

use std::path::PathBuf;

use directories::ProjectDirs;

/// `LIFESCOPE_HOME` replaces all of the platform's usual folders.
fn own_home(name: &str) -> Option<PathBuf> {
    let home = std::env::var_os("LIFESCOPE_HOME").filter(|home| !home.is_empty())?;
    Some(PathBuf::from(home).join(name))
}

fn folder(name: &str, usual: fn(&ProjectDirs) -> &std::path::Path) -> Option<PathBuf> {
    own_home(name).or_else(|| Some(usual(&ProjectDirs::from("", "", "lifescope")?).to_owned()))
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

/// For screenshots and exports: the user's pictures, or else the current folder.
pub(crate) fn pictures() -> PathBuf {
    let usual = || directories::UserDirs::new()?.picture_dir().map(PathBuf::from);
    own_home("pictures").or_else(usual).unwrap_or_else(|| ".".into())
}

/// For the user's rule tables.
pub(crate) fn rules() -> Option<PathBuf> {
    Some(data()?.join("rules"))
}

/// Those of an installed Golly with this name: its user's, and then its own.
fn gollys(name: &str) -> Vec<PathBuf> {
    let users = directories::BaseDirs::new().map(|base| match cfg!(target_os = "linux") {
        true => base.home_dir().join(".golly"),
        false => base.data_dir().join("Golly"),
    });
    let own =
        ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly"].map(PathBuf::from);
    let folders = users.into_iter().chain(own).map(|folder| folder.join(name));
    folders.filter(|folder| folder.is_dir()).collect()
}

pub(crate) fn gollys_rules() -> Vec<PathBuf> {
    gollys("Rules")
}

/// The collection that comes with Golly.
pub(crate) fn gollys_patterns() -> Option<PathBuf> {
    gollys("Patterns").pop()
}
