//! The card at the top left of the canvas, whose controls depend on what the user is doing.

use egui::{Align2, Context, Ui};

use super::state_picker;
use crate::app::action::Action;
use crate::app::canvas::Canvas;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{buttons, card};
use crate::editor::{Ghost, PasteMode, Pen, SettingCommand};
use crate::geometry::{Point, Rect};
use crate::numbers::readable;

const TRANSFORMS: [Action; 5] =
    [Action::RotateLeft, Action::RotateRight, Action::FlipX, Action::FlipY, Action::StepSelection];
const EDITS: [Action; 6] =
    [Action::Cut, Action::Copy, Action::Keep, Action::Invert, Action::Delete, Action::Randomise];

/// Describes a rectangle as in "36×9 at -18, -4".
fn size_and_corner(rect: Rect) -> String {
    let [width, height] = [rect.width as u64, rect.height as u64].map(readable);
    format!("{width}×{height} at {}, {}", rect.x, rect.y)
}

/// Shows the controls for the ghost if there is one, or else for the selection, or else for the
/// tool. `area` is the canvas's rectangle.
pub(in crate::app) fn context_bar(
    context: &Context,
    state: &UiState,
    area: egui::Rect,
    canvas: &Canvas,
    is_busy: bool,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    // The card is anchored at its left and its figures come last, so no button moves with them.
    let show =
        |name, row: &mut dyn FnMut(&mut Ui)| card(context, name, area, Align2::LEFT_TOP, row);
    if let Some(ghost) = &state.status.ghost {
        show("ghost", &mut |ui| intents = for_ghost(ui, state, ghost, canvas.ghost_anchor()));
    } else if let Some(rect) = canvas.selection(state.status) {
        show("selection", &mut |ui| intents = for_selection(ui, state, rect, canvas.is_dragging()));
    } else if state.is_on(Action::Label) {
        show("label", &mut |ui| _ = ui.label("Click a cell to label it, or a label to change it"));
    } else if state.has_brush() {
        show("brush", &mut |ui| intents = for_brush(ui, state, canvas, is_busy));
    }
    intents
}

fn for_ghost(ui: &mut Ui, state: &UiState, ghost: &Ghost, anchor: Point) -> Vec<Intent> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut intents = buttons(ui, state, &TRANSFORMS);
    ui.separator();
    let effects = [
        "Adds its cells",
        "Adds its cells, which die with any that they land on",
        "Replaces its whole rectangle",
    ];
    for (mode, effect) in PasteMode::ALL.into_iter().zip(effects) {
        let choice = ui.selectable_label(state.status.paste_mode == mode, format!("{mode:?}"));
        if choice.on_hover_text(effect).clicked() {
            intents.push(SettingCommand::PasteMode(mode).into());
        }
    }
    ui.separator();
    intents.extend(buttons(ui, state, &[Action::Cancel]));
    let phase = if ghost.phase > 0 { format!(", phase +{}", ghost.phase) } else { String::new() };
    let place = size_and_corner(ghost.rect_at(anchor));
    ui.add(egui::Label::new(format!("  {place}{phase}  ")).extend());
    ui.weak("A click or Enter places; arrows nudge");
    intents
}

fn for_selection(ui: &mut Ui, state: &UiState, selection: Rect, is_dragging: bool) -> Vec<Intent> {
    let mut intents = Vec::new();
    // The buttons are left out during a drag, so that the card hides fewer cells.
    if !is_dragging {
        ui.spacing_mut().item_spacing.x = 2.0;
        for group in [&EDITS[..], &TRANSFORMS] {
            intents.extend(buttons(ui, state, group));
            ui.separator();
        }
        intents.extend(buttons(ui, state, &[Action::Cancel]));
        ui.add_space(6.0);
    }
    let count = state.status.selection_count;
    let population = count.map_or("…".into(), |count| readable(count.population));
    let text =
        egui::RichText::new(format!("{}, population {population}", size_and_corner(selection)));
    let is_stale = count.map(|count| count.rect) != state.status.selection;
    ui.label(if is_stale { text.weak() } else { text });
    intents
}

fn for_brush(ui: &mut Ui, state: &UiState, canvas: &Canvas, is_busy: bool) -> Vec<Intent> {
    let label = ui.weak("Brush");
    let mut size = canvas.brush_size();
    let field = egui::DragValue::new(&mut size).range(1..=Pen::MAX_SIZE).speed(0.1);
    ui.add(field).labelled_by(label.id);
    let mut intents = state_picker::show(ui, state, canvas.pencil_state());
    let rule = &state.status.rule;
    if state.status.extents.with_marks.population == 0 && !is_busy && rule.states() == 2 {
        ui.label("Click some cells, then press Run");
        if rule.name() != Some("Life") {
            ui.weak(format!("The rule is {}", rule.name().unwrap_or("not Life")));
        }
    }
    intents.extend((size != canvas.brush_size()).then_some(Intent::SetBrushSize(size)));
    intents
}
