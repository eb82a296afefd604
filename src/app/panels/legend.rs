//! The card that explains the colours of a comparison, or of the activity mode.

use egui::{Align2, Context, Ui, vec2};

use super::tab_strip::shortened;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::card;
use crate::numbers::readable;
use crate::view::{Colour, Differences, Mode, theme};

fn entry(ui: &mut Ui, colour: Colour, meaning: &str) {
    let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
    ui.painter().rect_filled(swatch, 2.0, theme::colour(colour));
    ui.label(meaning);
}

/// Shows the legend if the colours need one, and takes its height off the bottom of `area`.
pub(in crate::app) fn legend(
    context: &Context,
    state: &UiState,
    area: &mut egui::Rect,
    differences: Option<Differences>,
) -> Option<Intent> {
    let status = state.status;
    let palette = state.look.palette;
    let mut intent = None;
    let mut show = |row: &mut dyn FnMut(&mut Ui)| {
        area.max.y -= card(context, "legend", *area, Align2::LEFT_BOTTOM, row)
    };
    if let Some((other, obstacle)) = status.compared {
        let other = status.tabs.iter().find(|tab| tab.id == other);
        let other = other.map_or(String::new(), |tab| shortened(&tab.title));
        let [same, only_here, only_there] = palette.comparison_colours();
        show(&mut |ui| {
            intent = ui.button("Stop comparing").clicked().then_some(Action::Compare.into());
            if let Some(obstacle) = obstacle {
                ui.colored_label(theme::WARNING, format!("Not compared with {other}: {obstacle}"));
                return;
            }
            match differences {
                None => entry(ui, same, &format!("In view, every cell is the same as in {other}")),
                Some(Differences { cells: Some(cells), .. }) => {
                    entry(ui, only_here, "only here");
                    entry(ui, only_there, &format!("only in {other}"));
                    ui.weak(format!("{} in or near the view", readable(cells)));
                }
                Some(Differences { bounds, .. }) => {
                    let [width, height] = bounds.size().as_u64vec2().to_array().map(readable);
                    entry(ui, only_here, &format!("differs from {other}"));
                    ui.weak(format!("within {width}×{height} cells"));
                }
            }
        });
    } else if state.look.mode == Mode::Activity {
        let [unseen, seen @ ..] = palette.activity_colours();
        show(&mut |ui| {
            for (colour, meaning) in seen.into_iter().zip(["still", "oscillating", "chaotic"]) {
                entry(ui, colour, meaning);
            }
            if !status.is_running {
                entry(ui, unseen, "not yet seen running");
            }
        });
    }
    intent
}
