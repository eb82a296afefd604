//! The buttons of actions. Each returns its action when it is clicked.

use egui::{Button, Response, Ui, vec2};

use super::icons;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::view::theme::{ACCENT, PANEL};

pub(in crate::app) const BUTTON: egui::Vec2 = vec2(30.0, 28.0);
const ICON: f32 = 16.0;

/// Shows its icon, or else its label.
fn button(ui: &mut Ui, state: &UiState, action: Action) -> Option<Intent> {
    let status = state.status;
    let is_enabled = match action {
        Action::Undo => status.undo.is_some(),
        Action::Redo => status.redo.is_some(),
        _ => true,
    };
    let label = action.description().label;
    let is_on = state.is_on(action);
    let button =
        Button::selectable(is_on, if icons::exists(action) { "" } else { label }).min_size(BUTTON);
    let response = ui.add_enabled(is_enabled, button);
    let colour = if is_on {
        ACCENT
    } else {
        ui.visuals().text_color().gamma_multiply(if is_enabled { 0.9 } else { 0.3 })
    };
    icons::paint(
        ui.painter(),
        action,
        is_on,
        egui::Rect::from_center_size(response.rect.center(), vec2(ICON, ICON)),
        colour,
    );
    attach(response, state, action, label)
}

pub(in crate::app) fn buttons(ui: &mut Ui, state: &UiState, actions: &[Action]) -> Vec<Intent> {
    actions.iter().filter_map(|&action| button(ui, state, action)).collect()
}

/// A framed button with words for an action.
pub(in crate::app) fn worded_button(
    ui: &mut Ui,
    state: &UiState,
    action: Action,
    words: &str,
) -> Option<Intent> {
    attach(ui.add(Button::new(words).selected(state.is_on(action))), state, action, words)
}

pub(in crate::app) fn run_button(ui: &mut Ui, state: &UiState) -> Option<Intent> {
    let is_running = state.status.is_running;
    let label = if is_running { "Pause" } else { "Run" };
    let response = ui.add(Button::new("").fill(ACCENT).min_size(vec2(80.0, BUTTON.y)));
    let icon = egui::Rect::from_center_size(
        response.rect.left_center() + vec2(18.0, 0.0),
        vec2(13.0, 13.0),
    );
    icons::paint(ui.painter(), Action::RunOrPause, is_running, icon, PANEL);
    let font = egui::TextStyle::Button.resolve(ui.style());
    // Twice, since the font has no bold.
    for nudge in [0.0, 0.4] {
        ui.painter().text(
            icon.right_center() + vec2(7.0 + nudge, 0.0),
            egui::Align2::LEFT_CENTER,
            label,
            font.clone(),
            PANEL,
        );
    }
    attach(response, state, Action::RunOrPause, label)
}

/// Gives a widget an action's name, tooltip and effect.
fn attach(response: Response, state: &UiState, action: Action, label: &str) -> Option<Intent> {
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), label));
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
