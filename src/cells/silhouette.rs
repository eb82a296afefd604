//! A small picture of any number of cells, made without a GPU.

use super::region::Region;
use crate::geometry::{Point, Rect};

/// The least opacity of a texel that has cells. A cell in a state above 1 is drawn with it.
const MIN_OPACITY: f32 = 0.5;

pub(crate) struct Silhouette {
    /// The width and the height, in texels.
    pub size: Point,
    /// The opacity of each texel in reading order, which is 0 only where there is no cell.
    pub opacities: Vec<f32>,
}

impl Silhouette {
    /// Gives each cell a texel, unless a side would then exceed `max_texels`.
    pub fn of(cells: &Region, max_texels: i64) -> Self {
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
                    let weight = if level == 0 {
                        weight_of(node.hash as u8)
                    } else {
                        node.population as f32
                    };
                    add(Rect::new(corner, Point::splat(1 << level)), weight);
                });
            }
        }
        let heaviest = weights.iter().copied().fold(1.0, f32::max);
        let opacity = |weight: f32| match weight {
            0.0 => 0.0,
            _ => MIN_OPACITY + (1.0 - MIN_OPACITY) * (weight / heaviest).sqrt(),
        };
        Self { size, opacities: weights.into_iter().map(opacity).collect() }
    }
}
