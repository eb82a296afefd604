//! Small pictures of patterns, for lists and the ghost.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};

use super::theme;
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::view::Palette;

/// White cells on nothing, a texel to a cell unless that would pass `most` texels a side.
pub(in crate::app) fn thumbnail(context: &Context, cells: &Region, most: i64) -> TextureHandle {
    let bounds = cells.bounds().unwrap_or(Rect::centred(Point::ONE));
    let size = bounds.size().min(Point::splat(most));
    let mut pixels = vec![Color32::TRANSPARENT; size.element_product() as usize];
    let mut paint = |part: Rect, state| {
        let Some(part) = part.intersection(bounds) else { return };
        let along = |cell: Point, axis: usize| {
            (i128::from(cell[axis] - bounds.min()[axis]) * i128::from(size[axis])
                / i128::from(bounds.size()[axis])) as i64
        };
        let [first, last] =
            [part.min(), part.end() - 1].map(|cell| Point::new(along(cell, 0), along(cell, 1)));
        let colour = if state == 1 { Color32::WHITE } else { Color32::from_white_alpha(110) };
        Rect::spanning(first, last)
            .cells()
            .for_each(|at| pixels[(at.y * size.x + at.x) as usize] = colour);
    };
    match cells {
        Region::Chunks(cells) => cells
            .for_each_run(|run| paint(Rect::new(run.start, Point::new(run.length, 1)), run.state)),
        Region::Tree(tree) => {
            let level = (bounds.size() / size).max_element().ilog2();
            tree.for_each_patch(bounds, level, |corner, patch| {
                paint(
                    Rect::new(corner, Point::splat(1 << level)),
                    if level == 0 { patch.hash as u8 } else { 1 },
                );
            });
        }
    }
    let options =
        TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture(
        "thumbnail",
        ColorImage::new(size.to_array().map(|side| side as usize), pixels),
        options,
    )
}

/// Thumbnails by name, each made when it first comes into view.
#[derive(Default)]
pub(in crate::app) struct Thumbnails(rustc_hash::FxHashMap<String, TextureHandle>);

impl Thumbnails {
    /// Takes up a square of this `side`.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        name: &str,
        side: f32,
        palette: Palette,
        cells: impl FnOnce() -> Region,
    ) {
        let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::hover());
        if !ui.is_rect_visible(frame) {
            return;
        }
        let texture =
            self.0.entry(name.into()).or_insert_with(|| thumbnail(ui.ctx(), &cells(), 256));
        let scale = (side * 6.0 / 7.0 / texture.resolution_vec2().max_elem()).min(side / 7.0);
        let size = texture.resolution_vec2() * if scale > 1.0 { scale.floor() } else { scale };
        let (picture, whole) = (
            egui::Rect::from_center_size(frame.center(), size),
            egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
        );
        ui.painter().rect_filled(frame, 4.0, theme::colour(palette.dead()));
        ui.painter().image(texture.id(), picture, whole, theme::colour(palette.alive()));
    }
}
