//! Labels over the cells.

use egui::{Align2, Color32, FontId, Pos2};

use super::{Camera, Position};
use crate::pattern::Label;

/// In points, at the zoom that a label was made for. It grows and shrinks with the cells, within limits.
const SIZE: f64 = 16.0;
const SIZES: [f64; 2] = [12.0, 26.0];
/// No more are laid out for one picture.
const MOST: usize = 500;

/// Paints the labels that the camera sees, whose picture starts at `corner`. One that would cover
/// an earlier one is left out. Returns each that it painted, with the place that it takes.
pub(crate) fn paint_labels<'a>(
    painter: &egui::Painter,
    corner: Pos2,
    camera: &Camera,
    labels: &'a [Label],
) -> Vec<(&'a Label, egui::Rect)> {
    let scale = f64::from(painter.pixels_per_point());
    let near = painter.clip_rect().expand(400.0);
    let placed = labels.iter().map(|label| {
        let points = (camera.pixel_of(Position::middle_of_cell(label.cell)) / scale).as_vec2();
        (label, corner + egui::vec2(points.x, points.y))
    });
    let mut painted: Vec<(&Label, egui::Rect)> = Vec::new();
    for (label, middle) in placed.filter(|&(_, middle)| near.contains(middle)).take(MOST) {
        let size = (SIZE * camera.zoom() / scale / label.zoom).clamp(SIZES[0], SIZES[1]).round();
        let text = painter.layout_no_wrap(
            label.text.clone(),
            FontId::proportional(size as f32),
            Color32::WHITE,
        );
        let rect = Align2::CENTER_CENTER.anchor_size(middle, text.size());
        let plate = rect.expand2(egui::vec2(5.0, 2.0));
        if painted.iter().all(|(_, taken)| !taken.intersects(rect)) {
            painter.rect_filled(plate, 4.0, Color32::from_black_alpha(190));
            painter.galley(rect.min, text, Color32::WHITE);
            painted.push((label, plate));
        }
    }
    painted
}
