//! Small pictures of patterns, for lists and the ghost.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions, Ui};

use crate::cells::{Region, Silhouette};
use crate::view::{Palette, theme};

/// The share of its frame's side that a thumbnail may fill.
const FILL: f32 = 6.0 / 7.0;

/// Draws cells in white on a transparent image. Each cell gets a texel, unless a side of the image
/// would then exceed `max_texels`.
pub(in crate::app) fn silhouette(cells: &Region, max_texels: i64) -> ColorImage {
    let Silhouette { size, opacities } = Silhouette::of(cells, max_texels);
    let pixels = opacities.into_iter().map(|opacity| Color32::WHITE.gamma_multiply(opacity));
    ColorImage::new([size.x as usize, size.y as usize], pixels.collect())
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
