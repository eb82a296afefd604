//! Everything that keys, buttons and tests can ask of the editor.

use std::path::PathBuf;
use std::sync::Arc;

use super::document::{ClipboardText, PasteMode, Pen};
use super::history::Rewording;
use super::playback::Speed;
use super::tab::{TabCommand, TabId};
use crate::engine::{EngineChoice, Snapshot, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::library::Entry;
use crate::pattern::{Info, Pattern};
use crate::rule::{Rule, Tables};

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

/// Each acts on the state that the one before it left. One that changes cells pauses first, and
/// only drawing is ignored while running.
#[derive(Clone)]
pub(crate) enum Command {
    Run,
    Pause,
    SetSpeed(Speed),
    /// Whether the speed goes on doubling for as long as the run keeps up.
    SetDoubling(bool),
    /// Goes on running, if it was.
    SetEngine(EngineChoice),
    Step,
    StepBack,
    GoTo(u64),
    /// Like `GoTo`, but a series of them is undone as one, and only the last of those waiting is done.
    Scrub(u64),
    /// Back to the cells as they were at the first generation, under the present rule.
    Reset,
    /// Makes the present cells the start.
    MakeGenerationZero,

    /// A line that starts a stroke. A thin pencil erases if the first cell has its state.
    /// With a ghost, it is the click that places that.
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
    /// Has the state of this cell reported.
    Pick(Point),
    Select(Option<Rect>),
    SelectAll,
    /// Empties the grid and starts again from generation 0.
    Clear,
    Delete,
    Invert,
    /// Fills the selection; with none, starts again from a soup.
    Randomise(Soup),
    /// The cells that it lands on come back if it moves on before any other edit. With a ghost,
    /// this and the next two are for that.
    MoveSelection(Point),
    /// Steps the selected cells alone by one generation.
    AdvanceSelection,
    Turn(Orientation),
    /// Goes on running, if it was.
    SetRule(Rule),
    /// Turns a two-state rule into its History rule, or back. Goes on running, if it was.
    ToggleEnvelope,
    /// Erases the trails of a History or Super rule, and no other marks. Goes on running too.
    ClearEnvelope,
    /// Where rule tables are looked for from now on.
    SetTables(Tables),
    Reword(Rewording),
    /// The name by which the user's own patterns are known.
    SetAuthor(Option<String>),
    Undo,
    Redo,

    /// Copies the selection, or with none the whole pattern.
    Copy,
    Cut,
    /// Makes a ghost of any text that holds a pattern. A rule table alone becomes the rule, here
    /// and when it is opened.
    Paste(ClipboardText),
    PasteFile(PathBuf),
    /// Makes a ghost of a built-in pattern; or opens it, if it needs another rule and no
    /// unsaved work is in the way.
    PickUp(&'static Entry),
    /// Stamps the ghost where it lies with the pointer on this cell, and selects it.
    Place(Point),
    SetPasteMode(PasteMode),
    /// Drops the ghost, or else the selection. Behind long work, it stops that instead.
    Cancel,

    Load(Box<Start>),
    Open(PathBuf),
    /// Opens any text that holds a pattern, with its rule, grid and comments.
    OpenText(ClipboardText),
    /// It names its tab, which may no longer be in front by its turn.
    Save {
        tab: TabId,
        path: PathBuf,
        /// Without this, a format that would lack part of the pattern only gets a question.
        accepts_loss: bool,
    },
    /// Opens a recovery file, which stays unsaved work.
    Recover(PathBuf),

    /// Saves the selection, or with none the whole pattern, as a new file.
    Keep {
        folder: PathBuf,
        name: String,
    },
    /// Has the cells reported for an export, from so many generations ago if they are known.
    Capture {
        tab: TabId,
        lead_in: u64,
    },
    Tab(TabCommand),
    Identify,
    /// Identifies, and has the movement reported if there is one. Goes on running, if it was.
    FindMovement,
    Census,
    /// Has the cells for an atlas reported.
    Sample,
    /// Takes up the kernel that tuning has found.
    AdoptTuning,
}

impl Command {
    pub fn open_entry(entry: &Entry) -> Self {
        Self::Load(Box::new(entry.pattern().into()))
    }

    /// Saves the first tab.
    #[cfg(test)]
    pub fn save(path: PathBuf) -> Self {
        Self::Save { tab: TabId::default(), path, accepts_loss: false }
    }

    /// Whether it stops a run.
    pub(super) fn pauses(&self, has_selection: bool) -> bool {
        use Command::*;
        match self {
            Run
            | SetSpeed(_)
            | SetDoubling(_)
            | SetEngine(_)
            | Draw { .. }
            | DrawOn { .. }
            | Select(_)
            | Pick(_)
            | SetRule(_)
            | ToggleEnvelope
            | ClearEnvelope
            | SetTables(_)
            | SetAuthor(_)
            | SetPasteMode(_)
            | FindMovement
            | Keep { .. }
            | Copy
            | Cancel
            | Save { .. }
            | AdoptTuning => false,
            Delete | Invert | Randomise(_) | MoveSelection(_) | AdvanceSelection | Turn(_)
            | Cut => has_selection,
            _ => true,
        }
    }

    /// Whether it comes in quick series. Before any other, which may take long, the picture and the
    /// recovery file are brought up to date.
    pub(super) fn is_brief(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Pause
                | SetSpeed(_)
                | SetDoubling(_)
                | Step
                | StepBack
                | Draw { .. }
                | DrawOn { .. }
                | TakeBackStroke
                | Select(_)
                | SelectAll
                | MoveSelection(_)
                | AdvanceSelection
                | Turn(_)
                | SetPasteMode(_)
                | Reword(_)
                | Undo
                | Redo
                | Cancel
        )
    }

    /// Whether it may go on for ever, and makes nothing that would be missed.
    pub(super) fn is_open_ended(&self) -> bool {
        matches!(
            self,
            Self::GoTo(_) | Self::Scrub(_) | Self::Identify | Self::FindMovement | Self::Census
        )
    }

    /// Whether it is carried out even if the commands before it are cancelled.
    pub(super) fn outlives_cancelling(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Draw { .. }
                | DrawOn { .. }
                | TakeBackStroke
                | Place(_)
                | SetPasteMode(_)
                | Reword(_)
                | Save { .. }
                | Keep { .. }
                // Otherwise the rest would be for another pattern.
                | Tab(_)
                | Pause
                | SetSpeed(_)
                | SetDoubling(_)
                | Select(_)
                | SetTables(_)
                | SetAuthor(_)
                | AdoptTuning
        )
    }

    /// Whether it leaves nothing of what the command just before it did.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        matches!(
            (earlier, self),
            (Self::Scrub(_), Self::Scrub(_)) | (Self::Select(_), Self::Select(_))
        )
    }

    /// Whether it only ever takes long behind a run, so that there is nothing of its own to stop.
    pub(super) fn is_routine(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Run | Pause
                | SetSpeed(_)
                | SetDoubling(_)
                | SetPasteMode(_)
                | Select(_)
                | Cancel
                | AdoptTuning
        )
    }

    /// For the progress bar.
    pub(super) fn label(&self) -> &'static str {
        use Command::*;
        match self {
            Run => "Starting",
            Pause | SetSpeed(_) | SetDoubling(_) | Cancel => "Counting",
            SetEngine(_) => "Changing engines",
            Step | AdvanceSelection => "Stepping",
            StepBack => "Stepping back",
            GoTo(_) => "Going there",
            Scrub(_) => "Rewinding",
            Reset | MakeGenerationZero => "Resetting",
            Draw { .. } | DrawOn { .. } => "Drawing",
            Select(_) | SelectAll | Pick(_) | Sample => "Selecting",
            Clear | ClearEnvelope => "Clearing",
            Delete | Invert | Randomise(_) => "Filling",
            MoveSelection(_) | Turn(_) => "Moving",
            SetRule(_) | ToggleEnvelope | SetTables(_) => "Changing the rule",
            Undo | TakeBackStroke => "Undoing",
            Redo => "Redoing",
            Reword(_) | SetAuthor(_) => "Writing",
            Tab(TabCommand::Fork) => "Forking",
            Tab(_) => "Changing tabs",
            Copy | Capture { .. } => "Copying",
            Cut => "Cutting",
            Paste(_) | PasteFile(_) | PickUp(_) | Place(_) | SetPasteMode(_) => "Pasting",
            Load(_) => "Loading",
            Open(_) | OpenText(_) => "Opening",
            Save { .. } | Keep { .. } => "Saving",
            Recover(_) => "Recovering",
            Identify | FindMovement => "Identifying",
            Census => "Counting objects",
            AdoptTuning => "Switching kernels",
        }
    }
}
