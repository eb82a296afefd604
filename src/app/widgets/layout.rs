//! Cards, sections, rows and text.

use egui::{Align2, Context, RichText, Ui};

use super::theme;

/// One row of controls in a card, held by its `pivot` at `at`. Returns its height.
pub(in crate::app) fn card(
    context: &Context,
    name: impl std::hash::Hash + std::fmt::Debug,
    pivot: Align2,
    at: egui::Pos2,
    row: impl FnOnce(&mut Ui),
) -> f32 {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(at);
    area.show(context, |ui| theme::card().show(ui, |ui| ui.horizontal(row))).response.rect.height()
}

/// Text that wraps only when it is wider than `width`.
pub(in crate::app) fn wrapped(ui: &mut Ui, text: RichText, width: f32) {
    let galley = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        width,
        egui::TextStyle::Body,
    );
    ui.label(galley);
}

pub(in crate::app) fn section(ui: &mut Ui, title: &str) -> egui::Id {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase()).small().color(theme::ACCENT).extra_letter_spacing(1.0),
    )
    .id
}

/// A row as wide as the page that can be clicked as a whole.
pub(in crate::app) fn row(
    ui: &mut Ui,
    label: &str,
    is_selected: bool,
    contents: impl FnOnce(&mut Ui),
) -> egui::Response {
    let scope =
        ui.scope_builder(egui::UiBuilder::new().id_salt(label).sense(egui::Sense::click()), |ui| {
            let fill = match (is_selected, ui.response().hovered() || ui.response().has_focus()) {
                (true, _) => ui.visuals().selection.bg_fill,
                (false, true) => ui.visuals().widgets.inactive.bg_fill,
                (false, false) => egui::Color32::TRANSPARENT,
            };
            egui::Frame::new().fill(fill).corner_radius(5).inner_margin(5).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 1.0;
                contents(ui);
            });
        });
    if scope.response.gained_focus() {
        scope.response.scroll_to_me(None);
    }
    scope.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    scope.response
}

pub(in crate::app) fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}
