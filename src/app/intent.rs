//! What a key, a button or the pointer asks for.

use std::path::PathBuf;

use super::action::Action;
use crate::editor::{Command, Status};
use crate::engine::EngineKind;
use crate::geometry::{Orientation, Point, Rect};
use crate::view::{Mode, Palette, Position};

pub(super) enum Intent {
    Action(Action),
    Command(Command),
    Open(PathBuf),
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
    /// Whether a rule that has its own colours is shown in them.
    UseRuleColours(bool),
    SetMode(Mode),
    SetPalette(Palette),
    SetOwnColours(Palette),
    SetTextSize(f32),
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
        Action::Pencil | Action::Eraser | Action::Pick | Action::Select | Action::Save => {
            Command::Pause
        }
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
