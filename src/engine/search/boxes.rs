//! Runs batches of soups on the GPU, each in a box: a bounded area that one workgroup steps until
//! the soup repeats. A soup that the small box gives up on is tried again in the large box.

use std::time::{Duration, Instant};

use super::kernel::{BoxShape, TILE, shader};
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu, GpuError, Kernel, mirror, test_mirrors};
use crate::rule::Rule;

/// The number of different patterns of 4×4 cells.
const SMALL_PATTERNS: usize = 1 << 16;
/// The fewest empty cells between a soup and each edge of a box for the box to be worth trying.
const MIN_BORDER: i64 = 24;
/// The most generations that a box runs a soup for before it leaves the soup to the CPU.
const MAX_GENERATIONS: u64 = 12_000;
/// The most memory that the large boxes of one dispatch take.
const MAX_BOARDS: Bytes = Bytes::mib(192);
/// The room for a dispatch's leftovers: this many cells for each soup, and this many more.
const LEFTOVERS_PER_SOUP: usize = 128;
const SPARE_LEFTOVERS: usize = 1 << 16;

mirror! {
    struct BatchUniform as Batch {
        max_generations: u32,
        counts_small_objects: u32,
    }

    struct Start as Start {
        soup: u32,
        population: u32,
        first_tile: u32,
        end_tile: u32,
    }

    struct StartTile as StartTile {
        cells: [u32; 4],
        plane: i32,
        tile: i32,
        _padding: [u32; 2],
    }

    struct ObjectCount as ObjectCount {
        count: u32,
        inverted_soup: u32,
    }

    struct SoupRecord as SoupRecord {
        generation: u32,
        period: u32,
        lifespan: u32,
        population: u32,
        first_leftover: u32,
        end_leftover: u32,
    }

    struct Leftover as Leftover {
        position: [i16; 2],
        state: u32,
    }
}

/// Cells that are not dead, with their states.
pub(crate) type SoupCells = Vec<(Point, u8)>;

/// What the boxes are asked for.
#[derive(Clone, Copy)]
pub(crate) struct BoxTask {
    /// A box gives up on a soup that it has not seen to repeat within this many generations.
    pub generations: u64,
    /// Whether gliders, and objects that fit in 4×4 cells, are counted for the whole batch. If they
    /// are not, each soup's leftovers are all of its ash.
    pub counts_small_objects: bool,
}

/// A soup that has settled in a box.
pub(crate) struct BoxResult {
    pub lifespan: u64,
    pub population: u64,
    /// The cells of the objects that were not counted, after this many `generations`.
    pub leftovers: SoupCells,
    pub generations: u64,
    /// A number of generations after which all objects but the gliders repeat.
    pub period: u64,
}

#[derive(Default)]
pub(crate) struct BatchResult {
    /// The result of each soup, or `None` if every box gave up on it.
    pub soups: Vec<Option<BoxResult>>,
    /// For each small object that the boxes counted: its cells, its count, and its first soup.
    pub small_objects: Vec<(SoupCells, u64, u32)>,
    /// The longest time for which one dispatch has kept the GPU busy.
    pub longest_dispatch: Duration,
}

/// The compiled boxes for one rule, from the smallest up.
pub(crate) struct SoupBoxes {
    gpu: Gpu,
    planes: u32,
    kernels: Vec<(BoxShape, Kernel)>,
}

/// A soup that is about to go into a box.
struct BoxedSoup<'a> {
    /// The soup's position in its batch.
    index: usize,
    cells: &'a [(Point, u8)],
    /// The displacement that puts the cells in the middle of the box.
    offset: Point,
}

/// The buffers that all dispatches of a batch share.
struct BatchBuffers {
    first_soup: u32,
    uniform: wgpu::Buffer,
    object_counts: wgpu::Buffer,
}

impl SoupBoxes {
    /// The most soups in one batch.
    pub const MAX_SOUPS: u32 = 32_768;

