//! What work on the document has to tell the editor, and the editor the window.

use std::path::PathBuf;

use crate::analysis::{Census, Identity};
use crate::geometry::Rect;
use crate::pattern::{Cells, Pattern};

pub(crate) enum Event {
    Notice(String),
    Error(String),
    /// The cells are not a continuation of those before.
    Jumped,
    /// The cells are another pattern altogether.
    Loaded,
    Advanced(u64),
    Population {
        generation: u64,
        cells: u64,
    },
    Copied(String),
    Ghost(Cells),
    Selected(Option<Rect>),
    /// For the recovery file.
    Unsaved(Box<Pattern>),
    /// The recovery file is of another pattern than the open one, and must not be written over.
    SetAside,
    /// The last unsaved edit was taken back.
    Reverted,
    Recovered(PathBuf),
    Opened(PathBuf),
    Saved(PathBuf),
    Identified(Identity),
    Counted(Census),
}
