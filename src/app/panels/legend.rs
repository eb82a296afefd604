//! What the colours mean, where that needs saying.

use egui::{Align2, Context, Ui, vec2};

use super::tab_strip::shortened;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{card, theme};
use crate::view::{Colour, Mode};

fn entry(ui: &mut Ui, colour: Colour, meaning: &str) {
    let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
    ui.painter().rect_filled(swatch, 2.0, theme::colour(colour));
    ui.label(meaning);
}

/// Takes its height off the bottom of the `area`. The `zoom` is in pixels to a cell.
pub(in crate::app) fn legend(
    context: &Context,
    state: &UiState,
    area: &mut egui::Rect,
    zoom: f64,
) -> Option<Intent> {
    let (status, palette, mut intent) = (state.status, state.look.palette, None);
    let mut show = |row: &mut dyn FnMut(&mut Ui)| {
        area.max.y -= card(context, "legend", *area, Align2::LEFT_BOTTOM, row)
    };
    if let Some((other, obstacle)) = status.compared {
        let other = status
            .tabs
            .iter()
            .find(|tab| tab.id == other)
            .map_or(String::new(), |tab| shortened(&tab.title));
        let [same, only_here, only_there] = palette.comparison_colours();
        show(&mut |ui| {
            intent = ui.button("Stop comparing").clicked().then_some(Action::Compare.into());
            if let Some(obstacle) = obstacle {
                ui.colored_label(theme::WARNING, format!("Not compared with {other}: {obstacle}"));
                return;
            }
            entry(ui, same, "the same");
            if zoom >= 1.0 {
                entry(ui, only_here, "only here");
                entry(ui, only_there, &format!("only in {other}"));
            } else {
                entry(ui, only_here, &format!("differs from {other}"));
            }
        });
    } else if state.look.mode == Mode::Activity {
        let [unseen, seen @ ..] = palette.activity_colours();
        show(&mut |ui| {
            seen.into_iter()
                .zip(["still", "oscillating", "chaotic"])
                .for_each(|(colour, kind)| entry(ui, colour, kind));
            if !status.is_running {
                entry(ui, unseen, "not yet seen running");
            }
        });
    }
    intent
}
