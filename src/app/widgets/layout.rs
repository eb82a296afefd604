//! Cards, sections, rows and text.

use egui::{Align2, Context, RichText, Ui};

use crate::view::theme;

/// Between a card and the edge of its area, and inside a card, in points.
const CARD_MARGIN: f32 = 10.0;

/// The widest row that a card can hold within an `area`.
pub(in crate::app) fn card_room(area: egui::Rect) -> f32 {
    (area.width() - 4.0 * CARD_MARGIN - 2.0).max(60.0)
}

/// A row of controls in a card, at that `place` in an `area`. It wraps rather than leave the area.
/// Returns the height that it takes of that.
pub(in crate::app) fn card(
    context: &Context,
    name: impl std::hash::Hash + std::fmt::Debug,
    area: egui::Rect,
    place: Align2,
    row: impl FnOnce(&mut Ui),
) -> f32 {
    let floating = egui::Area::new(egui::Id::unique(name))
        .pivot(place)
        .fixed_pos(place.pos_in_rect(&area.shrink(CARD_MARGIN)));
    let shown = floating.show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_max_width(card_room(area));
            ui.horizontal_wrapped(row)
        })
    });
    shown.response.rect.height() + CARD_MARGIN / 2.0
}

/// Selects all of a text field, and gives it the focus.
pub(in crate::app) fn select_all(ui: &Ui, field: &mut egui::text_edit::TextEditOutput) {
    field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
    field.state.clone().store(ui.ctx(), field.response.id);
    field.response.request_focus();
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
