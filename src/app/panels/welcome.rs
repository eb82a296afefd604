//! The card that greets the user at the first start.

use egui::{Align2, Context, RichText};

use crate::app::action::Action;
use crate::app::state::UiState;
use crate::app::widgets::{card, max_card_width, small};
use crate::view::theme;

const WIDTH: f32 = 330.0;
const ABOUT: &str = "This is Conway's Game of Life. Each cell lives or dies by how many of its neighbours are alive.";
const TO_TRY: [(Action, &str); 4] = [
    (Action::RunOrPause, "pauses. Then click to draw cells."),
    (Action::Clear, "clears this soup, for a drawing of your own."),
    (Action::Library, "opens the Library. Try a glider gun."),
    (Action::Faster, "runs faster, and the wheel zooms."),
];

/// Shows the card. Returns false once it has been dismissed.
pub(in crate::app) fn welcome(context: &Context, state: &UiState, area: egui::Rect) -> bool {
    let mut stays = true;
    let key_of = |action| state.keymap.keys_of(action).into_iter().next().unwrap_or_default();
    card(context, "welcome", area, Align2::RIGHT_CENTER, |ui| {
        ui.vertical(|ui| {
            ui.set_width(WIDTH.min(max_card_width(area)));
            ui.heading("Welcome to lifescope");
            ui.label(ABOUT);
            for (action, effect) in TO_TRY {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().interact_size.y = 16.0;
                    ui.label(RichText::new(key_of(action)).monospace().color(theme::ACCENT));
                    ui.label(effect);
                });
            }
            ui.horizontal(|ui| {
                stays = !ui.button("Got it").clicked();
                ui.label(small(format!(
                    "{} lists the keys. {} finds anything.",
                    key_of(Action::Help),
                    key_of(Action::Commands)
                )));
            });
        });
    });
    stays
}
