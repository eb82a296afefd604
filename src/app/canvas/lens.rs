//! The "why" lens. It marks each cell with its neighbour count and what it will do next, and
//! explains the cell under the pointer.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};

use super::projection::Projection;
use crate::app::state::UiState;
use crate::editor::{CellChange, Lens};
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::view::theme;

/// The side of the smallest cells that the lens marks, in points.
const MIN_SIDE: f32 = 14.0;
const BIRTH: Color32 = Color32::from_rgb(0x2f, 0xc0, 0x6a);
const DEATH: Color32 = Color32::from_rgb(0xe8, 0x45, 0x3c);

/// The visible cells, if they are large enough and few enough to be marked.
fn marked_cells(projection: &Projection, rule: &Rule) -> Option<Rect> {
    let visible = projection.camera.visible();
    (projection.cell_side() >= MIN_SIDE && Lens::can_cover(rule, visible)).then_some(visible)
}

/// The cells whose next states the lens needs: all that are marked, or else the `hovered` one.
pub(super) fn area(projection: &Projection, rule: &Rule, hovered: Option<Point>) -> Option<Rect> {
    marked_cells(projection, rule).or(hovered.map(Rect::of_cell))
}

/// Marks the cells, except those under the `minimap`, and explains the `hovered` cell.
pub(super) fn paint(
    painter: &Painter,
    projection: &Projection,
    lens: &Lens,
    hovered: Option<Point>,
    minimap: Option<egui::Rect>,
    state: &UiState,
) {
    let side = projection.cell_side();
    for cell in marked_cells(projection, &state.status.rule).into_iter().flat_map(Rect::cells) {
        let middle = projection.middle_of(cell);
        let is_covered = minimap.is_some_and(|map| map.expand(side).contains(middle));
        if let Some(change) = lens.cell_change(cell).filter(|_| !is_covered) {
            mark(painter, middle, change, side, state);
        }
    }
    let Some(cell) = hovered else { return };
    if let Some(reason) = lens.explain(cell) {
        // The explanation is about the cell's neighbours, so it goes below them.
        let at = projection.middle_of(cell) + egui::vec2(0.0, (1.5 * side + 4.0).max(24.0));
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

/// Writes a cell's neighbour count. A birth is ringed and a death is struck through, so colour is
/// not the only sign.
///
/// A rule table has no counts, so a changing cell shows its next state in a disc of that colour.
fn mark(painter: &Painter, middle: Pos2, change: CellChange, side: f32, state: &UiState) {
    let rule = &state.status.rule;
    let look = state.look;
    let write = |number: i64, colour| {
        let size = side * if number < 100 { 0.5 } else { 0.3 };
        let font = FontId::proportional(size.round());
        painter.text(middle, Align2::CENTER_CENTER, number, font, colour);
    };
    let ink_on = |cell: u8| theme::text_colour_on(look.colour_of(rule, cell));
    if rule.table().is_some() {
        if change.next != change.state {
            let fill = theme::colour(look.colour_of(rule, change.next));
            painter.circle(middle, side * 0.38, fill, Stroke::new(1.0, ink_on(change.state)));
            write(change.next.into(), ink_on(change.next));
        }
        return;
    }
    let is_alive = |cell: u8| if rule.marks().is_some() { cell % 2 == 1 } else { cell == 1 };
    let stroke = |colour| Stroke::new((side / 14.0).max(1.5), colour);
    match (is_alive(change.state), is_alive(change.next)) {
        (false, true) => _ = painter.circle_stroke(middle, side * 0.4, stroke(BIRTH)),
        (true, false) => {
            let ends = [-1.0, 1.0].map(|sign| middle + egui::vec2(sign, -sign) * side * 0.38);
            painter.line_segment(ends, stroke(DEATH));
        }
        _ => {}
    }
    if change.neighbours > 0 || is_alive(change.state) {
        let opacity = if change.state == 0 { 0.7 } else { 1.0 };
        write(change.neighbours, ink_on(change.state).gamma_multiply(opacity));
    }
}
