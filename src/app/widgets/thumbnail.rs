//! Small pictures of patterns, for lists and the ghost.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions, Ui};

use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::view::{Palette, theme};

/// The least opacity of a texel that has cells. A cell in a state above 1 is drawn with it.
const MIN_OPACITY: f32 = 0.5;
/// The share of its frame's side that a thumbnail may fill.
const FILL: f32 = 6.0 / 7.0;

/// Draws cells in white on a transparent image. Each cell gets a texel, unless a side of the image
/// would then exceed `max_texels`.
pub(in crate::app) fn silhouette(cells: &Region, max_texels: i64) -> ColorImage {
    let bounds = cells.bounds().unwrap_or(Rect::centred(Point::ONE));
    let texel_side = (bounds.size().max_element() as u64).div_ceil(max_texels as u64) as i64;
    let size = (bounds.size() - 1) / texel_side + 1;
    let mut weights = vec![0.0_f32; size.element_product() as usize];
    let mut add = |part: Rect, weight: f32| {
        let Some(part) = part.intersection(bounds) else { return };
        let texel_of = |cell: Point| (cell - bounds.min()) / texel_side;
        let texels = Rect::spanning(texel_of(part.min()), texel_of(part.end() - 1));
        for texel in texels.cells() {
            weights[(texel.y * size.x + texel.x) as usize] += weight / texels.area() as f32;
        }
    };
    let weight_of = |state| if state == 1 || texel_side > 1 { 1.0 } else { f32::MIN_POSITIVE };
    match cells {
        Region::Chunks(cells) => cells.for_each_run(|run| {
            let rect = Rect::new(run.start, Point::new(run.length, 1));
            add(rect, run.length as f32 * weight_of(run.state));
        }),
        Region::Tree(tree) => {
            let level = texel_side.ilog2().saturating_sub(1);
            tree.for_each_node(bounds, level, |corner, node| {
                // The hash of a single cell is its state.
                let weight =
                    if level == 0 { weight_of(node.hash as u8) } else { node.population as f32 };
                add(Rect::new(corner, Point::splat(1 << level)), weight);
            });
        }
    }
    let heaviest = weights.iter().copied().fold(1.0, f32::max);
    let opacity = |weight: f32| MIN_OPACITY + (1.0 - MIN_OPACITY) * (weight / heaviest).sqrt();
    let pixel = |weight: f32| match weight {
        0.0 => Color32::TRANSPARENT,
        _ => Color32::WHITE.gamma_multiply(opacity(weight)),
    };
    ColorImage::new([size.x as usize, size.y as usize], weights.into_iter().map(pixel).collect())
}

pub(in crate::app) fn upload(context: &Context, silhouette: ColorImage) -> TextureHandle {
    let options =
        TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("thumbnail", silhouette, options)
}

pub(in crate::app) fn thumbnail(context: &Context, cells: &Region, texels: i64) -> TextureHandle {
    upload(context, silhouette(cells, texels))
}

/// The most texels that fit across a frame of `side` points. More would fade thin lines.
pub(in crate::app) fn texels_within(context: &Context, side: f32) -> i64 {
    (side * FILL * context.pixels_per_point()) as i64
}

/// Shows a thumbnail in a square frame of `side` points, and returns the frame's rectangle.
/// `texture` is called only if the frame is in view.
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
    /// Shows a thumbnail in a square of `side` points. `cells` is called only the first time.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        side: f32,
        palette: Palette,
        cells: impl FnOnce() -> Region,
    ) {
        framed(ui, side, palette, |context| {
            let make = || thumbnail(context, &cells(), texels_within(context, side));
            Some(self.0.entry(name.into()).or_insert_with(make).clone())
        });
    }
}
