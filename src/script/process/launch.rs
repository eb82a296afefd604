//! Says which script to run, and makes the command that starts it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

/// Imports the Python package, and exits with [`NO_PACKAGE`] if it is missing. The current folder
/// is left out of the search, so that no file there is taken for a module.
const PYTHON_START: &str = "import sys
sys.path = [folder for folder in sys.path if folder]
try:
    from golly.__main__ import main
except ImportError:
    sys.exit(3)
main()";
pub(super) const NO_PACKAGE: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Lua,
    Python,
}

impl Language {
    /// The language of a script, by its file's extension. Any other file has none.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "lua" => Some(Self::Lua),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ScriptLaunch {
    /// The script's file. This and the folders are absolute, since the script changes directory.
    pub script: PathBuf,
    /// The `lifescope` program, which runs Lua.
    pub program: PathBuf,
    /// The folders that the user has named to search for `gplus` and `glife`.
    pub module_folders: Vec<PathBuf>,
    /// The folders that the user has named to search for rule tables.
    pub rule_folders: Vec<PathBuf>,
    /// Whether what the script prints goes to standard error, as standard output is for a result.
    pub prints_to_stderr: bool,
}

/// The user's Python: the one that `LIFESCOPE_PYTHON` names, or else the usual one on the path.
pub(super) fn python() -> OsString {
    let usual = if cfg!(windows) { "python" } else { "python3" };
    std::env::var_os("LIFESCOPE_PYTHON").filter(|name| !name.is_empty()).unwrap_or(usual.into())
}

impl ScriptLaunch {
    /// The command that runs the script, and connects it to the host that listens at `address`.
    pub(super) fn command(&self, language: Language, address: &Path) -> Command {
        let (program, arguments): (OsString, &[&str]) = match language {
            Language::Lua => (self.program.clone().into(), &["script"]),
            Language::Python => (python(), &["-c", PYTHON_START]),
        };
        let mut command = Command::new(program);
        command.args(arguments).arg(&self.script).arg("--connect").arg(address);
        if self.prints_to_stderr {
            command.stdout(std::io::stderr());
        }
        command
    }
}
