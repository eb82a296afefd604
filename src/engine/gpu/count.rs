//! Finds a grid's population and bounding box on the GPU.
//!
//! Each tile's tally is kept between counts, so only the tiles that have changed are read again.

use std::time::Duration;

use wgpu::Buffer;

use super::buffers::Grid;
use super::layout::GpuTileTally;
use crate::engine::{BackgroundCount, Extent, Extents};
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, Ticket, mirror, test_mirrors, wgsl};
use crate::rule::Rule;

/// The invocations for each tile. A whole workgroup shares its rows, so that loads are contiguous.
const LANES: u64 = 64;

pub(super) const COUNT_SHADER: Shader = Shader::fixed("count", wgsl!("common/grid", "view/count"));

mirror! {
    struct CountBatchUniform as Batch {
        first: u32,
        count: u32,
        counted_at: u32,
        planes: u32,
    }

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
        let first = cell(!self.inverted_left, !self.inverted_top);
        let last = cell(self.right, self.bottom);
        let bounds = (population > 0).then(|| Rect::spanning(first, last));
        Extent { population: population.into(), bounds }
    }
}

/// A count that has been submitted, and whose result has not been read.
#[derive(Default)]
struct PendingCount {
    /// The last band's ticket, or `None` if there is nothing to wait for.
    ticket: Option<Ticket>,
    /// The time that the GPU spent on the earlier bands.
    took: Duration,
    revision: u32,
}

/// Keeps a tally for each tile of one grid.
struct Tallies {
    /// The number of planes to read, from the lowest. A cell counts if it has a bit in any of them.
    planes: u32,
    tallies: Buffer,
    /// The revision that `extent` describes. It moves on only when a count has been read, so that a
    /// count that fails halfway is made again.
    counted_at: u32,
    started: PendingCount,
    /// The last result that was read.
    extent: Extent,
}

impl Tallies {
    fn new(grid: &Grid, planes: u32) -> Result<Self, GpuError> {
        let tallies = grid.gpu.array::<GpuTileTally>("tallies", grid.layout.tiles())?;
        let started = PendingCount::default();
        Ok(Self { planes, tallies, counted_at: 0, started, extent: Extent::default() })
    }

    fn start(&mut self, grid: &Grid) -> Result<(), GpuError> {
        let mut started = PendingCount { revision: grid.version().revision, ..Default::default() };
        if self.counted_at != started.revision {
            let gpu = &grid.gpu;
            let kernel = gpu.kernel(&COUNT_SHADER, "main");
            let total = gpu.array::<Total>("total", 1)?;
            for (number, (_, band, cells)) in grid.front_buffers().enumerate() {
                let tiles = grid.layout.tiles_of(grid.layout.rows(number));
                let count = tiles.len() as u32;
                let batch = gpu.uniform(&CountBatchUniform {
                    first: tiles.start,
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
        }
        self.started = started;
        Ok(())
    }

    fn has_arrived(&self) -> bool {
        self.started.ticket.as_ref().is_none_or(Ticket::has_arrived)
    }

    /// Waits for the count that was started, and returns the time that it took.
    fn finish(&mut self, grid: &Grid) -> Result<Duration, GpuError> {
        let PendingCount { ticket, took, revision } = std::mem::take(&mut self.started);
        let Some(ticket) = ticket else { return Ok(Duration::ZERO) };
        self.extent = ticket.read::<Total>()?[0].extent(grid.area().min());
        self.counted_at = revision;
        Ok(took + ticket.work_time()?)
    }
}

/// Counts the cells of one grid, either at once or in the background.
pub(super) struct Counter {
    /// The tallies of all cells that are not dead. Under a rule with marks a second entry follows,
    /// for the live cells, whose states are odd.
    tallies: Vec<Tallies>,
    /// The generation of the count that is under way.
    started: Option<u64>,
}

impl Counter {
    /// Makes the counter for a grid, which must not have been changed yet.
    pub fn new(grid: &Grid, rule: &Rule) -> Result<Self, GpuError> {
        let planes = [rule.planes()].into_iter().chain(rule.marks().map(|_| 1));
        let tallies = planes.map(|planes| Tallies::new(grid, planes));
        Ok(Self { tallies: tallies.collect::<Result<_, _>>()?, started: None })
    }

    /// Counts the current cells, and waits for the result.
    pub fn count(&mut self, grid: &Grid, generation: u64) -> Result<Extents, GpuError> {
        self.finish(grid)?;
        self.start(grid, generation)?;
        self.finish(grid)?;
        Ok(self.extents())
    }

    /// Starts a count in the background, unless another is under way.
    pub fn start(&mut self, grid: &Grid, generation: u64) -> Result<(), GpuError> {
        if self.started.is_none() {
            self.tallies.iter_mut().try_for_each(|tallies| tallies.start(grid))?;
            self.started = Some(generation);
        }
        Ok(())
    }

    /// Takes the result of the count that was started, if it has arrived.
    pub fn take(&mut self, grid: &Grid) -> Result<Option<BackgroundCount>, GpuError> {
        if self.tallies.iter().all(Tallies::has_arrived) { self.finish(grid) } else { Ok(None) }
    }

    fn finish(&mut self, grid: &Grid) -> Result<Option<BackgroundCount>, GpuError> {
        let Some(generation) = self.started.take() else { return Ok(None) };
        let took =
            self.tallies.iter_mut().map(|tallies| tallies.finish(grid)).sum::<Result<_, _>>()?;
        Ok(Some(BackgroundCount { generation, extents: self.extents(), took }))
    }

    fn extents(&self) -> Extents {
        let live = self.tallies[self.tallies.len() - 1].extent;
        Extents { with_marks: self.tallies[0].extent, live }
    }
}

test_mirrors!(
    COUNT_SHADER =>
    CountBatchUniform, Total, GpuTileTally, super::layout::GpuTile, super::layout::BandUniform
);

#[cfg(test)]
#[test]
fn a_count_that_failed_halfway_is_made_again() {
    use crate::engine::tests::{engine, no_progress, rule};
    let rule = rule("LifeHistory:T64,64");
    let area = rule.topology().extent();
    let spec = super::step::StepProgram::new(&rule, engine().shape()).spec();
    let mut grid = Grid::new(&engine().gpu, area, spec, &no_progress()).unwrap();
    let mut counter = Counter::new(&grid, &rule).unwrap();
    super::edit::fill(&mut grid, &rule, area, crate::engine::Fill::Invert, &no_progress()).unwrap();
    // This is what `Counter::start` leaves when its second set of tallies fails to start.
    counter.tallies[0].start(&grid).unwrap();
    let full = Extent { population: 64 * 64, bounds: Some(area) };
    assert_eq!(counter.count(&grid, 0).unwrap(), Extents { with_marks: full, live: full });
}
