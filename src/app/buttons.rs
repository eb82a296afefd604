//! The buttons of actions.

use egui::{Button, Response, Ui, vec2};

use super::action::Action;
use super::canvas::Tool;
use super::icons;
use super::panels::Tab;
use super::shell::Shell;
use super::theme::ACCENT;

pub(super) const BUTTON: egui::Vec2 = vec2(30.0, 28.0);
const ICON: f32 = 16.0;

impl Shell {
    /// An action's button: its icon, or else its label.
    pub(super) fn button(&mut self, ui: &mut Ui, action: Action) {
        let status = self.editor.status();
        let is_enabled = match action {
            Action::Undo => status.undo.is_some(),
            Action::Redo => status.redo.is_some(),
            _ => true,
        };
        let (label, is_on) = (action.description().label, self.is_on(action));
        let button = Button::selectable(is_on, if icons::exists(action) { "" } else { label })
            .min_size(BUTTON);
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
        self.attach(response, action, label);
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui, actions: &[Action]) {
        actions.iter().for_each(|&action| self.button(ui, action));
    }

    /// Gives a widget an action's name, tooltip and effect.
    pub(super) fn attach(&mut self, response: Response, action: Action, label: &str) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), label)
        });
        let status = self.editor.status();
        let about = match (action, status.undo, status.redo) {
            (Action::Undo, Some(what), _) | (Action::Redo, _, Some(what)) => {
                format!("{label} the {what}")
            }
            _ => action.description().about.to_owned(),
        };
        let tooltip = |ui: &mut Ui| {
            ui.label(about);
            ui.weak(self.keymap.keys_of(action).join("  or  "));
        };
        if response.on_hover_ui(tooltip).clicked() {
            self.actions.push(action);
        }
    }

    /// Whether an action's button shows as switched on.
    pub(super) fn is_on(&self, action: Action) -> bool {
        match action {
            Action::RunOrPause => self.editor.is_running(),
            Action::Pencil => self.canvas.tool == Tool::Pencil && !self.editor.is_running(),
            Action::Eraser => self.canvas.tool == Tool::Eraser && !self.editor.is_running(),
            Action::Select => self.canvas.tool == Tool::Select && !self.editor.is_running(),
            Action::Pan => self.canvas.tool == Tool::Pan || self.editor.is_running(),
            Action::Follow => self.follows,
            Action::Lens => self.shows_lens,
            _ => self.panels.tab.is_some() && self.panels.tab == Tab::of(action),
        }
    }
}
