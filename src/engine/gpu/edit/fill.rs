//! Clearing, inverting and random soups.

use bytemuck::Zeroable;

use super::region::{Grain, bind_edit, edit_in_pieces, tracker};
use crate::engine::gpu::buffers::Grid;
use crate::engine::{EngineError, Fill, Soup};
use crate::geometry::Rect;
use crate::gpu::{Shader, mirror, wgsl};
use crate::progress::Progress;
use crate::rule::Rule;

pub(crate) const FILL: Shader = Shader::fixed(
    "fill",
    wgsl!("common/grid", "common/random", "edit/edit", "edit/region", "edit/fill"),
);

/// These match the shader's constants. Any other kind clears.
const INVERT: u32 = 1;
const SOUP: u32 = 2;

mirror! {
    struct FillUniform as Fill {
        corner: [i32; 2],
        size: [i32; 2],
        seed: [u32; 2],
        kind: u32,
        density: u32,
        symmetries: u32,
        highest_state: u32,
    }
}

pub(crate) fn fill(
    grid: &mut Grid,
    rule: &Rule,
    mut rect: Rect,
    with: Fill,
    progress: &Progress,
) -> Result<(), EngineError> {
    let mut uniform = FillUniform::zeroed();
    match with {
        Fill::Clear => {}
        Fill::Invert => uniform.kind = INVERT,
        Fill::Soup(Soup { density, seed, symmetry }) => {
            if symmetry.area_in(rect) != rect {
                fill(grid, rule, rect, Fill::Clear, progress)?;
                rect = symmetry.area_in(rect);
            }
            uniform = FillUniform {
                corner: grid.local(rect.min()),
                size: rect.size().as_ivec2().to_array(),
                seed: [seed as u32, (seed >> 32) as u32],
                kind: SOUP,
                density: density.fixed_point(),
                symmetries: symmetry.orientations(),
                highest_state: Soup::highest_state(rule).into(),
            };
        }
    }
    grid.revise();
    let grain = if uniform.symmetries > 1 { Grain::Cells } else { Grain::Blocks };
    let kernel = grid.gpu.kernel(&FILL, "main");
    let uniform = grid.gpu.uniform(&uniform);
    let bind = |band, piece| bind_edit(grid, &kernel, band, piece, &[("fill", &uniform)]);
    edit_in_pieces(grid, rect, grain, bind, tracker(rect, progress))
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    crate::gpu::assert_mirrors::<FillUniform>(&FILL);
}
