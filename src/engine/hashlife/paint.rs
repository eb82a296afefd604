//! Fills the view's texels from a quadtree, at a cost in proportion to the number of texels.

use crate::cells::{Quadtree, for_each_sum};
use crate::engine::Texels;
use crate::engine::texels::{Texel, TexelImage, mean_colour, scaled_population, weighted_tints};
use crate::gpu::{Gpu, GpuError};

/// Brings every texel up to date. The tree's nodes must line up with the plane's.
pub(in crate::engine) fn paint(
    gpu: &Gpu,
    tree: &Quadtree,
    texels: &mut Texels,
) -> Result<(), GpuError> {
    let Some(mut image) = TexelImage::start(texels) else { return Ok(()) };
    let level = texels.level;
    let anchor = texels.anchor();
    tree.for_each_node(image.cells(), level, |corner, digest| {
        let value =
            if level == 0 { digest.hash } else { scaled_population(digest.population, level) };
        *image.at((corner >> level) - anchor) = Texel { value, detail: digest.hash };
    });
    if let Some(tints) = weighted_tints(&texels.detail) {
        let tints: Vec<_> = tints.iter().map(|tint| tint.as_dvec4()).collect();
        for_each_sum(tree, image.cells(), level, &tints, |corner, sum| {
            image.at((corner >> level) - anchor).detail = mean_colour((sum / sum.w).as_vec4());
        });
    }
    image.upload(gpu, texels)
}
