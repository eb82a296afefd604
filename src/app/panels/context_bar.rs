//! The controls that float over the grid and come and go with what one is doing.

use egui::{Align2, Context, Ui, vec2};

use super::state_picker;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{buttons, card, theme};
use crate::editor::Pen;
use crate::view::{ACTIVITY_COLOURS, Mode};

const TURNS: [Action; 4] = [Action::RotateLeft, Action::RotateRight, Action::FlipX, Action::FlipY];
const EDITS: [Action; 5] =
    [Action::Cut, Action::Copy, Action::Invert, Action::Delete, Action::Randomise];

/// The controls of the ghost, or else of the selection, or else of the brush.
pub(in crate::app) struct ContextBar {
    /// The canvas.
    pub area: egui::Rect,
    pub brush: i64,
    pub pencil_state: u8,
    pub is_dragging: bool,
    pub is_busy: bool,
}

impl ContextBar {
    pub fn show(&self, context: &Context, state: &UiState) -> Vec<Intent> {
        let (area, mut intents) = (self.area, Vec::new());
        // In a narrow window the bar reaches over the side panel, and never over the tools.
        let top = egui::pos2(area.center().x.max(area.left() + 215.0), area.top() + 10.0);
        if state.status.ghost.is_some() {
            card(context, "ghost", Align2::CENTER_TOP, top, |ui| {
                ui.label("Click to place");
                intents.extend(buttons(ui, state, &TURNS));
                intents.extend(buttons(ui, state, &[Action::Cancel]));
            });
        } else if state.status.selection.is_some() && !self.is_dragging {
            card(context, "selection", Align2::CENTER_TOP, top, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                intents.extend(buttons(ui, state, &EDITS));
                ui.separator();
                intents.extend(buttons(ui, state, &TURNS));
                ui.separator();
                intents.extend(buttons(ui, state, &[Action::Cancel]));
            });
        } else if [Action::Pencil, Action::Eraser, Action::Pick]
            .into_iter()
            .any(|tool| state.is_on(tool))
        {
            let corner = area.min + vec2(10.0, 10.0);
            card(context, "brush", Align2::LEFT_TOP, corner, |ui| {
                intents.extend(self.brush(ui, state))
            });
        }
        intents
    }

    fn brush(&self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let (label, mut size) = (ui.weak("Brush"), self.brush);
        ui.add(egui::DragValue::new(&mut size).range(1..=Pen::MAX_SIZE).speed(0.1))
            .labelled_by(label.id);
        let mut intents = state_picker::show(ui, state, self.pencil_state);
        if state.status.extents.with_marks.population == 0
            && !self.is_busy
            && state.status.rule.states() == 2
        {
            ui.label("Click some cells, then press Run");
            let rule = &state.status.rule;
            if rule.name() != Some("Life") {
                ui.weak(format!("The rule is {}", rule.name().unwrap_or("not Life")));
            }
        }
        intents.extend((size != self.brush).then_some(Intent::SetBrush(size)));
        intents
    }
}

/// Says what the colours mean, where that needs saying. Returns the part of `area` above it.
pub(in crate::app) fn legend(
    context: &Context,
    state: &UiState,
    mut area: egui::Rect,
) -> egui::Rect {
    if state.look.mode == Mode::Activity {
        let corner = area.left_bottom() + vec2(10.0, -10.0);
        area.max.y -= card(context, "legend", Align2::LEFT_BOTTOM, corner, |ui| {
            for (kind, colour) in
                ["still", "oscillating", "chaotic"].into_iter().zip(ACTIVITY_COLOURS)
            {
                let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
                ui.painter().rect_filled(swatch, 2.0, theme::colour(colour));
                ui.label(kind);
            }
            if !state.status.is_running {
                ui.weak("(found while running)");
            }
        });
    }
    area
}
