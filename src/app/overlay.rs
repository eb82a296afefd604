//! What is drawn over the cells: the selection, the ghost, the brush and the "why" lens.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, TextureHandle, Ui};
use glam::DVec2;

use super::canvas::{Gesture, Tool};
use super::shell::Shell;
use super::theme::{self, ACCENT};
use super::thumbnail::thumbnail;
use crate::editor::{Fate, Lens};
use crate::engine::Version;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;

/// The lens writes in cells of at least so many points.
const LENS_ZOOM: f64 = 14.0;
const BIRTH: Color32 = Color32::from_rgb(0x2f, 0xc0, 0x6a);
const DEATH: Color32 = Color32::from_rgb(0xe8, 0x45, 0x3c);

/// What is kept from frame to frame.
#[derive(Default)]
pub(super) struct Overlay {
    ghost: Option<(Arc<Cells>, TextureHandle)>,
    /// With the cells and the area that it was made for.
    lens: Option<((Version, u64, String), Rect, Lens)>,
}

impl Shell {
    pub(super) fn overlays(&mut self, ui: &Ui, area: egui::Rect) {
        let painter = &ui.painter_at(area);
        let hovered = self.canvas.pointer.map(|pointer| self.viewer.camera.cell_at(pointer));
        if self.shows_lens {
            self.lens(ui, painter, hovered);
        }
        if let Some(object) = self.panels.analysis.marked(self.editor.status().generation) {
            self.outline(painter, object.expanded(Point::ONE), Color32::TRANSPARENT);
        }
        let gesture = self.canvas.gesture.map(|(_, gesture)| gesture);
        if let Some(selection) = self.editor.selection() {
            self.outline(painter, selection, ACCENT.gamma_multiply(0.16));
            if let Some(Gesture::Move { from, to }) = gesture {
                self.outline(painter, selection.translated(to - from), ACCENT.gamma_multiply(0.3));
            }
        }
        if let Some(Gesture::Line { from, to }) = gesture {
            let width = self.canvas.brush as f32 * self.viewer.camera.zoom() as f32
                / self.canvas.pixels_per_point;
            painter.line_segment(
                [from, to].map(|cell| self.middle_of(cell)),
                Stroke::new(width.max(1.5), ACCENT.gamma_multiply(0.6)),
            );
        }
        let can_draw =
            !self.editor.is_running() && matches!(self.canvas.tool, Tool::Pencil | Tool::Eraser);
        match (self.editor.ghost().cloned(), hovered) {
            (Some(ghost), _) => {
                let middle = hovered.unwrap_or(self.viewer.camera.centre().as_i64vec2());
                self.ghost(painter, &ghost.cells, ghost.around(middle));
            }
            (None, Some(cell)) if can_draw => {
                self.outline(painter, self.canvas.pen().footprint(cell), Color32::TRANSPARENT)
            }
            (None, _) => {}
        }
    }

    fn position_of(&self, point: DVec2) -> Pos2 {
        self.canvas.position_of(self.viewer.camera.pixel_of(point))
    }

    fn middle_of(&self, cell: Point) -> Pos2 {
        self.position_of(cell.as_dvec2() + 0.5)
    }

    /// Clockwise from the top left. On a grid of hexagons they make a parallelogram.
    fn corners(&self, rect: Rect) -> [Pos2; 4] {
        let (min, end) = (rect.min(), rect.end());
        [min, min.with_x(end.x), end, min.with_y(end.y)]
            .map(|corner| self.position_of(corner.as_dvec2()))
    }

    fn outline(&self, painter: &Painter, rect: Rect, fill: Color32) {
        // Far corners would be beyond the precision of `f32`.
        if let Some(near) =
            rect.intersection(self.viewer.camera.visible().expanded(Point::splat(2)))
        {
            painter.add(Shape::convex_polygon(
                self.corners(near).into(),
                fill,
                Stroke::new(1.5, ACCENT),
            ));
        }
    }

