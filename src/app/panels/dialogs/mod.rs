//! The modal dialogs. While one is open, it takes the keys.

mod archive;
mod command_palette;
mod export;
mod fields;
mod go_to;
mod grid;
mod help;
mod pace;
mod position;
mod question;
mod quit;
mod rewind;
mod text;

use std::path::PathBuf;

use egui::Context;

use self::command_palette::CommandPalette;
use self::export::ExportForm;
use self::grid::GridForm;
use self::pace::PaceForm;
use self::position::PositionForm;
pub(in crate::app) use self::quit::QuitDialog;
use self::rewind::RewindForm;
use self::text::TextForm;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::editor::{DescriptionEdit, FileCommand, Status, TabCommand, TabId};
use crate::geometry::Point;
use crate::pattern::Label;

pub(in crate::app) enum Dialog {
    Help,
    Commands(CommandPalette),
    Pace(PaceForm),
    Rewind(RewindForm),
    Position(PositionForm),
    /// Asks for a generation or a cell. The string is what has been typed.
    GoTo(String),
    Grid(GridForm),
    Export,
    /// Asks for the name under which to keep the selection in the library.
    Keep(TextForm),
    /// Asks for a new name for a file of the library.
    Rename(PathBuf, TextForm),
    /// Asks before deleting a file of the library.
    Delete(PathBuf),
    Label(Label, TextForm),
    /// Offers the paths of the patterns in a zip archive.
    Archive(PathBuf, Vec<String>),
    /// Asks before closing a tab. The string says why the tab's work would be lost.
    CloseTab(TabId, String),
    /// Asks before saving in a format that cannot hold the whole pattern. The text says why not.
    SaveWithLoss(TabId, PathBuf, &'static str),
    QuitDuringExport,
    /// Asks before running a script that the user may not have meant to run.
    RunScript(PathBuf),
}

impl Dialog {
    /// The dialog that an action opens, if any. `anchor` is the cell that a ghost is around.
    pub fn for_action(action: Action, status: &Status, anchor: Point) -> Option<Self> {
        Some(match action {
            Action::Help => Self::Help,
            Action::Commands => Self::Commands(CommandPalette::default()),
            Action::Pace => Self::Pace(PaceForm::of(status)),
            Action::Rewind => Self::Rewind(RewindForm::of(status)),
            Action::Position => Self::Position(PositionForm::of(status, anchor)),
            Action::GoTo => Self::GoTo(String::new()),
            Action::Grid => Self::Grid(GridForm::of(status.rule.topology())),
            Action::Export => Self::Export,
            Action::Keep => {
                let name = status.description.info.name().filter(|_| status.selection.is_none());
                Self::Keep(TextForm::new(name.unwrap_or_default()))
            }
            _ => return None,
        })
    }

    pub fn for_renaming(path: PathBuf, name: &str) -> Self {
        Self::Rename(path, TextForm::new(name))
    }

    pub fn for_label(label: Label) -> Self {
        let form = TextForm::new(&label.text.replace('\n', r"\n"));
        Self::Label(label, form)
    }
}

#[derive(Default)]
pub(in crate::app) struct Dialogs {
    pub open: Option<Dialog>,
    /// The export dialog, which keeps its settings from one export to the next.
    export: ExportForm,
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, state: &UiState) -> Vec<Intent> {
        let Some(dialog) = &mut self.open else { return Vec::new() };
        let id = egui::Id::unique(std::mem::discriminant(dialog));
        // A dialog is anchored at its top, so it can grow without moving what was just clicked.
        let top = match dialog {
            Dialog::Help | Dialog::Commands(_) | Dialog::Archive(..) => 50.0,
            _ => (context.content_rect().height() - 340.0) / 2.0,
        };
        let modal = egui::Modal::new(id)
            .area(egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]));
        let mut intents = Vec::new();
        let shown = modal.show(context, |ui| match dialog {
            Dialog::Help => {
                help::show(ui, state);
                None
            }
            Dialog::Commands(palette) => palette.show(ui, state),
            Dialog::Pace(form) => {
                intents = form.show(ui, state.status);
                None
            }
            Dialog::Rewind(form) => form.show(ui, state.status),
            Dialog::Position(form) => form.show(ui, state.status),
            Dialog::GoTo(text) => go_to::show(ui, text, state),
            Dialog::Grid(form) => form.show(ui, state.status),
            Dialog::Export => self.export.show(ui, state),
            Dialog::Keep(form) => {
                let hint = "It goes in the Library, under Yours.";
                form.show(ui, "Name", hint, "Keep it").map(Intent::AddToLibrary)
            }
            Dialog::Rename(path, form) => {
                let name = form.show(ui, "New name", "Its file is renamed too.", "Rename it")?;
                Some(FileCommand::RenameInLibrary { path: path.clone(), name }.into())
            }
            Dialog::Delete(path) => {
                let reason = format!("{} will be gone for good.", path.display());
                let answers =
                    vec![("Delete it", FileCommand::DeleteFromLibrary(path.clone()).into())];
                question::show(ui, "Delete this pattern?", &reason, answers)
            }
            Dialog::Label(label, form) => {
                let hint = r"\n starts a new line. With no text, the label goes.";
                let text = form.show(ui, "Label text", hint, "Done")?;
                let label = Label { text: text.replace(r"\n", "\n"), ..label.clone() };
                Some(FileCommand::EditDescription(DescriptionEdit::Labels(vec![label])).into())
            }
            Dialog::Archive(path, choices) => archive::show(ui, path, choices),
            Dialog::CloseTab(tab, reason) => {
                let answers = vec![
                    ("Save it…", Action::Save.into()),
                    ("Close it anyway", TabCommand::ForceClose(*tab).into()),
                ];
                question::show(ui, "This tab is not saved", reason, answers)
            }
            Dialog::SaveWithLoss(tab, path, loss) => {
                let anyway =
                    FileCommand::Save { tab: *tab, path: path.clone(), accepts_loss: true };
                let answers = vec![
                    ("Choose another name…", Action::Save.into()),
                    ("Write it anyway", anyway.into()),
                ];
                let advice = "A name that ends in .rle keeps everything.";
                let reason = format!("It would not count as saved: {loss}. {advice}");
                question::show(ui, "That file would lack something", &reason, answers)
            }
            Dialog::RunScript(path) => {
                let reason = format!(
                    "{} is a program. It can do all that you can, such as changing your files.",
                    path.display()
                );
                let answers = vec![("Run it", Intent::Open(path.clone()))];
                question::show(ui, "Run this script?", &reason, answers)
            }
            Dialog::QuitDuringExport => {
                let answers = vec![("Stop it and quit", Intent::StopExportAndQuit)];
                let reason = "Quitting now leaves no file.";
                question::show(ui, "An export is under way", reason, answers)
            }
        });
        let is_closed = shown.should_close();
        intents.extend(shown.inner);
        self.open.take_if(|_| is_closed || !intents.is_empty());
        intents
    }
}
