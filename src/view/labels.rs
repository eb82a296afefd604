//! Paints a pattern's text labels over its cells.

use egui::{Align2, Color32, FontId, Pos2};

use super::{Camera, Position};
use crate::pattern::Label;

/// A label's font size, in points, at the zoom that the label was made for. It scales with zoom.
const FONT_SIZE: f64 = 16.0;
const MIN_FONT_SIZE: f64 = 12.0;
const MAX_FONT_SIZE: f64 = 26.0;
/// The most labels that are laid out at once.
const MAX_LABELS: usize = 500;

/// Paints the labels in view, in a viewport whose top left is at `corner`. A label that would cover
/// an earlier one is left out. Returns the painted labels, each with its background's rectangle.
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
    for (label, middle) in placed.filter(|&(_, middle)| near.contains(middle)).take(MAX_LABELS) {
        let size = FONT_SIZE * camera.zoom() / scale / label.zoom;
        let font = FontId::proportional(size.clamp(MIN_FONT_SIZE, MAX_FONT_SIZE).round() as f32);
        let text = painter.layout_no_wrap(label.text.clone(), font, Color32::WHITE);
        let rect = Align2::CENTER_CENTER.anchor_size(middle, text.size());
        let background = rect.expand2(egui::vec2(5.0, 2.0));
        if painted.iter().all(|(_, taken)| !taken.intersects(rect)) {
            painter.rect_filled(background, 4.0, Color32::from_black_alpha(190));
            painter.galley(rect.min, text, Color32::WHITE);
            painted.push((label, background));
        }
    }
    painted
}
