//! Steps Larger than Life. `shaders/step/strips.wgsl` explains the method.

use wgpu::{Buffer, ComputePass};

use super::ltl_kernels::LtlKernels;
use super::margins::Margins;
use super::spans::StencilSpan;
use super::stepper::{GpuStepper, StepSpec, Work};
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::{BLOCK, BLOCK_BYTES};
use crate::gpu::{BoundKernel, GpuError, Ticket, mirror};
use crate::rule::{LargerThanLife, Rule};

/// The most memory for the differences of one piece.
const SCRATCH_BYTES: u64 = 32 << 20;
/// The most work in one piece, in blocks times the length of the neighbourhood's outline. It takes
/// a real GPU some milliseconds.
const PIECE_WORK: u64 = 1 << 26;
/// The rough factor by which a software driver is slower than a real GPU.
const SOFTWARE_SLOWDOWN: u64 = 64;
/// The loop iterations to aim for in one dispatch. Mesa's software driver silently ends a shader's
/// loops after 65,535.
const BATCH_ITERATIONS: u32 = 1 << 14;

mirror! {
    struct StripsUniform as Strips {
        first: u32,
        count: u32,
        rows: u32,
        corner_points_up: u32,
        resumes: u32,
    }
}

/// A group of strips of one band. It is the smallest unit of work that the scheduler submits.
struct StripGroup {
    strips: u64,
    /// For each front buffer, a differences call for each batch of spans, and the totals call.
    calls: [(Vec<BoundKernel>, BoundKernel); 2],
}

pub(super) struct LtlStepper {
    margins: Margins,
    margin_blocks: u64,
    revision: Buffer,
    /// For each buffer of a pair, a uniform that says whether the background of its cells is alive.
    backgrounds: [Buffer; 2],
    /// The rows of a strip, including the lead of 2 × range rows above it.
    strip_length: u64,
    pieces: Vec<StripGroup>,
    is_prepared: bool,
}

impl LtlStepper {
    /// The height of a tile. Under Larger than Life tiles never sleep, and only tell the view and
    /// the counts where there are cells.
    pub const TILE_ROWS: u32 = 64;

    pub fn new(grid: &Grid, rule: &Rule, ltl: &LargerThanLife) -> Result<Self, GpuError> {
        let gpu = &grid.gpu;
        let layout = &grid.layout;
        let range = rule.range();
        let mut kernels = LtlKernels::new(rule, ltl);
        if kernels.spans.is_empty() {
            kernels.spans.push(bytemuck::Zeroable::zeroed());
        }
        // A strip is long enough that its lead of 2 × range rows is a third of the work at most.
        let rows = (4 * range).max(Self::TILE_ROWS).min(layout.band_rows);
        let strip_length = u64::from(rows + 2 * range);
        let strip_bytes = strip_length * u64::from(kernels.difference_bits) * BLOCK_BYTES;
        let strips_in = |band| (layout.rows(band).len() as u32).div_ceil(rows) * layout.columns();
        let work = PIECE_WORK / if gpu.is_software() { SOFTWARE_SLOWDOWN } else { 1 };
        let outline: u64 = kernels.spans.iter().map(|span| u64::from(span.length)).sum();
        let affordable = (SCRATCH_BYTES / strip_bytes).min(work / strip_length / outline.max(1));
        let piece_strips = (affordable as u32).clamp(1, strips_in(0));

        let scratch = gpu.storage("differences", u64::from(piece_strips) * strip_bytes)?;
        let batches = batches(&kernels.spans).map(|spans| gpu.storage_from("spans", spans));
        let batches = batches.collect::<Result<Vec<_>, _>>()?;
        let revision = gpu.uniform(&grid.next_revision());
        let backgrounds = [0, 1].map(|_| gpu.uniform(&0_u32));
        let [differences, totals] =
            [&kernels.differences, &kernels.totals].map(|shader| gpu.kernel(shader, "main"));
        let corner_points_up = rule.lattice().points_up(layout.area.min()).into();
        let mut pieces = Vec::new();
        for (number, band) in grid.bands.iter().enumerate() {
            for first in (0..strips_in(number)).step_by(piece_strips as usize) {
                let count = piece_strips.min(strips_in(number) - first);
                let strips = [0, 1].map(|resumes| {
                    gpu.uniform(&StripsUniform { first, count, rows, corner_points_up, resumes })
                });
                let calls = [0, 1].map(|front| {
                    let shared = [
                        ("band", &band.uniform),
                        ("source", &band.cells[front]),
                        ("differences", &scratch),
                    ];
                    let batch = |(number, spans): (usize, _)| {
                        let own = [("strips", &strips[number.min(1)]), ("spans", spans)];
                        differences.bind(shared.into_iter().chain(own))
                    };
                    let rest = [
                        ("strips", &strips[0]),
                        ("destination", &band.cells[1 - front]),
                        ("tiles", &grid.tiles),
                        ("revision", &revision),
                        ("background", &backgrounds[front]),
                    ];
                    let batches: Vec<BoundKernel> = batches.iter().enumerate().map(batch).collect();
                    (batches, totals.bind(shared.into_iter().chain(rest)))
                });
                pieces.push(StripGroup { strips: count.into(), calls });
            }
        }
        // Some drivers compile a kernel when it first runs. This writes only the back buffer.
        let (differences, totals) = &pieces[0].calls[grid.front];
        gpu.run(gpu.compute(|pass| {
            [&differences[0], totals].iter().for_each(|call| call.dispatch(pass, 1))
        }))?;

        let margins = Margins::new(grid, rule.topology(), range, None)?;
        let around = layout.columns() * range + layout.band_rows * range.div_ceil(BLOCK as u32);
        Ok(Self {
            margins,
            margin_blocks: 2 * u64::from(around),
            revision,
            backgrounds,
            strip_length,
            pieces,
            is_prepared: false,
        })
    }
}