    fn ghost(&mut self, painter: &Painter, cells: &Arc<Cells>, place: Rect) {
        let kept = self.canvas.overlay.ghost.take().filter(|(kept, _)| Arc::ptr_eq(kept, cells));
        let (_, texture) =
            self.canvas.overlay.ghost.insert(
                kept.unwrap_or_else(|| (cells.clone(), thumbnail(painter.ctx(), cells, 2048))),
            );
        let mut mesh = egui::Mesh::with_texture(texture.id());
        let colour = theme::colour(self.viewer.look.palette.alive()).gamma_multiply(0.65);
        for (pos, uv) in
            self.corners(place).into_iter().zip([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
        {
            mesh.vertices.push(egui::epaint::Vertex { pos, uv: uv.into(), color: colour });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        self.outline(painter, place, ACCENT.gamma_multiply(0.1));
        painter.add(mesh);
    }

    fn lens(&mut self, ui: &Ui, painter: &Painter, hovered: Option<Point>) {
        let side = self.viewer.camera.zoom() / f64::from(self.canvas.pixels_per_point);
        let (visible, rule) = (self.viewer.camera.visible(), &self.editor.status().rule);
        let shows_all = side >= LENS_ZOOM && Lens::can_cover(rule, visible);
        let Some(area) =
            shows_all.then_some(visible).or(hovered.map(|cell| Rect::spanning(cell, cell)))
        else {
            return;
        };
        // While a task has the universe, or the picture lags, a lens would not match the cells shown.
        let Some(universe) = self.editor.universe().filter(|_| !self.viewer.is_behind()) else {
            return;
        };
        let key = (universe.grid().version(), universe.generation(), rule.to_string());
        let kept = self
            .canvas
            .overlay
            .lens
            .take()
            .filter(|(of, covered, _)| *of == key && covered.encloses(area));
        self.canvas.overlay.lens =
            kept.or_else(|| Some((key, area, Lens::new(universe, area).ok()?)));
        let Some((_, _, lens)) = &self.canvas.overlay.lens else { return };

        for cell in area.cells().filter(|_| shows_all) {
            lens.fate(cell)
                .into_iter()
                .for_each(|fate| self.mark(painter, cell, fate, side as f32));
        }
        if let Some((fate, pointer)) =
            hovered.and_then(|cell| lens.fate(cell)).zip(self.canvas.pointer)
        {
            let at = self.canvas.position_of(pointer) + egui::vec2(16.0, 20.0);
            let tip = egui::Area::new(egui::Id::unique("why"))
                .order(egui::Order::Tooltip)
                .interactable(false)
                .fixed_pos(at);
            tip.show(ui.ctx(), |ui| {
                theme::card().show(ui, |ui| ui.add(egui::Label::new(lens.explain(fate)).extend()))
            });
        }
    }

    /// The count, in a ring for a birth; a death is struck through, so colour is not the only sign.
    fn mark(&self, painter: &Painter, cell: Point, fate: Fate, side: f32) {
        let (middle, palette) = (self.middle_of(cell), self.viewer.look.palette);
        if self
            .minimap
            .covers(self.canvas.pixel_at(middle) + self.canvas.corner, self.viewer.camera.zoom())
        {
            return;
        }
        let stroke = |colour| Stroke::new((side / 14.0).max(1.5), colour);
        match (fate.state, fate.next) {
            (0, 1) => _ = painter.circle_stroke(middle, side * 0.4, stroke(BIRTH)),
            (1, 0 | 2) => {
                _ = painter.line_segment(
                    [-1.0, 1.0].map(|way| middle + egui::vec2(way, -way) * side * 0.38),
                    stroke(DEATH),
                )
            }
            _ => {}
        }
        if fate.neighbours > 0 || fate.state == 1 {
            let is_bright = fate.state > 0
                && u16::from(fate.state) <= self.editor.status().rule.states() / 2 + 1;
            let colour = if is_bright {
                theme::colour(palette.dead())
            } else {
                theme::colour(palette.alive()).gamma_multiply(0.7)
            };
            let size = side * if fate.neighbours < 100 { 0.5 } else { 0.3 };
            painter.text(
                middle,
                Align2::CENTER_CENTER,
                fate.neighbours,
                FontId::proportional(size.round()),
                colour,
            );
        }
    }
}
