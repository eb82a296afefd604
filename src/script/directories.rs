//! The folders that a script can ask for, and those that hold Golly's modules.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::error::{Result, fail};
use crate::folders;

/// The folders to search for modules, in order. `half` is `Lua` or `Python`. Each of the `named`
/// folders may be Golly's own, its `Scripts`, or either half of that.
pub(crate) fn module_folders(named: &[PathBuf], half: &str) -> Vec<PathBuf> {
    let installed = folders::gollys_scripts().into_iter().rev();
    let within = |folder: PathBuf| {
        let is_a_half = folder.ends_with("Lua") || folder.ends_with("Python");
        let sibling = is_a_half.then(|| folder.with_file_name(half));
        [folder.join(half), folder.join("Scripts").join(half), folder].into_iter().chain(sibling)
    };
    named.iter().cloned().chain(installed).flat_map(within).filter(|path| path.is_dir()).collect()
}

/// The directories of `getdir` and `setdir`.
#[derive(Default)]
pub(super) struct Directories {
    /// The folders that the user has named to search for Golly's modules.
    pub module_folders: Vec<PathBuf>,
    /// The folder for temporary files, which is made when it is first asked for.
    temporary: Option<TempDir>,
    rules: Option<PathBuf>,
    files: Option<PathBuf>,
    download: Option<PathBuf>,
}

impl Directories {
    pub fn new(module_folders: Vec<PathBuf>) -> Self {
        Self { module_folders, ..Self::default() }
    }

    /// Golly's folder, since scripts look there for its patterns. Without one, the script's own.
    fn application(&self) -> Option<PathBuf> {
        let named = self.module_folders.iter().flat_map(|folder| folder.ancestors().take(3));
        let mut gollys = named.filter(|folder| folder.join("Patterns").is_dir());
        let installed = || Some(folders::gollys_patterns()?.parent()?.into());
        gollys.next().map(Into::into).or_else(installed).or_else(|| std::env::current_dir().ok())
    }

    pub fn get(&mut self, name: &str) -> Result<PathBuf> {
        let in_data = |name| Some(folders::data()?.join(name));
        let folder = match name {
            "app" => self.application(),
            "data" => in_data("script-data"),
            "temp" => {
                self.temporary =
                    self.temporary.take().or_else(|| folders::private_temporary().ok());
                self.temporary.as_ref().map(|folder| folder.path().into())
            }
            "rules" => self.rules.clone().or_else(folders::rules),
            "files" | "patterns" | "scripts" => self.files.clone().or_else(|| self.application()),
            "download" => self.download.clone().or_else(|| in_data("script-downloads")),
            _ => return fail(format!("there is no directory named {name:?}")),
        };
        let Some(folder) = folder else { return fail(format!("no {name} directory can be made")) };
        match std::fs::create_dir_all(&folder) {
            Ok(()) => Ok(folder),
            Err(error) => fail(format!("cannot make {}: {error}", folder.display())),
        }
    }

    pub fn set(&mut self, name: &str, folder: &Path) -> Result {
        let setting = match name {
            "rules" => &mut self.rules,
            "files" | "patterns" => &mut self.files,
            "download" => &mut self.download,
            "app" | "data" | "temp" => return fail(format!("the {name} directory is fixed")),
            _ => return fail(format!("there is no directory named {name:?}")),
        };
        match std::path::absolute(folder) {
            Ok(folder) if folder.is_dir() => *setting = Some(folder),
            _ => return fail(format!("{} is not a directory", folder.display())),
        }
        Ok(())
    }
}
