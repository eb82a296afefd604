//! The pass that fills each band's margin from other bands and across the grid's edges.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use wgpu::Buffer;

use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::{BLOCK_BYTES, BandUniform};
use crate::geometry::Point;
use crate::gpu::{Binding, BoundKernel, GpuError, Shader, mirror, test_mirrors, wgsl};
use crate::rule::{Axis, Surface, Topology};

pub(super) const MARGINS: Shader =
    Shader::fixed("margins", wgsl!("common/grid", "step/lists", "common/topology", "step/margins"));

mirror! {
    struct EdgesUniform as Edges {
        shift: [i32; 2],
        surface: u32,
        wraps_x: u32,
        wraps_y: u32,
        is_twisted: u32,
        reach: u32,
    }
}

pub(super) struct Margins {
    pub edges: Buffer,
    /// For each front buffer, the dispatches to make and the band that each one fills.
    pub calls: [Vec<(usize, BoundKernel)>; 2],
}

impl Margins {
    /// Prepares the calls that fill the margins. If `lists` gives the `slices` and `entries`
    /// bindings for each front buffer, only the margin around the listed rim tiles is filled.
    pub fn new(
        grid: &Grid,
        topology: Topology,
        reach: u32,
        lists: Option<[[Binding; 2]; 2]>,
    ) -> Result<Self, GpuError> {
        let gpu = &grid.gpu;
        let uniform = edges(topology, reach);
        let edges = gpu.uniform(&uniform);
        let mut calls = [Vec::new(), Vec::new()];
        if (uniform.wraps_x, uniform.wraps_y) == (0, 0) && grid.bands.len() == 1 {
            return Ok(Self { edges, calls });
        }
        let entry_point = if lists.is_some() { "around_tiles" } else { "around_band" };
        let kernel = gpu.kernel(&MARGINS, entry_point);
        let no_band = gpu.uniform(&BandUniform::zeroed());
        let no_cells = gpu.storage("none", BLOCK_BYTES)?;
        for (number, band) in grid.bands.iter().enumerate() {
            let sources = source_bands(grid, topology, reach, number);
            for (front, calls) in calls.iter_mut().enumerate() {
                let source = |index: usize| match sources.get(index).map(|&n| &grid.bands[n]) {
                    Some(band) => [&band.uniform, &band.cells[front]],
                    None => [&no_band, &no_cells],
                };
                for pair in (0..sources.len().max(1)).step_by(2) {
                    let [band_a, cells_a] = source(pair);
                    let [band_b, cells_b] = source(pair + 1);
                    let buffers = [
                        ("band", &band.uniform),
                        ("edges", &edges),
                        ("cells", &band.cells[front]),
                        ("band_a", band_a),
                        ("cells_a", cells_a),
                        ("band_b", band_b),
                        ("cells_b", cells_b),
                    ];
                    let lists = lists.iter().flat_map(|lists| lists[front]);
                    calls.push((number, kernel.bind(buffers.into_iter().chain(lists))));
                }
            }
        }
        Ok(Self { edges, calls })
    }
}

/// Describes a topology to the shaders. The surfaces' numbers match `shaders/common/topology.wgsl`.
fn edges(topology: Topology, reach: u32) -> EdgesUniform {
    let (surface, shift) = match topology.surface() {
        Surface::Plane => (0, [0, 0]),
        Surface::Torus { shift_x, shift_y } => (0, [shift_x, shift_y]),
        Surface::Klein { twisted: Axis::X, shifted } => (1, [shifted.into(), 0]),
        Surface::Klein { twisted: Axis::Y, shifted } => (2, [0, shifted.into()]),
        Surface::Cross => (3, [0, 0]),
        Surface::Sphere => (4, [0, 0]),
    };
    let joined = topology.surface() != Surface::Plane;
    let [wraps_x, wraps_y] = topology.size().to_array().map(|side| u32::from(joined && side > 0));
    let is_twisted = u32::from(surface != 0 || shift != [0, 0]);
    EdgesUniform { shift, surface, wraps_x, wraps_y, is_twisted, reach }
}

/// The other bands that hold cells of this band's margin.
fn source_bands(grid: &Grid, topology: Topology, reach: u32, band: usize) -> Vec<usize> {
    let rows_stay_whole = matches!(
        topology.surface(),
        Surface::Plane
            | Surface::Torus { shift_y: 0, .. }
            | Surface::Klein { twisted: Axis::X, .. }
    );
    let mut sources: BTreeSet<usize> = (0..grid.bands.len()).collect();
    if rows_stay_whole {
        let area = grid.layout.band_area(band);
        let reach = i64::from(reach);
        let rows = (area.y - reach..area.y).chain(area.end().y..area.end().y + reach);
        let seen = rows.filter_map(|y| topology.resolve(Point::new(area.x, y)));
        let band_of =
            |cell: Point| (cell.y - grid.area().y) as usize / grid.layout.band_rows as usize;
        sources = seen.filter(|&cell| grid.area().contains(cell)).map(band_of).collect();
    }
    sources.into_iter().filter(|&source| source != band).collect()
}

test_mirrors!(MARGINS => EdgesUniform);
