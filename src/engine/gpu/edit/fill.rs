//! Clears a rectangle of a grid, inverts it, or fills it with a random soup.

use bytemuck::Zeroable;

use super::region::{Granularity, bind_edit, edit_in_pieces, progress_reporter};
use crate::engine::gpu::buffers::Grid;
use crate::engine::{EngineError, Fill, Soup, to_vec2i};
use crate::geometry::Rect;
use crate::gpu::{Shader, mirror, test_mirrors, wgsl};
use crate::progress::Progress;
use crate::rule::Rule;

pub(crate) const FILL: Shader = Shader::fixed(
    "fill",
    wgsl!("common/grid", "common/random", "edit/edit", "edit/region", "edit/fill"),
);

// The kinds of fill match the shader's constants. Any other number clears.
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
                size: to_vec2i(rect.size()),
                seed: [seed as u32, (seed >> 32) as u32],
                kind: SOUP,
                density: density.fixed_point(),
                symmetries: symmetry.orientations(),
                highest_state: Soup::highest_state(rule).into(),
            };
        }
    }
    grid.bump_revision();
    let granularity = if uniform.symmetries > 1 { Granularity::Cells } else { Granularity::Blocks };
    let kernel = grid.gpu.kernel(&FILL, "main");
    let uniform = grid.gpu.uniform(&uniform);
    let bind = |band, piece| bind_edit(grid, &kernel, band, piece, &[("fill", &uniform)]);
    edit_in_pieces(grid, rect, granularity, bind, progress_reporter(rect, progress))
}

test_mirrors!(FILL => FillUniform);
