//! Runs batches of soups on the GPU, each in a box: a bounded area that one workgroup steps until
//! the soup has period two. A soup that a small box gives up on is tried again in a large box.

use std::ops::Range;

use super::kernel::{BoxShape, LEFTOVER_WORDS, shader};
use super::series::SoupSeries;
use crate::engine::to_vec2i;
use crate::geometry::Point;
use crate::gpu::{Gpu, GpuError, Kernel, mirror, test_mirrors};
use crate::rule::Rule;

/// The number of different patterns of 4×4 cells.
const SMALL_PATTERNS: usize = 1 << 16;
/// The fewest empty cells between a soup and each edge of a box for the box to be worth trying.
const MIN_BORDER: i64 = 24;
/// The bytes of workgroup memory that the large box needs.
const LARGE_BOX_BYTES: u32 = 28 << 10;

/// The small and the large box for a rule of two states, on an adapter with room for both.
pub(super) const TWO_STATE_BOXES: [BoxShape; 2] =
    [BoxShape { side: 128, lanes: 32 }, BoxShape { side: 256, lanes: 64 }];

mirror! {
    struct BatchUniform as Batch {
        size: [i32; 2],
        seed: [u32; 2],
        density: u32,
        symmetries: u32,
    }

    struct ObjectCount as ObjectCount {
        count: u32,
        inverted_soup: u32,
    }

    struct SoupRecord as SoupRecord {
        has_settled: u32,
        lifespan: u32,
        population: u32,
        leftover_count: u32,
        leftovers: [[u32; 2]; LEFTOVER_WORDS],
    }
}

type BoxCells = Vec<(Point, u8)>;

/// A soup that has settled in a box, with period two.
pub(crate) struct BoxResult {
    pub lifespan: u64,
    pub population: u64,
    /// The cells of the objects that were not counted, at an even generation.
    pub leftovers: BoxCells,
}

#[derive(Default)]
pub(crate) struct BatchResult {
    /// The result of each soup, or `None` if every box gave up on it.
    pub soups: Vec<Option<BoxResult>>,
    /// For each small object that the boxes counted: its cells, its count, and its first soup.
    pub small_objects: Vec<(BoxCells, u64, u32)>,
}

/// The compiled boxes for one rule and one series of soups, from the smallest up.
pub(crate) struct SoupBoxes {
    gpu: Gpu,
    series: SoupSeries,
    kernels: Vec<(BoxShape, Kernel)>,
}

impl SoupBoxes {
    /// The most soups in one batch, which is one dispatch.
    pub const MAX_SOUPS: u32 = 32_768;

    /// Compiles the boxes. The rule must have a 3×3 neighbourhood and no marked states.
    pub fn new(gpu: &Gpu, rule: &Rule, series: SoupSeries) -> Self {
        let has_room = gpu.device.limits().max_compute_workgroup_storage_size >= LARGE_BOX_BYTES;
        let shapes = match rule.planes() {
            1 if has_room => TWO_STATE_BOXES.into(),
            ..=3 => vec![BoxShape { side: 128, lanes: 64 }],
            _ => vec![BoxShape { side: 128, lanes: 128 }],
        };
        Self::with_shapes(gpu, rule, series, &shapes)
    }

    /// The names and the WGSL of the kernels that a real GPU gets for Life.
    pub fn life_kernels() -> [(String, String); 2] {
        TWO_STATE_BOXES.map(|shape| {
            (format!("soup-box-{}", shape.side), shader(&Rule::default(), shape).source.into())
        })
    }

    pub(super) fn with_shapes(
        gpu: &Gpu,
        rule: &Rule,
        series: SoupSeries,
        shapes: &[BoxShape],
    ) -> Self {
        let fits =
            |shape: &&BoxShape| series.size().max_element() + 2 * MIN_BORDER <= shape.side.into();
        let compile = |&shape: &BoxShape| (shape, gpu.kernel(&shader(rule, shape), "main"));
        let kernels = shapes.iter().filter(fits).map(compile);
        Self { gpu: gpu.clone(), series, kernels: kernels.collect() }
    }

    pub fn run(&self, soups: Range<u32>) -> Result<BatchResult, GpuError> {
        let Self { gpu, series, kernels } = self;
        let batch = gpu.uniform(&BatchUniform {
            size: to_vec2i(series.size()),
            seed: [series.seed as u32, (series.seed >> 32) as u32],
            density: series.density.fixed_point(),
            symmetries: series.symmetry.symmetry.orientations(),
        });
        let counts = gpu.array::<ObjectCount>("object counts", SMALL_PATTERNS as u64)?;
        let mut results: Vec<Option<BoxResult>> = soups.clone().map(|_| None).collect();
        let index_of = |soup: &u32| (soup - soups.start) as usize;
        for (shape, kernel) in kernels {
            let is_unsettled = |soup: &u32| results[index_of(soup)].is_none();
            let unsettled: Vec<u32> = soups.clone().filter(is_unsettled).collect();
            if unsettled.is_empty() {
                break;
            }
            let numbers = gpu.storage_from("soups", &unsettled)?;
            let records = gpu.array::<SoupRecord>("records", unsettled.len() as u64)?;
            let call = kernel.bind([
                ("batch", &batch),
                ("soups", &numbers),
                ("object_counts", &counts),
                ("records", &records),
            ]);
            let commands = gpu.compute(|pass| call.dispatch_2d(pass, unsettled.len() as u32, 1));
            let records = gpu.run_and_read::<SoupRecord>(commands, &records, 0..unsettled.len())?;
            for (soup, record) in unsettled.iter().zip(records) {
                results[index_of(soup)] = record.result(shape.side);
            }
        }
        let counts = gpu.run_and_read::<ObjectCount>(gpu.encoder(), &counts, 0..SMALL_PATTERNS)?;
        let object = |(pattern, ObjectCount { count, inverted_soup }): (u32, ObjectCount)| {
            let cells = || set_bits(pattern).map(|bit| (Point::new(bit % 4, bit / 4), 1)).collect();
            (count > 0).then(|| (cells(), count.into(), !inverted_soup))
        };
        let small_objects = (0..).zip(counts).filter_map(object).collect();
        Ok(BatchResult { soups: results, small_objects })
    }
}

fn set_bits(word: u32) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros().into())
}

impl SoupRecord {
    fn result(&self, side: u32) -> Option<BoxResult> {
        // This must agree with `cell_of` in `shaders/search/board.wgsl`.
        let cells = |&[index, word]: &[u32; 2]| {
            let y = i64::from(index / (side / 32));
            let column = i64::from(index % (side / 32));
            set_bits(word)
                .map(move |bit| (Point::new(column / 4 * 128 + bit * 4 + column % 4, y), 1))
        };
        let words = || &self.leftovers[..self.leftover_count as usize];
        (self.has_settled == 1).then(|| BoxResult {
            lifespan: self.lifespan.into(),
            population: self.population.into(),
            leftovers: words().iter().flat_map(cells).collect(),
        })
    }
}

test_mirrors!(
    shader(&Rule::default(), BoxShape { side: 128, lanes: 32 }) =>
    BatchUniform, ObjectCount, SoupRecord
);
