//! The page for palettes, colour modes and the size of the text.

use clap::ValueEnum;
use egui::{Sense, Ui, vec2};

use super::{row, section, small};
use crate::app::action::Action;
use crate::app::shell::Shell;
use crate::app::theme;
use crate::view::{Mode, PALETTES, Palette};

impl Shell {
    pub(super) fn look_page(&mut self, ui: &mut Ui) {
        section(ui, "Colour mode");
        ui.horizontal_wrapped(|ui| {
            for mode in Mode::ALL {
                if ui.selectable_label(self.viewer.look.mode == mode, format!("{mode:?}")).clicked()
                {
                    self.set_mode(mode);
                }
            }
        });
        let about = self
            .viewer
            .look
            .mode
            .to_possible_value()
            .and_then(|value| Some(value.get_help()?.to_string()));
        ui.label(small(about.unwrap_or_default()));

        section(ui, "Palettes");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let own = self.settings.own_colours.map(|own| ("your own", own));
            for (name, palette) in PALETTES.into_iter().chain(own) {
                if row(ui, &format!("Use {name}"), self.viewer.look.palette == palette, |ui| {
                    swatches(ui, name, palette)
                })
                .clicked()
                {
                    self.set_palette(palette);
                }
            }
        });
        self.own_colours(ui);

        section(ui, "Text size");
        ui.horizontal_wrapped(|ui| {
            for size in [0.75, 1.0, 1.25, 1.5, 2.0] {
                ui.selectable_value(
                    &mut self.settings.text_size,
                    size,
                    format!("{}%", size * 100.0),
                );
            }
        });
        section(ui, "Picture");
        ui.horizontal_wrapped(|ui| {
            for action in [Action::FullScreen, Action::Screenshot] {
                self.worded_button(ui, action, action.description().label);
            }
        });
    }

    fn own_colours(&mut self, ui: &mut Ui) {
        section(ui, "Your own colours");
        let mut own = self.settings.own_colours.unwrap_or(self.viewer.look.palette);
        let before = own;
        ui.horizontal(|ui| {
            for (name, colour) in ["Dead", "Sparse", "Crowded", "Alive"].into_iter().zip(&mut own.0)
            {
                ui.vertical(|ui| {
                    let button = ui.color_edit_button_srgb(&mut colour.0);
                    button.labelled_by(ui.label(small(name)).id);
                });
            }
        });
        if own != before {
            self.settings.own_colours = Some(own);
            self.set_palette(own);
        }
    }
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
