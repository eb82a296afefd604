//! The command palette's field and its list of matches.

use egui::{Align, Key, Layout, Modifiers, RichText, Ui};

use super::search::{PaletteMatch, PaletteSources, PaletteTarget};
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{clickable_row, is_enter_pressed, small, truncated, wide_field};
use crate::view::theme::ACCENT;

/// The palette's width and the greatest height of its list, in points.
const WIDTH: f32 = 560.0;
const LIST_HEIGHT: f32 = 420.0;

#[derive(Default)]
pub(in crate::app) struct CommandPalette {
    text: String,
    sources: Option<PaletteSources>,
    matches: Vec<PaletteMatch>,
    /// The index of the match that Enter chooses.
    chosen: usize,
}

impl CommandPalette {
    pub(in crate::app::panels::dialogs) fn show(
        &mut self,
        ui: &mut Ui,
        state: &UiState,
    ) -> Option<Intent> {
        let window = ui.ctx().content_rect().size();
        ui.set_width(WIDTH.min(window.x - 40.0));
        // The arrows are taken before the field can move its cursor with them.
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field =
            ui.add(wide_field(&mut self.text).hint_text("Find an action, a pattern or a rule"));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Find anything"));
        field.request_focus();

        let is_new = self.sources.is_none();
        let sources = self.sources.get_or_insert_with(|| PaletteSources::start(ui.ctx(), state));
        if sources.catch_up() || is_new || field.changed() {
            self.matches = sources.search(&self.text, state);
        }
        let from = if field.changed() { 0 } else { self.chosen };
        self.chosen = (from + down).saturating_sub(up).min(self.matches.len().saturating_sub(1));
        let has_moved = up + down > 0 || field.changed();

        let mut picked = is_enter_pressed(ui).then_some(self.chosen);
        let height = LIST_HEIGHT.min(window.y - 140.0).max(60.0);
        let list = egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .animated(false);
        list.auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if self.matches.is_empty() {
                ui.label("Nothing matches.");
            }
            for (index, found) in self.matches.iter().enumerate() {
                let response = ui.push_id(index, |ui| row(ui, found, index == self.chosen)).inner;
                if has_moved && index == self.chosen {
                    response.scroll_to_me(None);
                }
                picked = picked.or(response.clicked().then_some(index));
            }
        });
        Some(self.matches.get(picked?)?.target.clone().into_intent(state.status))
    }
}

fn row(ui: &mut Ui, found: &PaletteMatch, is_chosen: bool) -> egui::Response {
    clickable_row(ui, &format!("Choose {}", found.title), is_chosen, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(match found.target {
                    PaletteTarget::Action(_) => {
                        RichText::new(&found.note).monospace().color(ACCENT)
                    }
                    _ => small(&found.note),
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    truncated(ui, &found.title)
                });
            });
        });
        truncated(ui, small(&found.about));
    })
}
