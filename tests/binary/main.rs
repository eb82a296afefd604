//! The program as people run it.

mod command_line;
mod discovery;
mod doctor;
mod golly;
mod hostile;
mod render;
#[cfg(target_os = "linux")]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use lifescope::Pattern;
use serde_json::Value;

/// A folder to work in, which is also the program's home.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn pattern(&self, name: &str) -> Pattern {
        Pattern::read(std::fs::File::open(self.path(name)).unwrap()).unwrap()
    }

    /// The program with these space-separated arguments, and no display.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
            .env("LIFESCOPE_HOME", self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "lifescope {arguments}: {}", complaint(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let said = complaint(&output);
    assert!(
        output.status.code() == Some(status) && said.contains(message),
        "{command:?}: {}, {said}",
        output.status
    );
    assert!(!said.contains("panicked") && !said.contains('\u{1b}'), "{said}");
}

/// The bounding box in `o` and `.`, a row to a word.
fn picture(pattern: &Pattern) -> String {
    let Some(bounds) = pattern.bounds() else { return String::new() };
    let row = |y| {
        (bounds.x..bounds.x + bounds.width)
            .map(|x| if pattern.state(x, y) == 0 { '.' } else { 'o' })
            .collect()
    };
    (bounds.y..bounds.y + bounds.height).map(row).collect::<Vec<String>>().join(" ")
}
