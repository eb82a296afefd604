//! The properties of a command: how it affects a run, undo and the queue of waiting commands.

/// The most that a command may change. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ChangeScope {
    /// The command leaves the cells as they are, and adds no step of undo.
    Nothing,
    /// The command moves along the timeline. Undo keeps only the generation to go back to.
    Generation,
    /// The command changes the cells, the rule or the description. Undo keeps what was replaced.
    Cells,
    /// The command may put another pattern in this one's place, with another recovery file.
    Pattern,
}

/// What happens if the command comes while the pattern is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum WhileRunning {
    Continue,
    Pause,
    /// The run pauses if there is a selection. Without one, the command has no cells to change.
    PauseIfSelected,
    /// The run starts again from the changed cells, as a new step of undo.
    Restart,
    PauseIfSelectedElseRestart,
    /// The command is not carried out, and the user is told to pause.
    Refuse,
}

/// How long a command takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Length {
    /// The command is brief, and any wait is for the run. It has nothing to report or to stop.
    Instant,
    /// The command comes in quick series, so no new picture is made before it. Nor is an autosave,
    /// unless the pattern has run since its last edit.
    Brief,
    /// The command may take long, but shows no progress.
    Unreported,
    Long,
    /// The command may never end, and makes nothing that would be missed, so quitting stops it.
    OpenEnded,
}

/// What becomes of a waiting command when the user cancels the work ahead of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum OnCancel {
    Keep,
    Skip,
}

#[derive(Clone, Copy)]
pub(in crate::editor) struct Properties {
    /// The text of the progress bar.
    pub label: &'static str,
    pub(super) changes: ChangeScope,
    pub while_running: WhileRunning,
    pub length: Length,
    pub on_cancel: OnCancel,
}

/// The names that each kind of command imports to write its table of properties.
pub(super) mod table {
    pub(in crate::editor::commands) use super::ChangeScope::*;
    pub(in crate::editor::commands) use super::Length::*;
    pub(in crate::editor::commands) use super::OnCancel::*;
    pub(in crate::editor::commands) use super::Properties;
    pub(in crate::editor::commands) use super::WhileRunning::*;

    pub(in crate::editor::commands) fn row(
        label: &'static str,
        changes: super::ChangeScope,
        while_running: super::WhileRunning,
        length: super::Length,
        on_cancel: super::OnCancel,
    ) -> Properties {
        Properties { label, changes, while_running, length, on_cancel }
    }
}

impl Properties {
    pub fn pauses(self, has_selection: bool) -> bool {
        use WhileRunning::*;
        match self.while_running {
            Pause => true,
            PauseIfSelected | PauseIfSelectedElseRestart => has_selection,
            Continue | Restart | Refuse => false,
        }
    }

    /// Whether a run that the command did not pause must start again afterwards.
    pub fn restarts(self) -> bool {
        use WhileRunning::*;
        matches!(self.while_running, Restart | PauseIfSelectedElseRestart)
    }

    pub fn is_brief(self) -> bool {
        matches!(self.length, Length::Instant | Length::Brief)
    }

    pub fn shows_progress(self) -> bool {
        !matches!(self.length, Length::Instant | Length::Unreported)
    }
}
