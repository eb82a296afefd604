//! The picture of a pattern that a notebook shows. It needs no GPU.

use crate::cells::Silhouette;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// The longest side of the cells' part of the picture, in pixels.
const MAX_SIDE: i64 = 640;
const MAX_CELL_PIXELS: i64 = 16;
/// From this many pixels a cell, there are lines between the cells.
const MIN_PIXELS_FOR_LINES: i64 = 6;
const MARGIN_PIXELS: i64 = 16;
const BACKGROUND: [u8; 3] = [16, 18, 24];
const LIVE: [u8; 3] = [235, 240, 250];

pub(super) fn png_of(pattern: &Pattern) -> Result<Vec<u8>, png::EncodingError> {
    let Silhouette { size, opacities } = Silhouette::of(&pattern.cells, MAX_SIDE);
    // The states' own colours can be shown only where each texel is one cell.
    let bounds = pattern.cells.bounds().filter(|bounds| bounds.size() == size);
    let colours = pattern.rule.legend().map(|legend| &legend.colours).filter(|all| !all.is_empty());
    let colour_of = |(texel, opacity): (Point, f32)| match bounds.zip(colours) {
        Some((bounds, colours)) if opacity > 0.0 => {
            colours[usize::from(pattern.cells.get(bounds.min() + texel))]
        }
        _ => std::array::from_fn(|channel| {
            let [dead, live] = [BACKGROUND, LIVE].map(|colour| f32::from(colour[channel]));
            (dead + (live - dead) * opacity) as u8
        }),
    };
    let texels = Rect::new(Point::ZERO, size);
    let texel_colours: Vec<[u8; 3]> = texels.cells().zip(opacities).map(colour_of).collect();

    let scale = (MAX_SIDE / size.max_element()).clamp(1, MAX_CELL_PIXELS);
    let picture = Rect::new(Point::ZERO, size * scale).expanded(Point::splat(MARGIN_PIXELS));
    let pixel = |at: Point| {
        let texel = at.div_euclid(Point::splat(scale));
        let is_line = scale >= MIN_PIXELS_FOR_LINES && (at - texel * scale).min_element() == 0;
        match texels.contains(texel) && !is_line {
            true => texel_colours[(texel.y * size.x + texel.x) as usize],
            false => BACKGROUND,
        }
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.cells().flat_map(pixel).collect::<Vec<u8>>())?;
    writer.finish()?;
    Ok(file)
}