    /// Compiles the boxes. The rule must have a 3×3 neighbourhood and no marked states.
    pub fn new(gpu: &Gpu, rule: &Rule) -> Self {
        Self::with_shapes(gpu, rule, BoxShape::all_for(rule))
    }

    /// The names and the WGSL of the kernels for Life.
    pub fn life_kernels() -> Vec<(String, String)> {
        let life = Rule::default();
        let kernel = |&shape: &BoxShape| {
            (format!("soup-box-{}", shape.side), shader(&life, shape).source.into())
        };
        BoxShape::all_for(&life).iter().map(kernel).collect()
    }

    pub(super) fn with_shapes(gpu: &Gpu, rule: &Rule, shapes: &[BoxShape]) -> Self {
        let compile = |&shape: &BoxShape| (shape, gpu.kernel(&shader(rule, shape), "main"));
        let kernels = shapes.iter().map(compile).collect();
        Self { gpu: gpu.clone(), planes: rule.planes(), kernels }
    }

    /// Runs `soups`, which start at an even generation, and are numbered from `first_soup` on.
    pub fn run(
        &self,
        soups: &[SoupCells],
        first_soup: u32,
        task: BoxTask,
    ) -> Result<BatchResult, GpuError> {
        let gpu = &self.gpu;
        let patterns = if task.counts_small_objects { SMALL_PATTERNS } else { 1 };
        let buffers = BatchBuffers {
            first_soup,
            uniform: gpu.uniform(&BatchUniform {
                max_generations: task.generations.min(MAX_GENERATIONS) as u32,
                counts_small_objects: task.counts_small_objects.into(),
            }),
            object_counts: gpu.array::<ObjectCount>("object counts", patterns as u64)?,
        };
        let mut batch = BatchResult::default();
        batch.soups.resize_with(soups.len(), || None);
        for (shape, kernel) in &self.kernels {
            let unsettled = (0..soups.len()).filter(|&index| batch.soups[index].is_none());
            let boxed = |index| BoxedSoup::new(index, &soups[index], *shape);
            let boxed: Vec<_> = unsettled.filter_map(boxed).collect();
            let room = MAX_BOARDS.min(gpu.limits.buffer).0;
            let at_once = room.checked_div(shape.storage(self.planes)).unwrap_or(u64::MAX);
            for soups in boxed.chunks(at_once.min(Self::MAX_SOUPS.into()) as usize) {
                self.dispatch(*shape, kernel, soups, &buffers, &mut batch)?;
            }
        }
        let counts = &buffers.object_counts;
        let counts = gpu.run_and_read::<ObjectCount>(gpu.encoder(), counts, 0..patterns)?;
        let object = |(pattern, ObjectCount { count, inverted_soup }): (i64, ObjectCount)| {
            let bits = (0..16).filter(|bit| pattern >> bit & 1 == 1);
            let cells = || bits.map(|bit| (Point::new(bit % 4, bit / 4), 1)).collect();
            (count > 0).then(|| (cells(), count.into(), !inverted_soup))
        };
        batch.small_objects = (0..).zip(counts).filter_map(object).collect();
        Ok(batch)
    }

