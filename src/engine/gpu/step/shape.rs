//! The shapes that the step kernel can take. The best one differs from adapter to adapter.

use std::fmt;

use crate::gpu::Gpu;

/// The most generations in one step, because the halo holds 16 cells of each side.
const MAX_DEPTH: u32 = 16;
/// The fewest rows in a workgroup. With fewer, it would be mostly overlap with its neighbours.
const MIN_HEIGHT: u32 = 32;
/// The most gates of a light circuit. A larger one's values crowd the rows out of the registers.
const LIGHT_CIRCUIT: usize = 64;

/// How lanes exchange their top and bottom rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowExchange {
    Subgroup,
    Workgroup,
}

/// The dimensions of the step kernel's workgroup, whose lanes are stacked from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KernelShape {
    pub exchange: RowExchange,
    pub lanes: u32,
    /// The rows that each lane holds.
    pub rows: u32,
}

impl KernelShape {
    /// The shapes for an adapter whose narrowest subgroup has `subgroup` lanes. The first is the
    /// default, which is used until tuning has ended.
    pub fn candidates(subgroup: Option<u32>) -> Vec<Self> {
        let shared = |(lanes, rows)| Self { exchange: RowExchange::Workgroup, lanes, rows };
        let shuffled =
            |rows| Some(Self { exchange: RowExchange::Subgroup, lanes: subgroup?, rows });
        let shared = [(64, 8), (32, 8), (64, 4), (64, 12)].map(shared).into_iter();
        let shapes = shared.chain([8, 12].into_iter().filter_map(shuffled));
        shapes.filter(|shape| shape.height() >= 2 * MIN_HEIGHT).collect()
    }

    /// The shapes that are worth trying on this adapter.
    pub fn candidates_for(gpu: &Gpu) -> Vec<Self> {
        Self::candidates_on(gpu.adapter.get_info().backend, gpu.narrowest_subgroup())
    }

    fn candidates_on(backend: wgpu::Backend, subgroup: Option<u32>) -> Vec<Self> {
        // Direct3D without subgroups means the compiler FXC, which takes 15 s over 32 rows.
        let has_fxc = backend == wgpu::Backend::Dx12 && subgroup.is_none();
        Self::candidates(subgroup).into_iter().filter(|shape| !has_fxc || shape.rows <= 8).collect()
    }

    /// This shape with the fewest rows. It compiles quickly, and gives even small grids many tiles.
    pub fn smallest(self) -> Self {
        Self { rows: MIN_HEIGHT.div_ceil(self.lanes), ..self }
    }

    /// This shape with as many rows as leave room for a rule's planes and gates.
    pub(super) fn fitted(self, planes: u32, gates: usize) -> Self {
        let divisor = if gates > LIGHT_CIRCUIT { planes.max(2) } else { planes };
        Self { rows: (self.rows / divisor).max(self.smallest().rows), ..self }
    }

    fn height(self) -> u32 {
        self.lanes * self.rows
    }

    /// The most generations in one step. It is even, so that blinkers can sleep.
    pub(super) fn depth(self) -> u32 {
        (1 << (self.height() / 8).ilog2()).min(MAX_DEPTH)
    }

    /// The height of a tile: the workgroup's rows that are still correct after the longest step.
    pub fn tile_rows(self) -> u32 {
        self.height() - 2 * self.depth()
    }
}

/// A name such as `hardware-workgroup-64x8`, as it is stored and as `--json` gives it.
impl fmt::Display for KernelShape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("hardware-{:?}-{}x{}", self.exchange, self.lanes, self.rows);
        f.pad(&name.to_lowercase())
    }
}

#[cfg(test)]
#[test]
fn fxc_gets_no_lane_of_over_eight_rows() {
    let shapes = KernelShape::candidates_on(wgpu::Backend::Dx12, None);
    assert!(!shapes.is_empty() && shapes.iter().all(|shape| shape.rows <= 8), "{shapes:?}");
}