impl GpuStepper for LtlStepper {
    fn longest_step(&self) -> u32 {
        1
    }

    fn is_prepared(&self, _: &Grid, _: StepSpec) -> bool {
        self.is_prepared
    }

    fn prepare(&mut self, _: &Grid, _: StepSpec) -> Result<u32, GpuError> {
        self.is_prepared = true;
        Ok(self.pieces.len() as u32)
    }

    fn pieces_after(&self, _: &Grid, ticket: &Ticket, _: usize) -> Result<u32, GpuError> {
        ticket.wait().map(|()| self.pieces.len() as u32)
    }

    fn submit(&mut self, grid: &mut Grid, step: StepSpec, work: Work) -> Result<Ticket, GpuError> {
        let (first, count) = work.pieces();
        grid.gpu.write_uniform(&self.revision, &grid.next_revision());
        for (front, buffer) in self.backgrounds.iter().enumerate() {
            grid.gpu.write_uniform(buffer, &u32::from(step.background == (front == grid.front)));
        }
        let record = |pass: &mut ComputePass| {
            for front in (grid.front..).map(|n| n % 2).take(work.repeats() as usize) {
                for (_, call) in self.margins.calls[front].iter().filter(|_| work.starts_steps()) {
                    call.dispatch(pass, self.margin_blocks);
                }
                for piece in self.pieces.iter().skip(first as usize).take(count as usize) {
                    let (batches, totals) = &piece.calls[front];
                    for differences in batches {
                        differences.dispatch(pass, piece.strips * self.strip_length);
                    }
                    totals.dispatch(pass, piece.strips);
                }
            }
        };
        let ticket = grid.gpu.submit_timed(record, None)?;
        if work.ends_steps() {
            grid.record_steps(work.repeats());
        }
        Ok(ticket)
    }
}

/// Cuts the spans into batches of one dispatch each.
fn batches(spans: &[StencilSpan]) -> impl Iterator<Item = &[StencilSpan]> {
    let mut iterations = 0;
    spans.split_inclusive(move |span| {
        iterations += 1 + span.length;
        let is_full = iterations >= BATCH_ITERATIONS;
        if is_full {
            iterations = 0;
        }
        is_full
    })
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    let rule: Rule = "Bugs".parse().unwrap();
    let differences = LtlKernels::new(&rule, rule.ltl().unwrap()).differences;
    crate::gpu::assert_mirrors::<StripsUniform>(&differences);
    crate::gpu::assert_mirrors::<StencilSpan>(&differences);
}
