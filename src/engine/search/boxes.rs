//! Batches of soups on the GPU. What a small box gives up on is tried in a large one.

use std::ops::Range;

use super::kernel::{BoxShape, LEFTOVER_WORDS, shader};
use super::recipe::SoupSeries;
use crate::engine::ints;
use crate::geometry::Point;
use crate::gpu::{Gpu, GpuError, Kernel, mirror};
use crate::rule::Rule;

/// The patterns of 4×4 cells.
const SQUARES: usize = 1 << 16;
/// The empty cells that a soup needs on each side to stand a chance.
const LEAST_BORDER: i64 = 24;
/// The workgroup memory that the large box needs.
const LARGE_BOX_BYTES: u32 = 28 << 10;

/// The boxes for a rule of two states.
pub(super) const HARDWARE: [BoxShape; 2] =
    [BoxShape { side: 128, lanes: 32 }, BoxShape { side: 256, lanes: 64 }];

mirror! {
    struct BatchUniform as Batch {
        size: [i32; 2],
        seed: [u32; 2],
        density: u32,
        symmetries: u32,
    }
}

mirror! {
    struct Sighting as Sighting {
        count: u32,
        inverted_soup: u32,
    }
}

mirror! {
    struct Record as Record {
        has_settled: u32,
        lifespan: u32,
        population: u32,
        leftover_count: u32,
        leftovers: [[u32; 2]; LEFTOVER_WORDS],
    }
}

type Cells = Vec<(Point, u8)>;

/// A soup that has settled in a box, with period two.
pub(crate) struct BoxResult {
    pub lifespan: u64,
    pub population: u64,
    /// The cells of the objects that were not counted, at an even generation.
    pub leftovers: Cells,
}

#[derive(Default)]
pub(crate) struct BatchResult {
    /// For each soup, unless the boxes gave up on it.
    pub soups: Vec<Option<BoxResult>>,
    /// The cells of what was counted, how often, and the first soup that had it.
    pub sightings: Vec<(Cells, u64, u32)>,
}

pub(crate) struct Boxes {
    gpu: Gpu,
    recipe: SoupSeries,
    kernels: Vec<(BoxShape, Kernel)>,
}

impl Boxes {
    /// One dispatch takes no more.
    pub const MOST_SOUPS: u32 = 32_768;

    /// The rule must be on the 3×3 neighbourhood, with no marks.
    pub fn new(gpu: &Gpu, rule: &Rule, recipe: SoupSeries) -> Self {
        let has_room = gpu.device.limits().max_compute_workgroup_storage_size >= LARGE_BOX_BYTES;
        let shapes = match rule.planes() {
            1 if has_room => HARDWARE.into(),
            ..=3 => vec![BoxShape { side: 128, lanes: 64 }],
            _ => vec![BoxShape { side: 128, lanes: 128 }],
        };
        Self::with_shapes(gpu, rule, recipe, &shapes)
    }

    /// The names and the WGSL of the kernels that a real GPU gets for Life.
    pub fn life_kernels() -> [(String, String); 2] {
        HARDWARE.map(|shape| {
            (format!("soup-box-{}", shape.side), shader(&Rule::default(), shape).source.into())
        })
    }

    pub(super) fn with_shapes(
        gpu: &Gpu,
        rule: &Rule,
        recipe: SoupSeries,
        shapes: &[BoxShape],
    ) -> Self {
        let fits =
            |shape: &&BoxShape| recipe.size().max_element() + 2 * LEAST_BORDER <= shape.side.into();
        let kernels = shapes
            .iter()
            .filter(fits)
            .map(|&shape| (shape, gpu.kernel(&shader(rule, shape), "main")));
        Self { gpu: gpu.clone(), recipe, kernels: kernels.collect() }
    }

    pub fn run(&self, soups: Range<u32>) -> Result<BatchResult, GpuError> {
        let gpu = &self.gpu;
        let recipe = &self.recipe;
        let batch = gpu.uniform(&BatchUniform {
            size: ints(recipe.size()),
            seed: [recipe.seed as u32, (recipe.seed >> 32) as u32],
            density: recipe.density.fixed_point(),
            symmetries: recipe.symmetry.symmetry.orientations(),
        });
        let sightings = gpu.array::<Sighting>("sightings", SQUARES as u64)?;
        let mut results: Vec<Option<BoxResult>> = soups.clone().map(|_| None).collect();
        for (shape, kernel) in &self.kernels {
            let open: Vec<u32> = soups
                .clone()
                .filter(|soup| results[(soup - soups.start) as usize].is_none())
                .collect();
            if open.is_empty() {
                break;
            }
            let numbers = gpu.storage_from("soups", &open)?;
            let records = gpu.array::<Record>("records", open.len() as u64)?;
            let call = kernel.bind([
                ("batch", &batch),
                ("soups", &numbers),
                ("sightings", &sightings),
                ("records", &records),
            ]);
            let commands = gpu.compute(|pass| call.dispatch_2d(pass, open.len() as u32, 1));
            for (soup, record) in
                open.iter().zip(gpu.run_and_read::<Record>(commands, &records, 0..open.len())?)
            {
                results[(soup - soups.start) as usize] = record.result(shape.side);
            }
        }
        let seen =
            (0_u32..).zip(gpu.run_and_read::<Sighting>(gpu.encoder(), &sightings, 0..SQUARES)?);
        let sighting = |(square, Sighting { count, inverted_soup }): (u32, Sighting)| {
            let cells = || bits_of(square).map(|bit| (Point::new(bit % 4, bit / 4), 1)).collect();
            (count > 0).then(|| (cells(), count.into(), !inverted_soup))
        };
        Ok(BatchResult { soups: results, sightings: seen.filter_map(sighting).collect() })
    }
}

fn bits_of(word: u32) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros().into())
}

impl Record {
    fn result(&self, side: u32) -> Option<BoxResult> {
        // The twin of `cell_of` in `shaders/search/board.wgsl`.
        let cells = |&[place, word]: &[u32; 2]| {
            let (y, column) = (i64::from(place / (side / 32)), i64::from(place % (side / 32)));
            bits_of(word)
                .map(move |bit| (Point::new(column / 4 * 128 + bit * 4 + column % 4, y), 1))
        };
        (self.has_settled == 1).then(|| BoxResult {
            lifespan: self.lifespan.into(),
            population: self.population.into(),
            leftovers: self.leftovers[..self.leftover_count as usize]
                .iter()
                .flat_map(cells)
                .collect(),
        })
    }
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    let shader = shader(&Rule::default(), BoxShape { side: 128, lanes: 32 });
    crate::gpu::assert_mirrors::<BatchUniform>(&shader);
    crate::gpu::assert_mirrors::<Sighting>(&shader);
    crate::gpu::assert_mirrors::<Record>(&shader);
}
