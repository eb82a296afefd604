//! Everything that keys, buttons and tests can ask of the editor.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Pen, Speed};
use crate::engine::{Snapshot, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::library::Entry;
use crate::pattern::{Info, Pattern};
use crate::rule::Rule;

/// A pattern to start afresh with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    pub snapshot: Snapshot,
    pub info: Arc<Info>,
    /// The file that it came from.
    pub path: Option<PathBuf>,
}

impl From<Pattern> for Start {
    fn from(mut pattern: Pattern) -> Self {
        Self {
            info: std::mem::take(&mut pattern.info).into(),
            snapshot: pattern.into(),
            path: None,
        }
    }
}

/// A command that changes cells pauses first. Only drawing is ignored while running.
#[derive(Clone)]
pub(crate) enum Command {
    Run,
    Pause,
    SetSpeed(Speed),
    Step,
    StepBack,
    GoTo(u64),
    /// Like `GoTo`, but a series of them is undone as one, and only the latest waiting one is done.
    Scrub(u64),
    /// Back to the cells as they were at the first generation, under the present rule.
    Reset,

    /// A line that starts a stroke. A thin pencil erases if the first cell is alive.
    Draw {
        from: Point,
        to: Point,
        pen: Pen,
    },
    /// A line that goes on with the stroke.
    DrawOn {
        from: Point,
        to: Point,
        pen: Pen,
    },
    /// Undoes the stroke in progress, if it has drawn anything.
    TakeBackStroke,
    Select(Option<Rect>),
    SelectAll,
    /// Empties the grid and starts again from generation 0.
    Clear,
    Delete,
    Invert,
    /// Fills the selection; with none, starts again from a soup.
    Randomise(Soup),
    /// The cells that it lands on come back if it moves on before any other edit.
    MoveSelection(Point),
    /// Steps the selected cells alone by one generation.
    AdvanceSelection,
    /// Turns the ghost if there is one, and otherwise the selection.
    Turn(Orientation),
    /// Goes on running, if it was.
    SetRule(Rule),
    Undo,
    Redo,

    /// Copies the selection, or with none the whole pattern.
    Copy,
    Cut,
    /// Makes a ghost of any text that holds a pattern.
    Paste(String),
    /// Makes a ghost of a built-in pattern; or opens it, if it needs another rule and no
    /// unsaved work is in the way.
    PickUp(&'static Entry),
    /// Stamps the ghost with its middle on this cell.
    Place(Point),
    /// Stops the work in hand, or else drops the ghost, or else the selection.
    Cancel,

    Load(Box<Start>),
    Open(PathBuf),
    /// Opens any text that holds a pattern, with its rule, grid and comments.
    OpenText(String),
    Save(PathBuf),
    /// Opens a recovery file, which stays unsaved work.
    Recover(PathBuf),

    Identify,
    Census,
}

impl Command {
    pub fn open_entry(entry: &Entry) -> Self {
        Self::Load(Box::new(entry.pattern().into()))
    }
}
