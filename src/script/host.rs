//! All that a script needs of the person who runs it.

use std::path::PathBuf;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::workspace::{LayerView, Workspace};
use crate::geometry::Point;
use crate::progress::Progress;

/// A terminal or the window.
pub(crate) trait Host {
    /// Whether anyone can see the layers, click or press keys while the script runs.
    fn has_window(&self) -> bool;

    fn tell(&mut self, message: ScriptMessage);

    /// Waits for an answer. Returns `None` if the user cancels the question or stops the script.
    fn ask(&mut self, question: Question, progress: &Progress) -> Option<String>;

    fn clipboard(&mut self) -> String;

    fn set_clipboard(&mut self, text: String);

    /// Takes the layers as they now are, and returns once they have been shown.
    fn update(&mut self, workspace: Workspace);

    /// Reports what the user has done since the last call. From now on, clicks and keys are kept
    /// for the script if it `is_listening`.
    fn input(&mut self, _is_listening: bool) -> Input {
        Input::default()
    }

    /// Handles a key that the script has passed back, such as `key f none`.
    fn handle_event(&mut self, _event: String) {}
}

/// Something to show while the script goes on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ScriptMessage {
    /// A line that takes the place of the last one.
    Status(String),
    /// Like a status, but it should catch the eye.
    Error(String),
    /// A name for what the script is doing.
    Title(String),
    /// A remark by lifescope about the script.
    Remark(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Question {
    /// A message that only needs to be acknowledged, with any answer.
    Note {
        text: String,
        is_warning: bool,
        can_cancel: bool,
    },
    Text {
        title: String,
        prompt: String,
        initial: String,
    },
    /// The answer is one of the labels. The first is the default.
    Choice {
        title: String,
        text: String,
        labels: Vec<String>,
    },
    /// The answer is an absolute path.
    File(FileQuestion),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileQuestion {
    pub title: String,
    pub wanted: FileWanted,
    /// The endings of the files to offer, without their dots. If there are none, all are offered.
    pub extensions: Vec<String>,
    pub folder: PathBuf,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FileWanted {
    Existing,
    /// A file to write. Replacing one needs the user's consent.
    New,
    /// A file that may or may not exist.
    Any,
    Folder,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    /// Clicks and keys in Golly's words, such as `click 3 -5 left none`.
    pub events: Vec<String>,
    /// The cell under the pointer.
    pub pointer: Option<Point>,
    /// What the window shows of the current layer, and the size of that view in pixels.
    pub view: Option<(LayerView, UVec2)>,
}
