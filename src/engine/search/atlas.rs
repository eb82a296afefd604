//! Steps the same starting cells on many small tori on the GPU, each under its own rule. The rules
//! are passed as tables, so a new set of rules compiles no shader.

use wgpu::Buffer;

use crate::geometry::Point;
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};
use crate::rule::Rule;

const ATLAS: Shader = Shader::fixed("atlas", wgsl!("search/atlas"));
const PLANE_WORDS: usize = AtlasGrid::SIDE * AtlasGrid::SIDE / 32;
const GENERATIONS_PER_SUBMISSION: u64 = 16;

mirror! {
    struct AtlasUniform as Atlas {
        tori: u32,
        planes: u32,
        states: u32,
        parity: u32,
    }
}

pub(crate) struct AtlasGrid {
    gpu: Gpu,
    rules: Buffer,
    /// The uniforms for even generations and for odd ones. `cells` is indexed in the same way.
    uniforms: [Buffer; 2],
    cells: [Buffer; 2],
    planes: usize,
    tori: usize,
    generation: u64,
}

/// A rule's entry in the shader's `rules`: 512 bits for even generations, and 512 for odd ones.
fn table(rule: &Rule) -> [u32; 32] {
    let local = rule.local().expect("an atlas has only rules on the 3×3 neighbourhood");
    std::array::from_fn(|word| {
        let lives = |bit: usize| {
            let arrangement = ((word % 16 * 32 + bit) as u16).reverse_bits() >> 7;
            local.lives_as_stored(arrangement, word as u64 / 16)
        };
        (0..32).fold(0, |bits, bit| bits | u32::from(lives(bit)) << bit)
    })
}

impl AtlasGrid {
    /// The width and height of each torus, in cells.
    pub const SIDE: usize = 128;

    /// Starts one torus for each rule. The rules must all have the same number of states, and the
    /// cells' positions are relative to a torus's top-left corner.
    pub fn new(
        gpu: &Gpu,
        rules: &[Rule],
        cells: &[(Point, u8)],
        generation: u64,
    ) -> Result<Self, GpuError> {
        let tori = rules.len();
        let planes = rules[0].planes() as usize;
        let mut words = vec![0_u32; planes * PLANE_WORDS];
        for &(cell, state) in cells {
            let index = cell.y as usize * Self::SIDE + cell.x as usize;
            for (bit, plane) in words.chunks_mut(PLANE_WORDS).enumerate() {
                plane[index / 32] |= u32::from(state >> bit & 1) << (index % 32);
            }
        }
        let start = || gpu.storage_from("atlas", &words.repeat(tori));
        let states = rules[0].states().into();
        let tables = rules.iter().map(table).collect::<Vec<_>>();
        let uniform = |parity| {
            gpu.uniform(&AtlasUniform { tori: tori as u32, planes: planes as u32, states, parity })
        };
        Ok(Self {
            gpu: gpu.clone(),
            rules: gpu.storage_from("rules", &tables)?,
            uniforms: [0, 1].map(uniform),
            cells: [start()?, start()?],
            planes,
            tori,
            generation,
        })
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn step(&mut self, mut generations: u64) -> Result<(), GpuError> {
        let kernel = self.gpu.kernel(&ATLAS, "main");
        let calls = [0, 1].map(|parity| {
            kernel.bind([
                ("atlas", &self.uniforms[parity]),
                ("rules", &self.rules),
                ("source", &self.cells[parity]),
                ("destination", &self.cells[1 - parity]),
            ])
        });
        while generations > 0 {
            let portion = generations.min(GENERATIONS_PER_SUBMISSION);
            self.gpu.run(self.gpu.compute(|pass| {
                for elapsed in 0..portion {
                    let parity = (self.generation.wrapping_add(elapsed) % 2) as usize;
                    calls[parity].dispatch(pass, (self.tori * PLANE_WORDS) as u64);
                }
            }))?;
            self.generation = self.generation.wrapping_add(portion);
            generations -= portion;
        }
        Ok(())
    }

    /// For each torus, the state of each cell in reading order.
    pub fn states(&self) -> Result<Vec<Vec<u8>>, GpuError> {
        let cells = &self.cells[(self.generation % 2) as usize];
        let length = self.planes * PLANE_WORDS;
        let words: Vec<u32> =
            self.gpu.run_and_read(self.gpu.encoder(), cells, 0..self.tori * length)?;
        let unpack = |torus: &[u32]| {
            let mut states = vec![0; Self::SIDE * Self::SIDE];
            for (plane, words) in torus.chunks(PLANE_WORDS).enumerate() {
                let occupied = states.chunks_mut(32).zip(words).filter(|&(_, &word)| word != 0);
                for (cells, word) in occupied {
                    for (bit, state) in cells.iter_mut().enumerate() {
                        *state |= ((word >> bit & 1) as u8) << plane;
                    }
                }
            }
            states
        };
        Ok(words.chunks(length).map(unpack).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::Cells;
    use crate::engine::tests::{assert_same, assert_translates, random_cells, rule};
    use crate::reference;

    #[test]
    #[ignore = "needs spirv-val; scripts/test runs it"]
    fn the_kernel_is_valid_spirv() {
        crate::engine::tests::assert_valid_spirv(&ATLAS);
    }

    #[test]
    fn each_torus_follows_its_own_rule() {
        assert_translates(&ATLAS);
        crate::gpu::assert_mirrors::<AtlasUniform>(&ATLAS);
        for family in [
            &["B3/S23", "B013/S23", "B2/S34H", "W30", "B0123478/S01234678"][..],
            &["345/2/5", "2a3/2e3-a/5"],
            &["/2/4"],
        ] {
            let rules: Vec<Rule> =
                family.iter().map(|text| rule(&format!("{text}:T128"))).collect();
            let start = random_cells(&rules[0], 1);
            let grid = rules[0].topology().extent();
            let place = |(cell, state): (Point, u8)| (cell - grid.min(), state);
            let placed: Vec<_> = start.to_vec().into_iter().map(place).collect();
            let mut atlas = AtlasGrid::new(&Gpu::for_tests(), &rules, &placed, 1).unwrap();
            atlas.step(19).unwrap();
            let tori = atlas.states().unwrap();
            assert_eq!(tori.len(), rules.len());
            for (rule, states) in rules.iter().zip(tori) {
                let found: Cells = grid.cells().zip(states).collect();
                assert_same(&found, &reference::run(&start, rule, 1, 19), rule);
            }
        }
    }
}
