//! The dialogs, which take the keys while they are open.

mod archive;
mod go_to;
mod help;
mod quit;

use std::path::PathBuf;

use egui::Context;

pub(in crate::app) use self::quit::QuitDialog;
use crate::app::intent::Intent;
use crate::app::state::UiState;

#[derive(Default, PartialEq)]
pub(in crate::app) enum Dialog {
    #[default]
    None,
    Help,
    /// With what has been typed.
    GoTo(String),
    /// With the paths of the patterns in it.
    Archive(PathBuf, Vec<String>),
}

impl Dialog {
    pub fn show(&mut self, context: &Context, state: &UiState) -> Option<Intent> {
        let modal = |name| egui::Modal::new(egui::Id::unique(name));
        let shown = match self {
            Self::None => return None,
            Self::Help => modal("help").show(context, |ui| {
                help::show(ui, state);
                None
            }),
            Self::Archive(path, choices) => {
                modal("archive").show(context, |ui| archive::show(ui, path, choices))
            }
            Self::GoTo(text) => {
                modal("go to").show(context, |ui| go_to::show(ui, text, state.status.generation))
            }
        };
        if shown.should_close() {
            *self = Self::None;
        }
        shown.inner
    }
}
