//! The help dialog, which has an introduction and the list of keys.

use egui::Ui;

use crate::app::action::ACTIONS;
use crate::app::state::UiState;
use crate::app::widgets::{close_button, section, small};
use crate::view::theme::ACCENT;

const INTRODUCTION: &str = "In Life, a dead cell with exactly three live neighbours is born, and a live cell with two or \
three survives. Pause and click to draw. The wheel zooms, and the right button drags the view.";

pub(super) fn show(ui: &mut Ui, state: &UiState) {
    let window = ui.ctx().content_rect().size();
    let columns = ((window.x - 80.0) / 280.0).clamp(1.0, 4.0) as usize;
    ui.set_width(columns as f32 * 280.0);
    ui.horizontal(|ui| {
        ui.heading("lifescope");
        ui.label(small(format!("{} on {}", env!("CARGO_PKG_VERSION"), state.gpu.name())));
    });
    ui.label(INTRODUCTION);
    let height = (window.y - 190.0).clamp(80.0, 600.0);
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.columns(columns, |uis| {
            for group in ACTIONS.chunk_by(|a, b| a.group == b.group) {
                // A group goes whole into the column that its middle falls in.
                let ui = &mut uis[group[group.len() / 2].action as usize * columns / ACTIONS.len()];
                section(ui, group[0].group);
                for action in group {
                    ui.horizontal(|ui| {
                        let label = ui.label(action.label).on_hover_text(action.about);
                        ui.add_space((124.0 - label.rect.width()).max(0.0));
                        ui.spacing_mut().item_spacing.x = 4.0;
                        let keys = state.keymap.keys_of(action.action);
                        for (index, key) in keys.into_iter().enumerate() {
                            if index > 0 {
                                ui.label(small("or"));
                            }
                            ui.label(egui::RichText::new(key).monospace().color(ACCENT));
                        }
                    });
                }
            }
        });
    });
    close_button(ui, "Close");
}
