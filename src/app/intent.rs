//! What a key, a button or the pointer asks for, and the editor's command for each action.

use std::num::NonZeroU64;
use std::path::PathBuf;

use super::action::Action;
use super::appearance::Restyle;
use crate::editor::{
    ClipboardCommand, Command, FileCommand, FillCommand, PlaybackCommand, QueryCommand,
    RuleCommand, SelectionCommand, SettingCommand, Speed, Status, TabCommand, TabId, TimeCommand,
    UndoCommand,
};
use crate::engine::EngineKind;
use crate::export::{ExportFormat, ExportRequest};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Label;
use crate::script::FileQuestion;
use crate::view::Position;

/// A request from the user, which the shell carries out.
#[derive(derive_more::From)]
pub(super) enum Intent {
    #[from]
    Action(Action),
    Command(Command),
    /// Opens a pattern file, runs a script, or shows a folder in the Library.
    Open(PathBuf),
    /// Like `Open`, but a script runs only once the user has confirmed that.
    OpenWithCare(PathBuf),
    OpenInNewTab(PathBuf),
    /// A press on a cell while a script runs, or without a cell a release.
    ClickForScript(Option<Point>, egui::PointerButton, egui::Modifiers),
    AskFileForScript(FileQuestion),
    ReadClipboardForScript,
    /// Answers the script's question for a file.
    FileForScript(PathBuf),
    AskForFolder,
    ForgetFolder(PathBuf),
    ShowRecovered,
    /// Saves the selection in the personal library, under this name.
    AddToLibrary(String),
    /// Asks for a new name for a file of the personal library, which has this name now.
    AskToRename(PathBuf, String),
    AskToDelete(PathBuf),
    EditLabel(Label),
    /// Asks for a file to export to. [`Self::ExportTo`] brings the answer.
    Export(Box<ExportRequest>, ExportFormat),
    ExportTo(TabId, PathBuf),
    /// Pastes the clipboard's text, which is `None` if the clipboard holds something else.
    Paste(Option<String>),
    Notice(String),
    Error(String),
    /// Suggests pausing, after a click during a run that was probably meant to draw.
    HintToPause,
    PauseAndZoomIn,
    LookAt(Position),
    GlideTo(Rect),
    SetBrushSize(i64),
    /// Selects the pencil with this state, or the eraser for state 0.
    DrawWith(u8),
    #[from]
    Restyle(Restyle),
    StopExportAndQuit,
    /// Ends the program although work may be lost.
    QuitAnyway,
}

impl<C: Into<Command>> From<C> for Intent {
    fn from(command: C) -> Self {
        Self::Command(command.into())
    }
}

/// The editor's command for an action. `None` if it has none, or if the shell must supply its data.
pub(super) fn command_for(action: Action, status: &Status) -> Option<Command> {
    let quarter_turn = |flip_x, flip_y| {
        SelectionCommand::Turn(Orientation { transpose: true, flip_x, flip_y }).into()
    };
    let can_leap = EngineKind::HashLife.can_run(&status.rule);
    Some(match action {
        Action::RunOrPause if status.is_running => PlaybackCommand::Pause.into(),
        Action::RunOrPause => PlaybackCommand::Run.into(),
        Action::Step => TimeCommand::Step.into(),
        Action::StepBack => TimeCommand::StepBack.into(),
        Action::NextGeneration => TimeCommand::NextGeneration.into(),
        Action::PreviousGeneration => TimeCommand::PreviousGeneration.into(),
        Action::NormalSpeed if status.speed == Speed::default() && !status.is_doubling => {
            PlaybackCommand::SetStepSize(NonZeroU64::MIN).into()
        }
        Action::NormalSpeed => PlaybackCommand::NormalSpeed.into(),
        Action::Slower => PlaybackCommand::SetSpeed(status.speed.slower(can_leap)).into(),
        Action::Faster => PlaybackCommand::SetSpeed(status.speed.faster(can_leap)).into(),
        Action::Doubling => PlaybackCommand::SetDoubling(!status.is_doubling).into(),
        Action::Reset => TimeCommand::Reset.into(),
        Action::Clear => FileCommand::Clear.into(),
        Action::MakeGenerationZero => TimeCommand::MakeGenerationZero.into(),
        Action::Pencil | Action::Eraser | Action::Pick | Action::Select | Action::Label => {
            PlaybackCommand::Pause.into()
        }
        Action::Bucket | Action::Rewind | Action::Position => PlaybackCommand::Pause.into(),
        Action::Save | Action::Keep | Action::Export => PlaybackCommand::Pause.into(),
        Action::PasteMode => SettingCommand::PasteMode(status.paste_mode.next()).into(),
        Action::NewTab => TabCommand::New.into(),
        Action::CloseTab => TabCommand::Close(None).into(),
        Action::NextTab => TabCommand::Cycle(1).into(),
        Action::PreviousTab => TabCommand::Cycle(-1).into(),
        Action::Fork => TabCommand::Fork.into(),
        Action::Compare => TabCommand::ToggleComparison.into(),
        Action::Envelope => RuleCommand::ToggleEnvelope.into(),
        Action::ClearEnvelope => RuleCommand::ClearEnvelope.into(),
        Action::Undo => UndoCommand::Undo.into(),
        Action::Redo => UndoCommand::Redo.into(),
        Action::SelectAll => SelectionCommand::SelectAll.into(),
        Action::Cancel => SelectionCommand::Cancel.into(),
        Action::Cut => ClipboardCommand::Cut.into(),
        Action::Copy => ClipboardCommand::Copy.into(),
        Action::Shrink => SelectionCommand::Shrink.into(),
        Action::Delete => FillCommand::Delete.into(),
        Action::ClearOutside => FillCommand::ClearOutside.into(),
        Action::Invert => FillCommand::Invert.into(),
        Action::Mark => FillCommand::Mark.into(),
        Action::Unmark => FillCommand::Unmark.into(),
        Action::Tile => FillCommand::Tile.into(),
        Action::StepOutside => FillCommand::AdvanceOutside.into(),
        Action::RotateLeft => quarter_turn(false, true),
        Action::RotateRight => quarter_turn(true, false),
        Action::FlipX => SelectionCommand::Turn(Orientation::FLIP_X).into(),
        Action::FlipY => SelectionCommand::Turn(Orientation::FLIP_Y).into(),
        Action::StepSelection => SelectionCommand::Advance.into(),
        Action::MoveLeft => SelectionCommand::Move(Point::NEG_X).into(),
        Action::MoveRight => SelectionCommand::Move(Point::X).into(),
        Action::MoveUp => SelectionCommand::Move(Point::NEG_Y).into(),
        Action::MoveDown => SelectionCommand::Move(Point::Y).into(),
        Action::Identify => QueryCommand::Identify.into(),
        Action::Atlas => QueryCommand::Sample.into(),
        Action::Census => QueryCommand::Census.into(),
        _ => return None,
    })
}
