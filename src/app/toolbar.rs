//! The toolbar along the top, and the rail of tools down the left.

use egui::{Align, Button, Layout, Ui, vec2};

use super::action::Action;
use super::buttons::BUTTON;
use super::icons;
use super::panels::Tab;
use super::shell::Shell;
use super::theme::{ACCENT, PANEL};

/// Below so many points the toolbar's panel buttons fold into a menu.
const NARROW: f32 = 765.0;

impl Shell {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        let is_narrow = ui.available_width() < NARROW;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.buttons(ui, &[Action::Open, Action::Save, Action::Undo, Action::Redo]);
            ui.separator();
            self.buttons(ui, &[Action::Reset, Action::StepBack]);
            self.run_button(ui);
            self.button(ui, Action::Step);
            ui.separator();
            self.button(ui, Action::Slower);
            ui.add_sized(vec2(56.0, BUTTON.y), egui::Label::new(self.editor.speed().to_string()))
                .on_hover_text("Generations a second");
            self.button(ui, Action::Faster);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let mut actions: Vec<Action> =
                    Tab::ALL.map(|(_, action)| action).into_iter().chain([Action::Help]).collect();
                if is_narrow {
                    ui.menu_button("More", |ui| self.buttons(ui, &actions));
                } else {
                    actions.reverse();
                    self.buttons(ui, &actions);
                }
            });
        });
    }

    fn run_button(&mut self, ui: &mut Ui) {
        let is_running = self.editor.is_running();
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
        self.attach(response, Action::RunOrPause, label);
    }

    pub(super) fn tool_rail(&mut self, ui: &mut Ui) {
        use Action::*;
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, group) in [
            &[Pencil, Eraser, Select, Pan][..],
            &[Clear, Randomise, Paste],
            &[Fit, Follow, GoTo, Palette, Mode, Lens],
        ]
        .into_iter()
        .enumerate()
        {
            if index > 0 {
                ui.separator();
            }
            self.buttons(ui, group);
        }
    }
}
