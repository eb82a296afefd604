//! Buttons. A button for an action returns that action as an intent when it is clicked.

use egui::{Align2, Button, Rect, Response, Role, Ui, Vec2, WidgetInfo, vec2};

use super::icons;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::view::theme::{ACCENT, PANEL};

/// The size of a button with an icon, in points.
pub(in crate::app) const BUTTON_SIZE: Vec2 = vec2(30.0, 28.0);
const ICON_SIZE: Vec2 = Vec2::splat(16.0);

/// Shows a button with the action's icon, or with its label if it has no icon.
fn button(ui: &mut Ui, state: &UiState, action: Action) -> Option<Intent> {
    let status = state.status;
    let is_enabled = match action {
        Action::Undo => status.undo.is_some(),
        Action::Redo => status.redo.is_some(),
        _ => true,
    };
    let label = action.description().label;
    let is_on = state.is_on(action);
    let text = if icons::exists(action) { "" } else { label };
    let button = Button::selectable(is_on, text).min_size(BUTTON_SIZE);
    let response = ui.add_enabled(is_enabled, button);
    let opacity = if is_enabled { 0.9 } else { 0.3 };
    let colour = if is_on { ACCENT } else { ui.visuals().text_color().gamma_multiply(opacity) };
    let icon = Rect::from_center_size(response.rect.center(), ICON_SIZE);
    icons::paint(ui.painter(), action, is_on, icon, colour);
    bind_action(response, state, action, label)
}

pub(in crate::app) fn buttons(ui: &mut Ui, state: &UiState, actions: &[Action]) -> Vec<Intent> {
    actions.iter().filter_map(|&action| button(ui, state, action)).collect()
}

/// Shows a framed button for an action, with `text` in place of an icon.
pub(in crate::app) fn text_button(
    ui: &mut Ui,
    state: &UiState,
    action: Action,
    text: &str,
) -> Option<Intent> {
    bind_action(ui.add(Button::new(text).selected(state.is_on(action))), state, action, text)
}

/// Shows the actions as the items of a menu, each with its first key.
pub(in crate::app) fn menu_items(ui: &mut Ui, state: &UiState, actions: &[Action]) -> Vec<Intent> {
    let item = |&action: &Action| {
        let label = action.description().label;
        let key = state.keymap.keys_of(action).into_iter().next().unwrap_or_default();
        bind_action(ui.add(Button::new(label).shortcut_text(key)), state, action, label)
    };
    actions.iter().filter_map(item).collect()
}

pub(in crate::app) fn run_button(ui: &mut Ui, state: &UiState) -> Option<Intent> {
    let is_running = state.is_running;
    let label = if is_running { "Pause" } else { "Run" };
    let response = ui.add(Button::new("").fill(ACCENT).min_size(vec2(80.0, BUTTON_SIZE.y)));
    let icon_centre = response.rect.left_center() + vec2(18.0, 0.0);
    let icon = Rect::from_center_size(icon_centre, Vec2::splat(13.0));
    icons::paint(ui.painter(), Action::RunOrPause, is_running, icon, PANEL);
    let font = egui::TextStyle::Button.resolve(ui.style());
    // The font has no bold face, so the label is drawn twice, slightly apart.
    for offset in [0.0, 0.4] {
        let position = icon.right_center() + vec2(7.0 + offset, 0.0);
        ui.painter().text(position, Align2::LEFT_CENTER, label, font.clone(), PANEL);
    }
    bind_action(response, state, Action::RunOrPause, label)
}

/// Shows a button that closes the dialog that it is in. Returns whether it was clicked.
pub(in crate::app) fn close_button(ui: &mut Ui, text: &str) -> bool {
    ui.button(text).clicked().then(|| ui.close()).is_some()
}

/// Presents a widget to screen readers, and to the tests, as a button with this label.
pub(in crate::app) fn label_button(response: &Response, is_enabled: bool, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, is_enabled, label));
}

/// Gives a widget its label and the action's tooltip. Returns the action if the widget was clicked.
pub(in crate::app) fn bind_action(
    response: Response,
    state: &UiState,
    action: Action,
    label: &str,
) -> Option<Intent> {
    label_button(&response, response.enabled(), label);
    let status = state.status;
    let about = match (action, status.undo, status.redo) {
        (Action::Undo, Some(what), _) | (Action::Redo, _, Some(what)) => {
            format!("{label} the {what}")
        }
        _ => action.description().about.to_owned(),
    };
    let tooltip = |ui: &mut Ui| {
        ui.label(about);
        ui.weak(state.keymap.keys_of(action).join("  or  "));
    };
    response.on_hover_ui(tooltip).clicked().then_some(action.into())
}
