//! The same cells on many small tori, each under its own rule. Nothing is compiled for a rule.

use wgpu::Buffer;

use crate::geometry::Point;
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};
use crate::rule::Rule;

const ATLAS: Shader = Shader::fixed("atlas", wgsl!("search/atlas"));
const PLANE_WORDS: usize = AtlasGrid::SIDE * AtlasGrid::SIDE / 32;
/// The most generations in one submission.
const PORTION: u64 = 16;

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
    /// For even generations and for odd ones.
    uniforms: [Buffer; 2],
    cells: [Buffer; 2],
    planes: usize,
    tori: usize,
    generation: u64,
}

/// The rule's share of the shader's `rules`.
fn table(rule: &Rule) -> [u32; 32] {
    let local = rule.local().expect("an atlas has only rules on the 3×3 neighbourhood");
    std::array::from_fn(|word| {
        let lives = |bit: usize| {
            local.lives_as_stored(
                ((word % 16 * 32 + bit) as u16).reverse_bits() >> 7,
                word as u64 / 16,
            )
        };
        (0..32).fold(0, |bits, bit| bits | u32::from(lives(bit)) << bit)
    })
}

impl AtlasGrid {
    pub const SIDE: usize = 128;

    /// The rules must all have the same states. The cells count from a torus's top-left corner.
    pub fn new(
        gpu: &Gpu,
        rules: &[Rule],
        cells: &[(Point, u8)],
        generation: u64,
    ) -> Result<Self, GpuError> {
        let tori = rules.len();
        let planes = rules[0].planes() as usize;
        let mut words = vec![0_u32; planes * PLANE_WORDS];
        for (&(cell, state), plane) in
            cells.iter().flat_map(|cell| (0..planes).map(move |plane| (cell, plane)))
        {
            let place = cell.y as usize * Self::SIDE + cell.x as usize;
            words[plane * PLANE_WORDS + place / 32] |=
                u32::from(state >> plane & 1) << (place % 32);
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
            let portion = generations.min(PORTION);
            self.gpu.run(self.gpu.compute(|pass| {
                for elapsed in 0..portion {
                    calls[(self.generation.wrapping_add(elapsed) % 2) as usize]
                        .dispatch(pass, (self.tori * PLANE_WORDS) as u64);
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
                for (cells, word) in states.chunks_mut(32).zip(words).filter(|pair| *pair.1 != 0) {
                    (0..)
                        .zip(cells)
                        .for_each(|(bit, state)| *state |= ((word >> bit & 1) as u8) << plane);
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
            let placed: Vec<_> = start
                .to_vec()
                .into_iter()
                .map(|(cell, state)| (cell - grid.min(), state))
                .collect();
            let mut atlas = AtlasGrid::new(&Gpu::for_tests(), &rules, &placed, 1).unwrap();
            atlas.step(19).unwrap();
            for (rule, states) in rules.iter().zip(atlas.states().unwrap()) {
                let found: Cells = grid.cells().zip(states).collect();
                assert_same(&found, &reference::run(&start, rule, 1, 19), rule);
            }
        }
    }
}
