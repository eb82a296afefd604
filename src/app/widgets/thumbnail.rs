//! Small pictures of patterns, for the library and the ghost.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};

use crate::geometry::{Point, Rect};
use crate::pattern::Cells;

/// White cells on nothing, a texel to a cell unless that would pass `most` texels a side.
pub(in crate::app) fn thumbnail(context: &Context, cells: &Cells, most: i64) -> TextureHandle {
    let bounds = cells.bounds().unwrap_or(Rect::centred(Point::ONE));
    let size = bounds.size().min(Point::splat(most));
    let mut pixels = vec![Color32::TRANSPARENT; size.element_product() as usize];
    cells.for_each_run(|run| {
        let [first, last] = [0, run.length - 1]
            .map(|x| (run.start + Point::X * x - bounds.min()) * size / bounds.size());
        let row = (first.y * size.x) as usize;
        let colour = if run.state == 1 { Color32::WHITE } else { Color32::from_white_alpha(110) };
        pixels[row + first.x as usize..=row + last.x as usize].fill(colour);
    });
    let options =
        TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture(
        "thumbnail",
        ColorImage::new(size.to_array().map(|side| side as usize), pixels),
        options,
    )
}
