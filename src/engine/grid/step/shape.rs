//! The shapes that the step kernel can take. The best one differs from adapter to adapter.

use std::fmt;

use crate::gpu::Gpu;

/// The most generations in one step: the halo holds 16 cells of each side.
const MAX_DEPTH: u32 = 16;
/// A workgroup with fewer rows would be mostly overlap.
const MIN_HEIGHT: u32 = 32;
/// Above so many gates, a rule's own values crowd the rows out of the registers.
const LIGHT_CIRCUIT: usize = 64;

/// How lanes exchange their top and bottom rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowExchange {
    Subgroup,
    Workgroup,
}

/// The kind of adapter that a shape is meant for.
///
/// A software driver keeps what does not fit its registers in the CPU's cache, and likes tall
/// lanes. A real GPU would spill them, which is ruinous.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Hardware,
    Software,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub target: Target,
    pub exchange: RowExchange,
    pub lanes: u32,
    /// The rows that each lane holds.
    pub rows: u32,
}

impl Shape {
    /// The shapes for a target whose subgroups have at least so many lanes, the safest bet first.
    pub fn candidates(target: Target, subgroup: Option<u32>) -> Vec<Self> {
        let shared = |(lanes, rows)| Self { target, exchange: RowExchange::Workgroup, lanes, rows };
        let shuffled =
            |rows| Some(Self { target, exchange: RowExchange::Subgroup, lanes: subgroup?, rows });
        let shapes: Vec<Self> = match target {
            Target::Hardware => {
                let shared = [(64, 8), (32, 8), (64, 4), (64, 12)].map(shared).into_iter();
                shared.chain([8, 12].into_iter().filter_map(shuffled)).collect()
            }
            Target::Software => {
                [24, 16, 32].into_iter().filter_map(shuffled).chain([shared((8, 32))]).collect()
            }
        };
        shapes.into_iter().filter(|shape| shape.height() >= 2 * MIN_HEIGHT).collect()
    }

    /// The shapes that are worth trying on this adapter.
    pub fn candidates_for(gpu: &Gpu) -> Vec<Self> {
        let target = if gpu.is_software() { Target::Software } else { Target::Hardware };
        Self::candidates_on(gpu.adapter.get_info().backend, target, gpu.narrowest_subgroup())
    }

    fn candidates_on(backend: wgpu::Backend, target: Target, subgroup: Option<u32>) -> Vec<Self> {
        match (backend, target, subgroup) {
            // Direct3D without subgroups means the compiler FXC, which takes 15 s over 32 rows.
            (wgpu::Backend::Dx12, Target::Software, None) => {
                vec![Self { target, exchange: RowExchange::Workgroup, lanes: 16, rows: 8 }]
            }
            (wgpu::Backend::Dx12, Target::Hardware, None) => {
                Self::candidates(target, None).into_iter().filter(|shape| shape.rows <= 8).collect()
            }
            _ => Self::candidates(target, subgroup),
        }
    }

    /// This shape with the fewest rows. It compiles quickly, and small grids have many of its tiles.
    pub fn smallest(self) -> Self {
        Self { rows: MIN_HEIGHT.div_ceil(self.lanes), ..self }
    }

    /// This shape for cells that are mostly ash and lone gliders.
    ///
    /// In software, the shorter tiles run such cells a third faster, and dense ones a tenth slower.
    pub fn for_sparse_cells(self) -> Self {
        if self.target == Target::Software {
            Self { rows: self.rows.min(16), ..self }
        } else {
            self
        }
    }

    /// This shape with as many rows as leave room for a rule's planes and gates.
    pub(super) fn fitted(self, planes: u32, gates: usize) -> Self {
        let rows = match (self.target, gates > LIGHT_CIRCUIT) {
            (Target::Hardware, false) => self.rows / planes,
            (Target::Hardware, true) => self.rows / planes.max(2),
            // Here the limit is the time that the driver takes to compile.
            (Target::Software, false) => {
                self.rows.min(if planes <= 4 { (32 / planes).max(16) } else { 32 / planes })
            }
            (Target::Software, true) => self.rows.min(if planes > 2 { 4 } else { 8 }),
        };
        Self { rows: rows.max(MIN_HEIGHT.div_ceil(self.lanes)), ..self }
    }

    fn height(self) -> u32 {
        self.lanes * self.rows
    }

    /// The most generations in one step. It is even, so that blinkers can sleep.
    pub(super) fn depth(self) -> u32 {
        (1 << (self.height() / 8).ilog2()).min(MAX_DEPTH)
    }

    /// The rows that are still right after the longest step.
    pub fn tile_rows(self) -> u32 {
        self.height() - 2 * self.depth()
    }
}

/// A name such as `hardware-workgroup-64x8`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("{:?}-{:?}-{}x{}", self.target, self.exchange, self.lanes, self.rows);
        f.pad(&name.to_lowercase())
    }
}

#[cfg(test)]
#[test]
fn fxc_gets_no_lane_of_over_eight_rows() {
    for target in [Target::Hardware, Target::Software] {
        let shapes = Shape::candidates_on(wgpu::Backend::Dx12, target, None);
        assert!(!shapes.is_empty() && shapes.iter().all(|shape| shape.rows <= 8), "{shapes:?}");
    }
}
