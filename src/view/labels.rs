//! Paints a pattern's text labels over its cells, much as LifeViewer does.

use egui::epaint::TextShape;
use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Pos2, Vec2, emath::Rot2};
use glam::DVec2;

use super::{Camera, Colour, Position, theme};
use crate::pattern::{Label, LabelAlignment, LabelStyle};

/// The font size of a label with no style, in points, at the zoom that the label was made for.
const PLAIN_SIZE: f64 = 16.0;
/// The sizes between which such a label scales with the zoom.
const PLAIN_SIZES: [f64; 2] = [12.0, 26.0];
/// The sizes between which a label with a style scales. Smaller text could not be read, and larger
/// text would bury the cells.
const STYLED_SIZES: [f64; 2] = [9.0, 44.0];
/// Unless a label has a zoom range, it shows within this factor of its own zoom.
const DEFAULT_ZOOM_FACTOR: f64 = 4.0;
/// A label is never more opaque than this, so that the cells show through it.
const MAX_OPACITY: f64 = 0.9;
/// The most labels that are laid out at once.
const MAX_LABELS: usize = 500;

/// What the labels are painted over.
pub(crate) struct LabelScene<'a> {
    /// The top left of the camera's viewport.
    pub corner: Pos2,
    pub camera: &'a Camera,
    pub generation: u64,
    pub background: Colour,
}

/// Is 1 in the middle of a range, and falls to 0 over the last quarter at its end. `place` is 1 there.
fn fade_near_end(place: f64) -> f64 {
    (4.0 * (1.0 - place)).clamp(0.0, 1.0)
}

/// How strongly a label with a style shows at `zoom` points a cell, from 0 to 1.
fn opacity(label: &Label, style: &LabelStyle, zoom: f64, scene: &LabelScene) -> f64 {
    let [min, max] = style
        .zoom_range
        .unwrap_or([label.zoom / DEFAULT_ZOOM_FACTOR, label.zoom * DEFAULT_ZOOM_FACTOR]);
    let place = (zoom / min).ln() / (max / min).ln().max(f64::EPSILON);
    let by_zoom = fade_near_end(place).min(fade_near_end(1.0 - place));
    let distance = (position(label, scene.generation) - scene.camera.centre()).length();
    let by_distance =
        style.view_distance.map_or(1.0, |limit| fade_near_end(distance / limit.max(0.5)));
    let by_time = style.generations.map_or(1.0, |[first, last, fade]| {
        let from_end = scene.generation.checked_sub(first).min(last.checked_sub(scene.generation));
        from_end
            .map_or(0.0, |generations| ((generations as f64 + 1.0) / fade.max(1) as f64).min(1.0))
    });
    style.opacity * by_zoom * by_distance * by_time
}

/// The middle of a label at `generation`.
fn position(label: &Label, generation: u64) -> Position {
    let movement = label.style.map_or(DVec2::ZERO, |style| {
        let first = style.generations.map_or(0, |[first, ..]| first);
        style.velocity * generation.saturating_sub(first) as f64
    });
    Position::middle_of_cell(label.cell) + movement
}

fn font_size(label: &Label, zoom: f64) -> f32 {
    let (size, [min, max]) =
        label.style.map_or((PLAIN_SIZE, PLAIN_SIZES), |style| (style.size, STYLED_SIZES));
    let is_fixed = label.style.is_some_and(|style| style.is_size_fixed);
    (if is_fixed { size } else { size * zoom / label.zoom }).clamp(min, max).round() as f32
}

/// The label's own colour, made darker or lighter if it would not show against the `background`.
fn ink(label: &Label, background: Colour) -> Color32 {
    let contrasting = theme::text_colour_on(background);
    let Some(own) = label.style.and_then(|style| style.colour) else { return contrasting };
    let own = theme::colour(Colour(own));
    let is_faint = (own.intensity() - theme::colour(background).intensity()).abs() < 0.25;
    if is_faint { own.lerp_to_gamma(contrasting, 0.4) } else { own }
}

/// Paints the labels that show in this scene. A label with no style is left out if it would cover
/// an earlier one. Returns the painted labels, each with its rectangle before any rotation.
pub(crate) fn paint_labels<'a>(
    painter: &egui::Painter,
    scene: &LabelScene,
    labels: &'a [Label],
) -> Vec<(&'a Label, egui::Rect)> {
    let scale = f64::from(painter.pixels_per_point());
    let zoom = scene.camera.zoom() / scale;
    let near = painter.clip_rect().expand(600.0);
    let placed = labels.iter().filter(|label| !label.text.trim().is_empty()).filter_map(|label| {
        let points = (scene.camera.pixel_of(position(label, scene.generation)) / scale).as_vec2();
        let middle = scene.corner + egui::vec2(points.x, points.y);
        let opacity = label.style.map_or(1.0, |style| opacity(label, &style, zoom, scene));
        (near.contains(middle) && opacity > 0.0).then_some((
            label,
            middle,
            opacity.min(MAX_OPACITY) as f32,
        ))
    });
    let mut painted: Vec<(&Label, egui::Rect)> = Vec::new();
    for (label, middle, opacity) in placed.take(MAX_LABELS) {
        let style = label.style.unwrap_or_default();
        let font = FontId::proportional(font_size(label, zoom));
        let mut job =
            LayoutJob::simple(label.text.clone(), font, Color32::PLACEHOLDER, f32::INFINITY);
        job.halign = match style.alignment {
            LabelAlignment::Left => Align::LEFT,
            LabelAlignment::Centre => Align::Center,
            LabelAlignment::Right => Align::RIGHT,
        };
        let text = painter.layout_job(job);
        let to_top = Vec2::UP * text.size().y / 2.0;
        let rect = text.rect.translate(middle.to_vec2() + to_top);
        if label.style.is_none() && painted.iter().any(|(_, taken)| taken.intersects(rect)) {
            continue;
        }
        let angle = style.degrees.to_radians() as f32;
        let paint = |offset: Vec2, colour: Color32| {
            let top = middle + Rot2::from_angle(angle) * to_top + offset;
            painter.add(
                TextShape::new(top, text.clone(), colour.gamma_multiply(opacity)).with_angle(angle),
            );
        };
        // A thin rim in the background's colour keeps the letters apart from the cells.
        for offset in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            paint(offset, theme::colour(scene.background).gamma_multiply(0.7));
        }
        paint(Vec2::ZERO, ink(label, scene.background));
        painted.push((label, rect.expand(3.0)));
    }
    painted
}