    /// Runs each of `soups` in a box of one shape, and puts the results in `batch`.
    fn dispatch(
        &self,
        shape: BoxShape,
        kernel: &Kernel,
        soups: &[BoxedSoup],
        buffers: &BatchBuffers,
        batch: &mut BatchResult,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        let mut tiles = Vec::new();
        let start = |soup: &BoxedSoup| soup.pack(shape, buffers.first_soup, &mut tiles);
        let starts: Vec<Start> = soups.iter().map(start).collect();
        let starts = gpu.storage_from("starts", &starts)?;
        let tiles = gpu.storage_from("start tiles", &tiles)?;
        let records = gpu.array::<SoupRecord>("records", soups.len() as u64)?;
        // The count of leftovers takes the place of one more, before the first.
        let capacity = 1 + SPARE_LEFTOVERS + LEFTOVERS_PER_SOUP * soups.len();
        let leftovers = gpu.array::<Leftover>("leftovers", capacity as u64)?;
        let storage = shape.storage(self.planes) * soups.len() as u64;
        let boards = (storage > 0).then(|| gpu.storage("boards", storage)).transpose()?;
        let bindings = [
            ("batch", &buffers.uniform),
            ("starts", &starts),
            ("start_tiles", &tiles),
            ("object_counts", &buffers.object_counts),
            ("records", &records),
            ("leftovers", &leftovers),
        ];
        let boards = boards.iter().map(|boards| ("boards", boards));
        let call = kernel.bind(bindings.into_iter().chain(boards));

        let started = Instant::now();
        let commands = gpu.compute(|pass| call.dispatch_2d(pass, soups.len() as u32, 1));
        let records = gpu.run_and_read::<SoupRecord>(commands, &records, 0..soups.len())?;
        batch.longest_dispatch = batch.longest_dispatch.max(started.elapsed());
        let used = records.iter().map(|record| record.end_leftover as usize).max().unwrap_or(0);
        let leftovers = gpu.run_and_read::<Leftover>(gpu.encoder(), &leftovers, 0..1 + used)?;
        for (soup, record) in soups.iter().zip(records) {
            batch.soups[soup.index] = record.result(&leftovers[1..], soup.offset);
        }
        Ok(())
    }
}

impl<'a> BoxedSoup<'a> {
    /// Returns `None` if the soup is empty, or is too large for the box.
    fn new(index: usize, cells: &'a [(Point, u8)], shape: BoxShape) -> Option<Self> {
        let bounds = cells.iter().map(|&(cell, _)| Rect::of_cell(cell)).reduce(Rect::union)?;
        let border = (Point::splat(shape.side.into()) - bounds.size()) / 2;
        let fits = border.min_element() >= MIN_BORDER && cells.len() <= BoxShape::MAX_POPULATION;
        fits.then(|| Self { index, cells, offset: border - bounds.min() })
    }

    /// Adds the soup's tiles to `tiles`. Their numbers agree with `tile_of` in `board.wgsl`.
    fn pack(&self, shape: BoxShape, first_soup: u32, tiles: &mut Vec<StartTile>) -> Start {
        let first = tiles.len();
        for &(cell, state) in self.cells {
            let cell = cell + self.offset;
            let key = cell / TILE;
            let tile = (key.y * i64::from(shape.side) / TILE.x + key.x) as i32;
            for plane in (0..8).filter(|plane| state >> plane & 1 == 1) {
                let is_same = |known: &StartTile| known.tile == tile && known.plane == plane;
                let index = tiles[first..].iter().rposition(is_same).unwrap_or_else(|| {
                    tiles.push(StartTile { cells: [0; 4], plane, tile, _padding: [0; 2] });
                    tiles.len() - 1 - first
                });
                tiles[first + index].cells[(cell.y % TILE.y) as usize] |= 1 << (cell.x % TILE.x);
            }
        }
        Start {
            soup: first_soup + self.index as u32,
            population: self.cells.len() as u32,
            first_tile: first as u32,
            end_tile: tiles.len() as u32,
        }
    }
}

impl SoupRecord {
    /// The result in the soup's own coordinates, to which the box has added `offset`.
    fn result(&self, leftovers: &[Leftover], offset: Point) -> Option<BoxResult> {
        let own = &leftovers[self.first_leftover as usize..self.end_leftover as usize];
        let cell = |leftover: &Leftover| {
            (Point::from(leftover.position.map(i64::from)) - offset, leftover.state as u8)
        };
        (self.generation > 0).then(|| BoxResult {
            lifespan: self.lifespan.into(),
            population: self.population.into(),
            leftovers: own.iter().map(cell).collect(),
            generations: self.generation.into(),
            period: self.period.into(),
        })
    }
}

test_mirrors!(
    shader(&Rule::default(), BoxShape::SMALL) =>
    BatchUniform, Start, StartTile, ObjectCount, SoupRecord, Leftover
);
