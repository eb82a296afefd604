//! The card at the top left of the canvas, whose controls depend on what the user is doing.

use egui::containers::menu::MenuButton;
use egui::{Align2, Button, Context, RichText, Ui};

use super::state_picker;
use crate::app::action::Action;
use crate::app::canvas::Canvas;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{BUTTON_SIZE, bind_action, buttons, card, menu_items};
use crate::editor::{FillCommand, Ghost, PasteMode, Pen, Selection, SettingCommand};
use crate::geometry::{Point, Rect};
use crate::numbers::readable;

const TRANSFORMS: [Action; 6] = [
    Action::RotateLeft,
    Action::RotateRight,
    Action::FlipX,
    Action::FlipY,
    Action::Rewind,
    Action::StepSelection,
];
const EDITS: [Action; 6] =
    [Action::Cut, Action::Copy, Action::Keep, Action::Invert, Action::Delete, Action::Randomise];

/// The groups of the selection's menu.
const MORE: [&[Action]; 4] = [
    &[Action::Shrink, Action::Position],
    &[Action::ClearOutside, Action::StepOutside],
    &[Action::Mark, Action::Unmark],
    &[Action::Tile, Action::TileWithClipboard, Action::Fill],
];

/// Describes a rectangle as in "36×9 at -18, -4".
pub(super) fn size_and_corner(rect: Rect) -> String {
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
    } else if let Some(selection) = canvas.selection(state.status) {
        show("selection", &mut |ui| {
            intents = for_selection(ui, state, &selection, canvas.is_dragging())
        });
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
    let phase = if ghost.phase != 0 { format!(", phase {:+}", ghost.phase) } else { String::new() };
    let place = size_and_corner(ghost.rect_at(anchor));
    intents.extend(position_button(ui, state, format!("{place}{phase}").into()));
    ui.weak("A click or Enter places; arrows nudge");
    intents
}

/// Shows a position and a size, which can be clicked to type others.
fn position_button(ui: &mut Ui, state: &UiState, text: RichText) -> Option<Intent> {
    let button = Button::selectable(false, text.clone()).wrap_mode(egui::TextWrapMode::Extend);
    bind_action(ui.add(button), state, Action::Position, text.text())
}

fn more_menu(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let mut intents = Vec::new();
    for (index, group) in MORE.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        intents.extend(menu_items(ui, state, group));
    }
    if state.status.rule.states() > 2 {
        ui.menu_button("Fill with", |ui| {
            intents.extend(
                state_picker::list(ui, state, None).map(|cell| FillCommand::FillWith(cell).into()),
            );
        });
    }
    intents
}

fn for_selection(
    ui: &mut Ui,
    state: &UiState,
    selection: &Selection,
    is_dragging: bool,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    // The buttons are left out during a drag, so that the card hides fewer cells.
    if !is_dragging {
        ui.spacing_mut().item_spacing.x = 2.0;
        for group in [&EDITS[..], &TRANSFORMS] {
            intents.extend(buttons(ui, state, group));
            ui.separator();
        }
        let menu = Button::selectable(false, "More").min_size(BUTTON_SIZE);
        MenuButton::from_button(menu).ui(ui, |ui| intents.extend(more_menu(ui, state)));
        intents.extend(buttons(ui, state, &[Action::Cancel]));
    }
    let count = state.status.selection_count.as_ref();
    let population = count.map_or("…".into(), |count| readable(count.population));
    let text =
        RichText::new(format!("{}, population {population}", size_and_corner(selection.bounds())));
    let is_stale = count.map(|count| &count.selection) != state.status.selection.as_ref();
    intents.extend(position_button(ui, state, if is_stale { text.weak() } else { text }));
    intents
}

fn for_brush(ui: &mut Ui, state: &UiState, canvas: &Canvas, is_busy: bool) -> Vec<Intent> {
    let label = ui.weak("Brush");
    let mut size = canvas.brush_size();
    let field = egui::DragValue::new(&mut size).range(1..=Pen::MAX_SIZE).speed(0.1);
    ui.add(field).labelled_by(label.id);
    let mut intents = buttons(ui, state, &[Action::Bucket]);
    intents.extend(state_picker::show(ui, state, canvas.pencil_state()));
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
