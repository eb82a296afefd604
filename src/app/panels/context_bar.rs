//! The controls that float over the grid and come and go with what one is doing.

use egui::{Align2, Context, Ui};

use super::state_picker;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{buttons, card};
use crate::editor::{Ghost, PasteMode, Pen, SettingCommand};
use crate::geometry::{Point, Rect};
use crate::numbers::readable;

const TURNS: [Action; 5] =
    [Action::RotateLeft, Action::RotateRight, Action::FlipX, Action::FlipY, Action::StepSelection];
const EDITS: [Action; 6] =
    [Action::Cut, Action::Copy, Action::Keep, Action::Invert, Action::Delete, Action::Randomise];

/// The controls of the ghost, or else of the selection, or else of the tool.
pub(in crate::app) struct ContextBar {
    /// The canvas.
    pub area: egui::Rect,
    pub brush: i64,
    pub pencil_state: u8,
    /// Where it is, or is being dragged to.
    pub selection: Option<Rect>,
    /// The cell that a ghost hangs from.
    pub aim: Point,
    pub is_dragging: bool,
    pub is_busy: bool,
}

/// Such as "36×9 at -18, -4".
fn size_and_corner(rect: Rect) -> String {
    format!(
        "{}×{} at {}, {}",
        readable(rect.width as u64),
        readable(rect.height as u64),
        rect.x,
        rect.y
    )
}

impl ContextBar {
    pub fn show(&self, context: &Context, state: &UiState) -> Vec<Intent> {
        let mut intents = Vec::new();
        // Figures come last in a card that is held by its left end, so that no button moves with them.
        let show = |name, row: &mut dyn FnMut(&mut Ui)| {
            _ = card(context, name, self.area, Align2::LEFT_TOP, row)
        };
        if let Some(ghost) = &state.status.ghost {
            show("ghost", &mut |ui| intents = self.ghost(ui, state, ghost));
        } else if let Some(selection) = self.selection {
            show("selection", &mut |ui| intents = self.selection(ui, state, selection));
        } else if state.is_on(Action::Label) {
            show("label", &mut |ui| {
                _ = ui.label("Click a cell to label it, or a label to change it")
            });
        } else if [Action::Pencil, Action::Eraser, Action::Pick]
            .into_iter()
            .any(|tool| state.is_on(tool))
        {
            show("brush", &mut |ui| intents = self.brush(ui, state));
        }
        intents
    }

    fn ghost(&self, ui: &mut Ui, state: &UiState, ghost: &Ghost) -> Vec<Intent> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut intents = buttons(ui, state, &TURNS);
        ui.separator();
        let effects = [
            "Adds its cells",
            "Adds its cells, which die with any that they land on",
            "Replaces its whole rectangle",
        ];
        for (mode, effect) in PasteMode::ALL.into_iter().zip(effects) {
            let choice = ui
                .selectable_label(state.status.paste_mode == mode, format!("{mode:?}"))
                .on_hover_text(effect);
            intents.extend(choice.clicked().then(|| SettingCommand::PasteMode(mode).into()));
        }
        ui.separator();
        intents.extend(buttons(ui, state, &[Action::Cancel]));
        let phase =
            if ghost.phase > 0 { format!(", phase +{}", ghost.phase) } else { String::new() };
        ui.add(
            egui::Label::new(format!("  {}{phase}  ", size_and_corner(ghost.around(self.aim))))
                .extend(),
        );
        ui.weak("A click or Enter places; arrows nudge");
        intents
    }

    fn selection(&self, ui: &mut Ui, state: &UiState, selection: Rect) -> Vec<Intent> {
        let mut intents = Vec::new();
        // While it is dragged, there is less to hide the cells.
        if !self.is_dragging {
            ui.spacing_mut().item_spacing.x = 2.0;
            for group in [&EDITS[..], &TURNS] {
                intents.extend(buttons(ui, state, group));
                ui.separator();
            }
            intents.extend(buttons(ui, state, &[Action::Cancel]));
            ui.add_space(6.0);
        }
        let count = state.status.selected;
        let population = count.map_or("…".into(), |count| readable(count.population));
        let text =
            egui::RichText::new(format!("{}, population {population}", size_and_corner(selection)));
        let is_stale = count.map(|count| count.rect) != state.status.selection;
        ui.label(if is_stale { text.weak() } else { text });
        intents
    }

    fn brush(&self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let label = ui.weak("Brush");
        let mut size = self.brush;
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
