//! The toolbar along the top, and the rail of tools down the left.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Layout, Panel, Ui, vec2};

use crate::app::action::Action::{self, *};
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{BUTTON_SIZE, bind_action, buttons, run_button};
use crate::view::theme;

/// The width in points below which the buttons of the panels fold into a menu.
const NARROW: f32 = 797.0;
/// The width in points from which there is room for the longest speed and the doubling button.
const WIDE: f32 = 852.0;
const PANELS: [Action; 6] = [Library, Rule, Look, Analyse, Info, Help];
const TOOLS: [&[Action]; 4] = [
    &[Pencil, Eraser, Select, Pan, Label],
    &[Clear, Randomise, Paste],
    &[Fit, Follow, GoTo, Palette, Mode, Lens, Preview],
    &[Collide, Atlas, Search],
];

pub(in crate::app) fn toolbar(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let mut intents = Vec::new();
    Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| {
        let is_narrow = ui.available_width() < NARROW;
        let is_wide = ui.available_width() >= WIDE;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            intents.extend(buttons(ui, state, &[Open, Save, Export, Undo, Redo]));
            ui.separator();
            intents.extend(buttons(ui, state, &[Reset, StepBack]));
            intents.extend(run_button(ui, state));
            intents.extend(buttons(ui, state, &[Step]));
            ui.separator();
            intents.extend(buttons(ui, state, &[Slower]));
            let speed_size = vec2(if is_wide { 76.0 } else { 56.0 }, BUTTON_SIZE.y);
            let speed = egui::Button::selectable(
                state.status.step_size.get() > 1,
                state.status.speed.to_string(),
            );
            let speed = ui.scope(|ui| {
                ui.spacing_mut().button_padding.x = 0.0;
                ui.add_sized(speed_size, speed)
            });
            intents.extend(bind_action(speed.inner, state, Pace, Pace.description().label));
            let faster: &[_] = if is_wide { &[Faster, Doubling] } else { &[Faster] };
            intents.extend(buttons(ui, state, faster));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if is_narrow {
                    ui.menu_button("More", |ui| intents.extend(buttons(ui, state, &PANELS)));
                } else {
                    let from_the_right: Vec<Action> = PANELS.into_iter().rev().collect();
                    intents.extend(buttons(ui, state, &from_the_right));
                }
            });
        });
    });
    intents
}

pub(in crate::app) fn tool_rail(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let mut intents = Vec::new();
    Panel::left("tools").frame(theme::bar()).resizable(false).exact_size(42.0).show(ui, |ui| {
        let rail =
            egui::ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        rail.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, group) in TOOLS.into_iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                intents.extend(buttons(ui, state, group));
            }
        });
    });
    intents
}
