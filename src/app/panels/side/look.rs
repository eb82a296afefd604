//! The page for colour modes, the view, palettes and the size of the text.

use clap::ValueEnum;
use egui::{Sense, Ui, vec2};

use crate::app::action::Action;
use crate::app::appearance::Restyle;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{clickable_row, label_button, section, small, text_button};
use crate::view::{GridLines, IconUse, Mode, PALETTES, Palette, theme};

pub(super) fn show(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let mut intents = Vec::new();
    section(ui, "Colour mode");
    ui.horizontal_wrapped(|ui| {
        for mode in Mode::ALL {
            if ui.selectable_label(state.look.mode == mode, format!("{mode:?}")).clicked() {
                intents.push(Restyle::Mode(mode).into());
            }
        }
    });
    let help = state.look.mode.to_possible_value().and_then(|value| value.get_help().cloned());
    ui.label(small(help.unwrap_or_default().to_string()));

    intents.extend(view(ui, state));

    section(ui, "Palettes");
    let rule = &state.status.rule;
    let mut is_on = !state.look.overrides_rule_colours;
    if rule.legend().is_some_and(|legend| !legend.colours.is_empty()) {
        let checkbox =
            ui.checkbox(&mut is_on, "The rule's own colours").on_hover_text("In plain mode");
        intents.extend(checkbox.changed().then_some(Restyle::RuleColours(is_on).into()));
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let own = state.settings.own_colours.map(|own| ("your own", own));
        for (name, palette) in PALETTES.into_iter().chain(own) {
            let is_in_use = state.look.palette_for(rule) == palette;
            let contents = |ui: &mut Ui| swatches(ui, name, palette);
            if clickable_row(ui, &format!("Use {name}"), is_in_use, contents).clicked() {
                intents.push(Restyle::Palette(palette).into());
            }
        }
    });
    intents.extend(own_colours(ui, state).map(|own| Restyle::OwnColours(own).into()));

    section(ui, "Text size");
    ui.horizontal_wrapped(|ui| {
        for size in [0.75, 1.0, 1.25, 1.5, 2.0] {
            let choice =
                ui.selectable_label(state.settings.text_size == size, format!("{}%", size * 100.0));
            intents.extend(choice.clicked().then_some(Restyle::TextSize(size).into()));
        }
    });
    intents
}

fn view(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let mut intents = Vec::new();
    section(ui, "View");
    ui.horizontal_wrapped(|ui| {
        for action in [
            Action::Ride,
            Action::Repeat,
            Action::ShowLabels,
            Action::FullScreen,
            Action::Screenshot,
        ] {
            intents.extend(text_button(ui, state, action, action.description().label));
        }
    });
    ui.horizontal(|ui| {
        ui.weak("Grid lines");
        for lines in GridLines::ALL {
            let choice = ui.selectable_label(state.look.grid_lines == lines, format!("{lines:?}"));
            intents.extend(choice.clicked().then_some(Restyle::GridLines(lines).into()));
        }
    });
    ui.horizontal(|ui| {
        ui.weak("Icons");
        for icons in IconUse::ALL {
            let choice = ui.selectable_label(state.look.icons == icons, format!("{icons:?}"));
            label_button(&choice, true, &format!("Icons: {icons:?}"));
            intents.extend(choice.clicked().then_some(Restyle::Icons(icons).into()));
        }
    });
    let mut glides = state.settings.gliding;
    let checkbox = ui.checkbox(&mut glides, "The view glides");
    let checkbox = checkbox
        .on_hover_text("The wheel, the keys and Fit move the view smoothly instead of at once");
    intents.extend(checkbox.changed().then_some(Restyle::Gliding(glides).into()));
    let mut follows = !state.look.has_fixed_levels;
    let checkbox = ui.checkbox(&mut follows, "Levels follow the view");
    let checkbox = checkbox.on_hover_text("Zoomed out, the palette spans the densities that are in view. Otherwise each has a fixed colour");
    intents.extend(checkbox.changed().then_some(Restyle::FixedLevels(!follows).into()));
    intents
}

/// Shows the pickers for the user's own palette. Returns the palette if it has changed.
fn own_colours(ui: &mut Ui, state: &UiState) -> Option<Palette> {
    section(ui, "Your own colours");
    let mut own = state.settings.own_colours.unwrap_or(state.look.palette);
    let before = own;
    ui.horizontal(|ui| {
        for (name, colour) in ["Dead", "Sparse", "Crowded", "Alive"].into_iter().zip(&mut own.0) {
            ui.vertical(|ui| {
                let button = ui.color_edit_button_srgb(&mut colour.0);
                button.labelled_by(ui.label(small(name)).id);
            });
        }
    });
    (own != before).then_some(own)
}

fn swatches(ui: &mut Ui, name: &str, palette: Palette) {
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for colour in palette.0 {
            let (swatch, _) = ui.allocate_exact_size(vec2(22.0, 16.0), Sense::hover());
            ui.painter().rect_filled(swatch, 0.0, theme::colour(colour));
        }
        ui.add_space(10.0);
        ui.label(name);
    });
}
