//! The "why" lens: each cell's count and fate, and the reason for the one under the pointer.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use glam::DVec2;

use super::projection::Projection;
use crate::app::state::UiState;
use crate::editor::{CellChange, Lens};
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::view::theme;

/// The lens writes in cells of at least so many points.
const LENS_ZOOM: f32 = 14.0;
const BIRTH: Color32 = Color32::from_rgb(0x2f, 0xc0, 0x6a);
const DEATH: Color32 = Color32::from_rgb(0xe8, 0x45, 0x3c);

/// All that is in view, if the cells are large and few enough to be marked.
fn marked_cells(projection: &Projection, rule: &Rule) -> Option<Rect> {
    let visible = projection.camera.visible();
    (projection.cell_side() >= LENS_ZOOM && Lens::can_cover(rule, visible)).then_some(visible)
}

/// The cells whose fates are needed, with the pointer on this `pixel`.
pub(super) fn area(projection: &Projection, rule: &Rule, pixel: Option<DVec2>) -> Option<Rect> {
    let hovered = pixel.map(|pixel| projection.camera.cell_at(pixel));
    marked_cells(projection, rule).or(hovered.map(|cell| Rect::spanning(cell, cell)))
}

/// Leaves out the marks that would lie on the minimap.
pub(super) fn paint(
    painter: &Painter,
    projection: &Projection,
    lens: &Lens,
    pixel: Option<DVec2>,
    minimap: Option<egui::Rect>,
    state: &UiState,
) {
    let side = projection.cell_side();
    for cell in marked_cells(projection, &state.status.rule).into_iter().flat_map(Rect::cells) {
        let middle = projection.middle_of(cell);
        if let Some(fate) =
            lens.fate(cell).filter(|_| minimap.is_none_or(|map| !map.expand(side).contains(middle)))
        {
            mark(painter, middle, fate, side, state);
        }
    }
    if let Some((reason, pixel)) =
        pixel.and_then(|pixel| lens.explain(projection.camera.cell_at(pixel))).zip(pixel)
    {
        // Below the nearest neighbours, which it is about.
        let middle = projection.middle_of(projection.camera.cell_at(pixel));
        let at = middle + egui::vec2(0.0, (1.5 * side + 4.0).max(24.0));
        let tip = egui::Area::new(egui::Id::unique("why"))
            .order(egui::Order::Tooltip)
            .interactable(false)
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(at);
        tip.show(painter.ctx(), |ui| {
            theme::card().show(ui, |ui| ui.add(egui::Label::new(reason).extend()))
        });
    }
}

/// The count, in a ring for a birth; a death is struck through, so colour is not the only sign.
///
/// A table has no counts. There a cell that changes shows its next state, in a disc of that colour.
fn mark(painter: &Painter, middle: Pos2, fate: CellChange, side: f32, state: &UiState) {
    let rule = &state.status.rule;
    let look = state.look;
    let write = |number: i64, colour| {
        let size = side * if number < 100 { 0.5 } else { 0.3 };
        painter.text(
            middle,
            Align2::CENTER_CENTER,
            number,
            FontId::proportional(size.round()),
            colour,
        );
    };
    let ink_on = |cell: u8| theme::ink_on(look.colour_of(rule, cell));
    if rule.table().is_some() {
        if fate.next != fate.state {
            let fill = theme::colour(look.colour_of(rule, fate.next));
            painter.circle(middle, side * 0.38, fill, Stroke::new(1.0, ink_on(fate.state)));
            write(fate.next.into(), ink_on(fate.next));
        }
        return;
    }
    let is_alive = |cell: u8| if rule.marks().is_some() { cell % 2 == 1 } else { cell == 1 };
    let stroke = |colour| Stroke::new((side / 14.0).max(1.5), colour);
    match (is_alive(fate.state), is_alive(fate.next)) {
        (false, true) => _ = painter.circle_stroke(middle, side * 0.4, stroke(BIRTH)),
        (true, false) => {
            _ = painter.line_segment(
                [-1.0, 1.0].map(|way| middle + egui::vec2(way, -way) * side * 0.38),
                stroke(DEATH),
            )
        }
        _ => {}
    }
    if fate.neighbours > 0 || is_alive(fate.state) {
        write(
            fate.neighbours,
            ink_on(fate.state).gamma_multiply(if fate.state == 0 { 0.7 } else { 1.0 }),
        );
    }
}
