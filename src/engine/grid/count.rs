//! The population and the bounding box, counted on the GPU.

use std::time::Duration;

use wgpu::Buffer;

use super::buffers::Grid;
use super::layout::Tally;
use super::step::Target;
use crate::engine::{Count, Extent};
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, Ticket, mirror, wgsl};

/// How many invocations share a tile. On hardware it is a whole workgroup, whose loads lie side by
/// side. A software driver would pay for each of them on every tile that has not changed.
fn sharers(target: Target) -> u32 {
    if target == Target::Hardware { 64 } else { 1 }
}

pub(super) fn count_shader(target: Target) -> Shader {
    let constant = format!("const SHARERS: i32 = {};\n", sharers(target));
    Shader { name: "count", source: (constant + wgsl!("common/grid", "view/count")).into() }
}

mirror! {
    struct BatchUniform as Batch {
        first: u32,
        count: u32,
        counted_at: u32,
    }
}

mirror! {
    struct Total as Total {
        population_low: u32,
        population_high: u32,
        inverted_left: u32,
        inverted_top: u32,
        right: u32,
        bottom: u32,
    }
}

impl Total {
    fn extent(self, origin: Point) -> Extent {
        let population = u64::from(self.population_high) << 32 | u64::from(self.population_low);
        let cell = |x: u32, y: u32| origin + Point::new(x.into(), y.into());
        let (first, last) =
            (cell(!self.inverted_left, !self.inverted_top), cell(self.right, self.bottom));
        Extent {
            population: population.into(),
            bounds: (population > 0).then(|| Rect::spanning(first, last)),
        }
    }
}

/// A count that has been started and not taken.
struct Started {
    generation: u64,
    /// That of its last band; none if the cells are those of the count before.
    ticket: Option<Ticket>,
    /// The time of the bands before.
    took: Duration,
}

/// Keeps a tally for each tile of one grid.
pub(super) struct Counter {
    target: Target,
    tallies: Buffer,
    /// The revision that the tallies are of, once the queue has got to them.
    counted_at: u32,
    started: Option<Started>,
    /// The last result that was read.
    extent: Extent,
}

impl Counter {
    /// Must be made before the grid's first change.
    pub fn new(grid: &Grid, target: Target) -> Result<Self, GpuError> {
        let tallies = grid.gpu.array::<Tally>("tallies", grid.layout.tiles())?;
        Ok(Self { target, tallies, counted_at: 0, started: None, extent: Extent::default() })
    }

    /// Counts the cells as they are, and waits for that.
    pub fn count(&mut self, grid: &Grid, generation: u64) -> Result<Extent, GpuError> {
        self.finish(grid)?;
        self.start(grid, generation)?;
        self.finish(grid)?;
        Ok(self.extent)
    }

    /// Does nothing while another count is under way.
    pub fn start(&mut self, grid: &Grid, generation: u64) -> Result<(), GpuError> {
        if self.started.is_some() {
            return Ok(());
        }
        let mut started = Started { generation, ticket: None, took: Duration::ZERO };
        if self.counted_at != grid.version().revision {
            let (gpu, kernel) = (&grid.gpu, grid.gpu.kernel(&count_shader(self.target), "main"));
            let total = gpu.array::<Total>("total", 1)?;
            for (number, (_, band, cells)) in grid.current().enumerate() {
                let tiles = grid.layout.tiles_of(grid.layout.rows(number));
                let (first, count) = (tiles.start, tiles.len() as u32);
                let batch =
                    gpu.uniform(&BatchUniform { first, count, counted_at: self.counted_at });
                let call = kernel.bind([
                    ("band", band),
                    ("batch", &batch),
                    ("cells", cells),
                    ("tiles", &grid.tiles),
                    ("tallies", &self.tallies),
                    ("total", &total),
                ]);
                let invocations = u64::from(count) * u64::from(sharers(self.target));
                let ticket =
                    gpu.submit_timed(|pass| call.dispatch(pass, invocations), Some(&total))?;
                if let Some(earlier) = started.ticket.replace(ticket) {
                    started.took += earlier.work_time()?;
                }
            }
            self.counted_at = grid.version().revision;
        }
        self.started = Some(started);
        Ok(())
    }

    /// The count that was started, if it has arrived.
    pub fn take(&mut self, grid: &Grid) -> Result<Option<Count>, GpuError> {
        let ticket = self.started.as_ref().and_then(|started| started.ticket.as_ref());
        if ticket.is_none_or(Ticket::has_arrived) { self.finish(grid) } else { Ok(None) }
    }

    fn finish(&mut self, grid: &Grid) -> Result<Option<Count>, GpuError> {
        let Some(Started { generation, ticket, mut took }) = self.started.take() else {
            return Ok(None);
        };
        if let Some(ticket) = ticket {
            self.extent = ticket.read::<Total>()?[0].extent(grid.area().min());
            took += ticket.work_time()?;
        }
        Ok(Some(Count { generation, extent: self.extent, took }))
    }
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    let shader = count_shader(Target::Hardware);
    crate::gpu::assert_mirrors::<BatchUniform>(&shader);
    crate::gpu::assert_mirrors::<Total>(&shader);
    crate::gpu::assert_mirrors::<Tally>(&shader);
    crate::gpu::assert_mirrors::<super::layout::Tile>(&shader);
    crate::gpu::assert_mirrors::<super::layout::BandUniform>(&shader);
}
