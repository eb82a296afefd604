//! Cards that float over the canvas, and the sections, rows and styles of text within a panel.

use egui::text_edit::TextEditOutput;
use egui::{Align2, Context, Label, Response, RichText, TextEdit, Ui, WidgetText};

use super::buttons::label_button;
use crate::view::theme;

/// The gap between a card and the edge of its area, and the padding inside a card, in points.
const CARD_MARGIN: f32 = 10.0;

/// The width in points of the widest row that a card can hold within `area`.
pub(in crate::app) fn max_card_width(area: egui::Rect) -> f32 {
    (area.width() - 4.0 * CARD_MARGIN - 2.0).max(60.0)
}

/// Shows a row of controls in a card that is anchored to one side or corner of `area`. The row
/// wraps if it would leave the area. Returns how much of the area's height the card takes.
pub(in crate::app) fn card(
    context: &Context,
    name: impl std::hash::Hash + std::fmt::Debug,
    area: egui::Rect,
    anchor: Align2,
    row: impl FnOnce(&mut Ui),
) -> f32 {
    show_card(context, egui::Area::new(egui::Id::unique(name)), area, anchor, row)
}

/// Shows text in a card, as [`card`] does. The pointer reaches the cells under it.
pub(in crate::app) fn caption(
    context: &Context,
    name: &str,
    area: egui::Rect,
    anchor: Align2,
    text: &str,
) {
    let floating = egui::Area::new(egui::Id::unique(name)).interactable(false).fade_in(false);
    show_card(context, floating, area, anchor, |ui| wrapped(ui, text.into(), max_card_width(area)));
}

fn show_card(
    context: &Context,
    floating: egui::Area,
    area: egui::Rect,
    anchor: Align2,
    row: impl FnOnce(&mut Ui),
) -> f32 {
    let floating = floating.pivot(anchor).fixed_pos(anchor.pos_in_rect(&area.shrink(CARD_MARGIN)));
    let shown = floating.show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_max_width(max_card_width(area));
            ui.horizontal_wrapped(row)
        })
    });
    shown.response.rect.height() + CARD_MARGIN / 2.0
}

/// A text field of one line that takes all the available width.
pub(in crate::app) fn wide_field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).desired_width(f32::INFINITY)
}

pub(in crate::app) fn is_enter_pressed(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(egui::Key::Enter))
}

pub(in crate::app) fn select_all(ui: &Ui, field: &mut TextEditOutput) {
    field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
    field.state.clone().store(ui.ctx(), field.response.id);
    field.response.request_focus();
}

/// Shows text that wraps only when it is wider than `width` points.
pub(in crate::app) fn wrapped(ui: &mut Ui, text: RichText, width: f32) {
    let wrap = Some(egui::TextWrapMode::Wrap);
    ui.label(WidgetText::from(text).into_galley(ui, wrap, width, egui::TextStyle::Body));
}

/// Shows one line of text, which ends in an ellipsis if it does not fit.
pub(in crate::app) fn truncated(ui: &mut Ui, text: impl Into<WidgetText>) -> Response {
    ui.add(Label::new(text).truncate())
}

/// Shows text that the user can select and copy.
pub(in crate::app) fn copyable(ui: &mut Ui, text: impl Into<WidgetText>) {
    ui.add(Label::new(text).selectable(true));
}

pub(in crate::app) fn progress_bar(ui: &mut Ui, fraction: f32, width: f32) {
    let bar = egui::ProgressBar::new(fraction).fill(theme::ACCENT);
    ui.add(bar.desired_width(width).desired_height(8.0));
}

/// Shows a section's heading, and returns its id so that it can label a field.
pub(in crate::app) fn section(ui: &mut Ui, title: &str) -> egui::Id {
    ui.add_space(8.0);
    let title = RichText::new(title.to_uppercase()).small().color(theme::ACCENT);
    ui.label(title.extra_letter_spacing(1.0)).id
}

/// Shows a row of full width that is clicked as a whole. Its `label` is for screen readers.
pub(in crate::app) fn clickable_row<R>(
    ui: &mut Ui,
    label: &str,
    is_selected: bool,
    contents: impl FnOnce(&mut Ui) -> R,
) -> Response {
    let builder = egui::UiBuilder::new().id_salt(label).sense(egui::Sense::click());
    let scope = ui.scope_builder(builder, |ui| {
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
    label_button(&scope.response, true, label);
    scope.response
}

pub(in crate::app) fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

pub(in crate::app) fn small_warning(text: impl Into<String>) -> RichText {
    small(text).color(theme::WARNING)
}
