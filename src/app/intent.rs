//! What a key, a button or the pointer asks for.

use std::path::PathBuf;

use super::action::Action;
use super::appearance::Restyle;
use crate::editor::{Command, Status, TabCommand, TabId};
use crate::engine::EngineKind;
use crate::export::{Format, Order};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Label;
use crate::view::Position;

pub(super) enum Intent {
    Action(Action),
    Command(Command),
    /// A pattern, or a folder for the Library.
    Open(PathBuf),
    AskForFolder,
    ForgetFolder(PathBuf),
    ShowRecovered,
    /// Saves the selection in the personal library, under this name.
    Keep(String),
    EditLabel(Label),
    /// Asks for a file to export to.
    Export(Box<Order>, Format),
    ExportTo(TabId, PathBuf),
    /// The clipboard's text, if it has any.
    Paste(Option<String>),
    Notice(String),
    Error(String),
    /// A click while running, which was probably meant to draw.
    HintToPause,
    PauseAndZoomIn,
    LookAt(Position),
    FlyTo(Rect),
    SetBrush(i64),
    /// Takes up the pencil with this state.
    DrawWith(u8),
    Restyle(Restyle),
    StopExportAndQuit,
    /// Ends the program although work may be lost.
    QuitAnyway,
}

impl From<Action> for Intent {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<TabCommand> for Intent {
    fn from(command: TabCommand) -> Self {
        Self::Command(Command::Tab(command))
    }
}

impl From<Restyle> for Intent {
    fn from(restyle: Restyle) -> Self {
        Self::Restyle(restyle)
    }
}

/// The part of an action that is the editor's, if it needs nothing of the window.
pub(super) fn command_for(action: Action, status: &Status) -> Option<Command> {
    let turn = |flip_x, flip_y| Command::Turn(Orientation { transpose: true, flip_x, flip_y });
    let can_leap = EngineKind::HashLife.can_run(&status.rule);
    Some(match action {
        Action::RunOrPause if status.is_running => Command::Pause,
        Action::RunOrPause => Command::Run,
        Action::Step => Command::Step,
        Action::StepBack => Command::StepBack,
        Action::Slower => Command::SetSpeed(status.speed.slower(can_leap)),
        Action::Faster => Command::SetSpeed(status.speed.faster(can_leap)),
        Action::Doubling => Command::SetDoubling(!status.is_doubling),
        Action::Reset => Command::Reset,
        Action::Clear => Command::Clear,
        Action::MakeGenerationZero => Command::MakeGenerationZero,
        Action::Pencil | Action::Eraser | Action::Pick | Action::Select | Action::Label => {
            Command::Pause
        }
        Action::Save | Action::Keep | Action::Export => Command::Pause,
        Action::PasteMode => Command::SetPasteMode(status.paste_mode.next()),
        Action::NewTab => Command::Tab(TabCommand::New),
        Action::CloseTab => Command::Tab(TabCommand::Close(None)),
        Action::NextTab => Command::Tab(TabCommand::Cycle(1)),
        Action::PreviousTab => Command::Tab(TabCommand::Cycle(-1)),
        Action::Fork => Command::Tab(TabCommand::Fork),
        Action::Compare => Command::Tab(TabCommand::ToggleComparison),
        Action::Envelope => Command::ToggleEnvelope,
        Action::ClearEnvelope => Command::ClearEnvelope,
        Action::Undo => Command::Undo,
        Action::Redo => Command::Redo,
        Action::SelectAll => Command::SelectAll,
        Action::Cancel => Command::Cancel,
        Action::Cut => Command::Cut,
        Action::Copy => Command::Copy,
        Action::Delete => Command::Delete,
        Action::Invert => Command::Invert,
        Action::RotateLeft => turn(false, true),
        Action::RotateRight => turn(true, false),
        Action::FlipX => Command::Turn(Orientation::FLIP_X),
        Action::FlipY => Command::Turn(Orientation::FLIP_Y),
        Action::StepSelection => Command::AdvanceSelection,
        Action::MoveLeft => Command::MoveSelection(Point::NEG_X),
        Action::MoveRight => Command::MoveSelection(Point::X),
        Action::MoveUp => Command::MoveSelection(Point::NEG_Y),
        Action::MoveDown => Command::MoveSelection(Point::Y),
        Action::Identify => Command::Identify,
        Action::Atlas => Command::Sample,
        Action::Census => Command::Census,
        _ => return None,
    })
}
