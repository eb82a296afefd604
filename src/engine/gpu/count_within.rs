//! The population of a rectangle, counted on the GPU.

use super::buffers::Grid;
use super::layout::BLOCK;
use crate::geometry::Rect;
use crate::gpu::{GpuError, Shader, mirror, test_mirrors, wgsl};

pub(super) const COUNT_WITHIN: Shader =
    Shader::fixed("count within", wgsl!("common/grid", "view/count_within"));

/// The rows that one invocation counts.
const ROWS: i64 = 32;
/// The number of 32-bit sums that share the count. No band has enough cells to overflow one.
const SUMS: usize = 64;

mirror! {
    struct AreaUniform as Area {
        first: [i32; 2],
        end: [i32; 2],
        planes: u32,
        rows: i32,
    }
}

/// Counts the cells of `rect` that have a bit in any of the lowest `planes` planes.
pub(super) fn count_within(grid: &Grid, rect: Rect, planes: u32) -> Result<u128, GpuError> {
    let gpu = &grid.gpu;
    let mut population = 0;
    for (band_area, band, cells) in grid.front_buffers() {
        let Some(part) = rect.intersection(band_area) else { continue };
        let first = grid.local(part.min());
        let end = grid.local(part.end());
        let area = gpu.uniform(&AreaUniform { first, end, planes, rows: ROWS as i32 });
        let sums = gpu.array::<u32>("sums", SUMS as u64)?;
        let buffers = [("band", band), ("area", &area), ("cells", cells), ("sums", &sums)];
        let call = gpu.kernel(&COUNT_WITHIN, "main").bind(buffers);
        let invocations = (part.width / BLOCK + 2) * (part.height / ROWS + 1);
        let counting = gpu.compute(|pass| call.dispatch(pass, invocations as u64));
        let sums: Vec<u32> = gpu.run_and_read(counting, &sums, 0..SUMS)?;
        population += sums.into_iter().map(u128::from).sum::<u128>();
    }
    Ok(population)
}

test_mirrors!(COUNT_WITHIN => AreaUniform);
