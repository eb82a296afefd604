//! Where lifescope keeps its own files, and where Golly does.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The folder `name` in `LIFESCOPE_HOME`, which if it is set replaces the platform's usual folders.
fn in_lifescope_home(name: &str) -> Option<PathBuf> {
    let home = std::env::var_os("LIFESCOPE_HOME").filter(|home| !home.is_empty())?;
    Some(PathBuf::from(home).join(name))
}

fn folder(name: &str, usual: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    in_lifescope_home(name)
        .or_else(|| Some(usual(&ProjectDirs::from("", "", "lifescope")?).to_owned()))
}

/// The folder for data that can be worked out again.
pub(crate) fn cache() -> Option<PathBuf> {
    folder("cache", ProjectDirs::cache_dir)
}

/// The folder for settings.
pub(crate) fn config() -> Option<PathBuf> {
    folder("config", ProjectDirs::config_dir)
}

/// The folder for recovery files.
pub(crate) fn data() -> Option<PathBuf> {
    folder("data", ProjectDirs::data_local_dir)
}

/// The folder for screenshots and exports: the user's pictures, or else the current folder.
pub(crate) fn pictures() -> PathBuf {
    let usual = || directories::UserDirs::new()?.picture_dir().map(PathBuf::from);
    in_lifescope_home("pictures").or_else(usual).unwrap_or_else(|| ".".into())
}

/// The folder for the user's rule tables.
pub(crate) fn rules() -> Option<PathBuf> {
    Some(data()?.join("rules"))
}

/// A new temporary folder that only this user can enter.
pub(crate) fn private_temporary() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("lifescope-").rand_bytes(12).tempdir()
}

/// Golly's folders with this `name`: first the user's, and then those of each installed Golly.
fn golly_folders(name: &str) -> Vec<PathBuf> {
    let users = directories::BaseDirs::new().map(|base| match cfg!(target_os = "linux") {
        true => base.home_dir().join(".golly"),
        false => base.data_dir().join("Golly"),
    });
    let own = places_for_programs().into_iter().flat_map(|place| gollys_within(&place));
    let folders = users.into_iter().chain(own).map(|folder| folder.join(name));
    folders.filter(|folder| folder.is_dir()).collect()
}

/// The folders that Golly may have been installed in, or on Windows unpacked in from its archive.
fn places_for_programs() -> Vec<PathBuf> {
    if !cfg!(windows) {
        return ["/usr/share", "/usr/local/share", "/Applications"].map(PathBuf::from).into();
    }
    let usual = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os);
    let user = directories::UserDirs::new();
    let personal = user.iter().flat_map(|user| {
        [Some(user.home_dir()), user.desktop_dir(), user.document_dir(), user.download_dir()]
    });
    usual.map(PathBuf::from).chain(personal.flatten().map(PathBuf::from)).collect()
}

/// The folders in `place` with names such as `golly-4.3-win-64bit`, the newest last. Unpacking an
/// archive often puts one such folder inside another, so those are found too.
fn gollys_within(place: &Path) -> Vec<PathBuf> {
    let named_for_golly = |folder: &Path| -> Vec<PathBuf> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let is_golly = |name: &OsStr| name.to_string_lossy().to_lowercase().starts_with("golly");
        entries.filter(|entry| is_golly(&entry.file_name())).map(|entry| entry.path()).collect()
    };
    let mut folders = named_for_golly(place);
    folders.extend(folders.clone().iter().flat_map(|outer| named_for_golly(outer)));
    alphanumeric_sort::sort_path_slice(&mut folders);
    folders
}

pub(crate) fn gollys_rules() -> Vec<PathBuf> {
    golly_folders("Rules")
}

pub(crate) fn gollys_scripts() -> Vec<PathBuf> {
    golly_folders("Scripts")
}

pub(crate) fn gollys_patterns() -> Option<PathBuf> {
    golly_folders("Patterns").pop()
}

#[cfg(test)]
#[test]
fn an_unpacked_golly_is_found_by_its_name() {
    let place = tempfile::tempdir().unwrap();
    let found = ["Golly-4.3-win", "golly-5.0-win", "golly-5.0-win/golly-5.0-win"];
    for folder in found.iter().chain(&["holly"]) {
        std::fs::create_dir_all(place.path().join(folder)).unwrap();
    }
    assert_eq!(gollys_within(place.path()), found.map(|folder| place.path().join(folder)));
}
