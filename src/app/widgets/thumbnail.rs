//! Small pictures of patterns, for lists and the ghost.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions, Ui};

use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::view::{Palette, theme};

/// How strongly a cell in a higher state shows, and the fewest cells that share a texel.
const FAINT: f32 = 0.5;

/// White cells on nothing, a texel to a cell unless that would pass `most` texels a side.
pub(in crate::app) fn silhouette(cells: &Region, most: i64) -> ColorImage {
    let bounds = cells.bounds().unwrap_or(Rect::centred(Point::ONE));
    let side = (bounds.size().max_element() as u64).div_ceil(most as u64) as i64;
    let size = (bounds.size() - 1) / side + 1;
    let mut weights = vec![0.0_f32; size.element_product() as usize];
    let mut add = |part: Rect, weight: f32| {
        let Some(part) = part.intersection(bounds) else { return };
        let [first, last] = [part.min(), part.end() - 1].map(|cell| (cell - bounds.min()) / side);
        let texels = Rect::spanning(first, last);
        texels.cells().for_each(|at| {
            weights[(at.y * size.x + at.x) as usize] += weight / texels.area() as f32
        });
    };
    let weight_of = |state| if state == 1 || side > 1 { 1.0 } else { f32::MIN_POSITIVE };
    match cells {
        Region::Chunks(cells) => cells.for_each_run(|run| {
            add(
                Rect::new(run.start, Point::new(run.length, 1)),
                run.length as f32 * weight_of(run.state),
            )
        }),
        Region::Tree(tree) => {
            let level = side.ilog2().saturating_sub(1);
            tree.for_each_node(bounds, level, |corner, patch| {
                let weight =
                    if level == 0 { weight_of(patch.hash as u8) } else { patch.population as f32 };
                add(Rect::new(corner, Point::splat(1 << level)), weight);
            });
        }
    }
    let heaviest = weights.iter().copied().fold(1.0, f32::max);
    let pixel = |weight: f32| match weight {
        0.0 => Color32::TRANSPARENT,
        _ => Color32::WHITE.gamma_multiply(FAINT + (1.0 - FAINT) * (weight / heaviest).sqrt()),
    };
    ColorImage::new(
        size.to_array().map(|side| side as usize),
        weights.into_iter().map(pixel).collect(),
    )
}

pub(in crate::app) fn upload(context: &Context, silhouette: ColorImage) -> TextureHandle {
    let options =
        TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("thumbnail", silhouette, options)
}

pub(in crate::app) fn thumbnail(context: &Context, cells: &Region, most: i64) -> TextureHandle {
    upload(context, silhouette(cells, most))
}

/// The share of its frame that a thumbnail may fill.
const FILL: f32 = 6.0 / 7.0;

/// The most texels that a frame of this `side` can show. More would fade thin lines.
pub(in crate::app) fn texels_within(context: &Context, side: f32) -> i64 {
    (side * FILL * context.pixels_per_point()) as i64
}

/// Takes up a square of this `side`, and returns it. Only if that is in view is its `texture` asked for.
pub(in crate::app) fn framed(
    ui: &mut Ui,
    side: f32,
    palette: Palette,
    texture: impl FnOnce(&Context) -> Option<TextureHandle>,
) -> egui::Rect {
    let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::hover());
    ui.painter().rect_filled(frame, 4.0, theme::colour(palette.dead()));
    let Some(texture) = ui.is_rect_visible(frame).then(|| texture(ui.ctx())).flatten() else {
        return frame;
    };
    let scale = (side * FILL / texture.resolution_vec2().max_elem()).min(side / 7.0);
    let size = texture.resolution_vec2() * if scale > 1.0 { scale.floor() } else { scale };
    let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
    let picture = egui::Rect::from_center_size(frame.center(), size.max(egui::Vec2::splat(1.0)));
    ui.painter().image(texture.id(), picture, whole, theme::colour(palette.alive()));
    frame
}

/// Thumbnails by name, each made when it first comes into view.
#[derive(Default)]
pub(in crate::app) struct Thumbnails(rustc_hash::FxHashMap<String, TextureHandle>);

impl Thumbnails {
    /// Takes up a square of this `side`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        side: f32,
        palette: Palette,
        cells: impl FnOnce() -> Region,
    ) {
        framed(ui, side, palette, |context| {
            Some(
                self.0
                    .entry(name.into())
                    .or_insert_with(|| thumbnail(context, &cells(), texels_within(context, side)))
                    .clone(),
            )
        });
    }
}
