//! The visible cells at one level of detail, which every engine fills and the view colours. A texel
//! at level n sums up a square of 2ⁿ cells a side.

mod cache;
mod image;

pub(crate) use cache::{LayerUniform, MAX_UNSCALED_LEVEL, TexelDetail, Texels, Version, to_vec2i};
pub(super) use cache::{Outdated, SquareSums, Texel, TexelSum};
pub(super) use image::{
    TexelImage, mean_colour, origin_for, scaled_population, texel_of, weighted_tints,
};
