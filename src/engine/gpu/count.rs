//! The population and the bounding box, counted on the GPU.

use std::time::Duration;

use wgpu::Buffer;

use super::buffers::Grid;
use super::layout::Tally;
use crate::engine::{Count, Extent, Extents};
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, Ticket, mirror, wgsl};
use crate::rule::Rule;

/// A whole workgroup shares the rows of a tile, so that its loads lie side by side.
const LANES: u64 = 64;

pub(super) const COUNT_SHADER: Shader = Shader::fixed("count", wgsl!("common/grid", "view/count"));

mirror! {
    struct BatchUniform as Batch {
        first: u32,
        count: u32,
        counted_at: u32,
        planes: u32,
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
    /// That of its last band; none if the cells are those of the count before.
    ticket: Option<Ticket>,
    /// The time of the bands before.
    took: Duration,
}

/// Keeps a tally for each tile of one grid.
struct Tallies {
    /// A cell counts if it has a bit in any of so many planes, from the lowest.
    planes: u32,
    tallies: Buffer,
    /// The revision that the tallies are of, once the queue has got to them.
    counted_at: u32,
    started: Option<Started>,
    /// The last result that was read.
    extent: Extent,
}

impl Tallies {
    fn new(grid: &Grid, planes: u32) -> Result<Self, GpuError> {
        let tallies = grid.gpu.array::<Tally>("tallies", grid.layout.tiles())?;
        Ok(Self { planes, tallies, counted_at: 0, started: None, extent: Extent::default() })
    }

    fn start(&mut self, grid: &Grid) -> Result<(), GpuError> {
        let mut started = Started { ticket: None, took: Duration::ZERO };
        if self.counted_at != grid.version().revision {
            let gpu = &grid.gpu;
            let kernel = grid.gpu.kernel(&COUNT_SHADER, "main");
            let total = gpu.array::<Total>("total", 1)?;
            for (number, (_, band, cells)) in grid.current().enumerate() {
                let tiles = grid.layout.tiles_of(grid.layout.rows(number));
                let first = tiles.start;
                let count = tiles.len() as u32;
                let batch = gpu.uniform(&BatchUniform {
                    first,
                    count,
                    counted_at: self.counted_at,
                    planes: self.planes,
                });
                let call = kernel.bind([
                    ("band", band),
                    ("batch", &batch),
                    ("cells", cells),
                    ("tiles", &grid.tiles),
                    ("tallies", &self.tallies),
                    ("total", &total),
                ]);
                let invocations = u64::from(count) * LANES;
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

    fn has_arrived(&self) -> bool {
        let ticket = self.started.as_ref().and_then(|started| started.ticket.as_ref());
        ticket.is_none_or(Ticket::has_arrived)
    }

    /// Waits for the count that was started, and returns the time that it took.
    fn finish(&mut self, grid: &Grid) -> Result<Duration, GpuError> {
        let Some(Started { ticket: Some(ticket), took }) = self.started.take() else {
            return Ok(Duration::ZERO);
        };
        self.extent = ticket.read::<Total>()?[0].extent(grid.area().min());
        Ok(took + ticket.work_time()?)
    }
}

pub(super) struct Counter {
    /// Of all cells that are not dead; and then, under a rule with marks, of the odd states.
    tallies: Vec<Tallies>,
    /// The generation of the count that is under way.
    started: Option<u64>,
}

impl Counter {
    /// Must be made before the grid's first change.
    pub fn new(grid: &Grid, rule: &Rule) -> Result<Self, GpuError> {
        let planes = [rule.planes()].into_iter().chain(rule.marks().map(|_| 1));
        let tallies = planes.map(|planes| Tallies::new(grid, planes));
        Ok(Self { tallies: tallies.collect::<Result<_, _>>()?, started: None })
    }

    /// Counts the cells as they are, and waits for that.
    pub fn count(&mut self, grid: &Grid, generation: u64) -> Result<Extents, GpuError> {
        self.finish(grid)?;
        self.start(grid, generation)?;
        self.finish(grid)?;
        Ok(self.extents())
    }

    /// Does nothing while another count is under way.
    pub fn start(&mut self, grid: &Grid, generation: u64) -> Result<(), GpuError> {
        if self.started.is_none() {
            self.tallies.iter_mut().try_for_each(|tallies| tallies.start(grid))?;
            self.started = Some(generation);
        }
        Ok(())
    }

    /// The count that was started, if it has arrived.
    pub fn take(&mut self, grid: &Grid) -> Result<Option<Count>, GpuError> {
        if self.tallies.iter().all(Tallies::has_arrived) { self.finish(grid) } else { Ok(None) }
    }

    fn finish(&mut self, grid: &Grid) -> Result<Option<Count>, GpuError> {
        let Some(generation) = self.started.take() else { return Ok(None) };
        let took =
            self.tallies.iter_mut().map(|tallies| tallies.finish(grid)).sum::<Result<_, _>>()?;
        Ok(Some(Count { generation, extents: self.extents(), took }))
    }

    fn extents(&self) -> Extents {
        Extents {
            with_marks: self.tallies[0].extent,
            live: self.tallies[self.tallies.len() - 1].extent,
        }
    }
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    let shader = COUNT_SHADER;
    crate::gpu::assert_mirrors::<BatchUniform>(&shader);
    crate::gpu::assert_mirrors::<Total>(&shader);
    crate::gpu::assert_mirrors::<Tally>(&shader);
    crate::gpu::assert_mirrors::<super::layout::Tile>(&shader);
    crate::gpu::assert_mirrors::<super::layout::BandUniform>(&shader);
}
