//! End-to-end tests, which run the built program, and the helpers that they share.

mod bad_input;
mod collide;
mod command_line;
mod doctor;
mod golly;
#[cfg(target_os = "linux")]
mod golly_scripts;
mod render;
mod scripts;
mod search_and_atlas;
#[cfg(target_os = "linux")]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use lifescope::Pattern;
use serde_json::Value;

/// A temporary folder, which is the program's working directory and its `LIFESCOPE_HOME`.
struct TestDir(tempfile::TempDir);

impl TestDir {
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

    /// A command that runs the program with these space-separated arguments, and no display.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
            .env("LIFESCOPE_HOME", self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "lifescope {arguments}: {}", stderr_of(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that the program exits with `status`, and prints `message` as an error.
    #[track_caller]
    fn assert_fails(&self, arguments: &str, status: i32, message: &str) {
        assert_fails(&mut self.command(arguments), status, message);
    }
}

fn stderr_of(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let stderr = stderr_of(&output);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {}, {stderr}", output.status);
    assert!(stderr.contains(message), "{command:?}: {stderr}");
    assert!(!stderr.contains("panicked") && !stderr.contains('\u{1b}'), "{stderr}");
}

/// Draws the pattern's bounding box in `o` and `.`, with spaces between rows.
fn picture(pattern: &Pattern) -> String {
    let Some(bounds) = pattern.bounds() else { return String::new() };
    let row = |y| {
        (bounds.x..bounds.x + bounds.width)
            .map(|x| if pattern.state(x, y) == 0 { '.' } else { 'o' })
            .collect()
    };
    (bounds.y..bounds.y + bounds.height).map(row).collect::<Vec<String>>().join(" ")
}
