//! Steps rules on the 3×3 neighbourhood, several generations at a time, on awake tiles only.

use bytemuck::Zeroable;
use wgpu::{Buffer, BufferUsages, ComputePass};

use super::kernel::StepKernel;
use super::margins::Margins;
use super::stepper::{GpuStepper, StepSpec, Work};
use crate::engine::Version;
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::LISTS;
use crate::gpu::{
    BoundKernel, Commands, DispatchSize, GpuError, Shader, Ticket, mirror, test_mirrors, wgsl,
};
use crate::rule::Rule;

pub(super) const PLAN: Shader =
    Shader::fixed("plan", wgsl!("common/grid", "step/lists", "step/plan"));
pub(super) const RELIST: Shader = Shader::fixed(
    "relist",
    wgsl!("common/grid", "step/lists", "common/topology", "step/wake", "step/relist"),
);

mirror! {
    struct JobUniform as Job {
        generations: u32,
        background: u32,
        first: u32,
        count: u32,
        revision: u32,
    }

    struct ListSlice as ListSlice {
        awake_first: u32,
        awake_count: u32,
        rim_first: u32,
        rim_count: u32,
        generations: u32,
    }
}

/// The index at which `shaders/step/plan.wgsl` puts the size of a band's step dispatch.
fn step_dispatch(band: usize) -> usize {
    2 * band
}

fn margin_dispatch(band: usize) -> usize {
    2 * band + 1
}

/// The dispatches of a step that starts from one of the two buffers.
struct Calls {
    plan: BoundKernel,
    steps: Vec<BoundKernel>,
    wake_occupied: BoundKernel,
}

pub(super) struct TiledStepper {
    longest_step: u32,
    job: Buffer,
    lengths: Buffer,
    dispatches: Buffer,
    margins: Margins,
    unlist: BoundKernel,
    calls: [Calls; 2],
    /// The step and the version of the grid for which the tile lists are valid.
    listed_for: Option<(StepSpec, Version)>,
}

impl TiledStepper {
    pub fn new(grid: &Grid, rule: &Rule, kernel: &StepKernel) -> Result<Self, GpuError> {
        let gpu = &grid.gpu;
        let tiles = &grid.tiles;
        let bands = grid.bands.len() as u64;
        let longest_step =
            if kernel.depth > 1 && rule.can_step_beyond_edges() { kernel.depth } else { 1 };
        let job = gpu.uniform(&JobUniform::zeroed());
        let lengths = gpu.array::<u32>("list lengths", 1 + LISTS * bands)?;
        let capacity = LISTS / 2 * grid.layout.list_capacity();
        let list_set = || gpu.array::<u32>("list entries", capacity);
        let entries = [list_set()?, list_set()?];
        let slices = gpu.array::<ListSlice>("list slices", bands)?;
        let size = (step_dispatch(grid.bands.len()) * size_of::<DispatchSize>()) as u64;
        let dispatches =
            gpu.buffer("dispatches", size, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
        let lists = entries.each_ref().map(|entries| [("slices", &slices), ("entries", entries)]);
        let margins = Margins::new(grid, rule.topology(), longest_step, Some(lists))?;

        let step = gpu.kernel(&kernel.shader, "main");
        let branches = kernel.branches.as_ref().map(|branches| gpu.storage_from("tree", branches));
        let branches = branches.transpose()?;
        let tree = Vec::from_iter(branches.iter().map(|branches| ("branches", branches)));
        // Every band's uniform also describes the whole grid.
        let whole = &grid.bands[0].uniform;
        let parities = [0_u32, 1].map(|parity| gpu.uniform(&parity));
        let waking = |band, parity: usize| {
            [
                ("band", band),
                ("edges", &margins.edges),
                ("parity", &parities[parity]),
                ("tiles", tiles),
                ("lengths", &lengths),
                ("next_entries", &entries[1 - parity]),
            ]
        };
        let calls = [0, 1].map(|front| {
            let steps = grid.bands.iter().map(|band| {
                let buffers = [
                    ("job", &job),
                    ("source", &band.cells[front]),
                    ("destination", &band.cells[1 - front]),
                ];
                let wake = waking(&band.uniform, front);
                step.bind([&buffers[..], &tree, &lists[front], &wake].concat())
            });
            Calls {
                plan: gpu.kernel(&PLAN, "main").bind([
                    ("grid", whole),
                    ("job", &job),
                    ("parity", &parities[front]),
                    ("lengths", &lengths),
                    ("slices", &slices),
                    ("dispatches", &dispatches),
                ]),
                steps: steps.collect(),
                // This fills the lists of `front`, as a step from the other buffer would have.
                wake_occupied: gpu.kernel(&RELIST, "wake_occupied").bind(waking(whole, 1 - front)),
            }
        });
        let unlist = gpu.kernel(&RELIST, "unlist").bind([("tiles", tiles)]);
        let listed_for = None;
        let stepper =
            Self { longest_step, job, lengths, dispatches, margins, unlist, calls, listed_for };
        gpu.run(stepper.warm_up(grid))?;
        Ok(stepper)
    }

    /// Runs each kernel once, since some drivers compile at first use and would delay the first
    /// step. With empty lists and no generations, it only copies one tile to the back buffer.
    fn warm_up(&self, grid: &Grid) -> Commands {
        let calls = &self.calls[grid.front];
        let margin = self.margins.calls[grid.front].first().map(|(_, call)| call);
        let all = [&calls.plan, &calls.steps[0], &calls.wake_occupied, &self.unlist];
        grid.gpu.compute(|pass| {
            margin.into_iter().chain(all).for_each(|call| call.dispatch_2d(pass, 1, 1))
        })
    }

    fn record(&self, pass: &mut ComputePass, grid: &Grid, work: Work) {
        for front in (grid.front..).map(|n| n % 2).take(work.repeats() as usize) {
            let calls = &self.calls[front];
            calls.plan.dispatch_2d(pass, 1, 1);
            if work.starts_steps() {
                for (band, call) in &self.margins.calls[front] {
                    call.dispatch_indirect(pass, &self.dispatches, margin_dispatch(*band));
                }
            }
            for (band, call) in calls.steps.iter().enumerate() {
                call.dispatch_indirect(pass, &self.dispatches, step_dispatch(band));
            }
        }
    }
}

/// The number of tiles on the awake lists for a `front` buffer. It fails if the kernel has set the
/// fault flag, which comes first in `lengths`. `shaders/step/lists.wgsl` gives the layout.
fn awake_tiles(grid: &Grid, lengths: &[u32], front: usize) -> Result<u32, GpuError> {
    match lengths {
        [0, lists @ ..] => Ok(lists.chunks(LISTS as usize).map(|band| band[2 * front]).sum()),
        _ => Err(grid.gpu.distrust_subgroups()),
    }
}

impl GpuStepper for TiledStepper {
    fn longest_step(&self) -> u32 {
        self.longest_step
    }

    fn is_prepared(&self, grid: &Grid, step: StepSpec) -> bool {
        self.listed_for == Some((step, grid.version()))
    }

    fn prepare(&mut self, grid: &Grid, step: StepSpec) -> Result<u32, GpuError> {
        let mut encoder = grid.gpu.encoder();
        encoder.clear_buffer(&self.lengths, 0, None);
        let commands = grid.gpu.compute_after(encoder, |pass| {
            self.unlist.dispatch(pass, grid.layout.tiles());
            self.calls[grid.front].wake_occupied.dispatch(pass, grid.layout.tiles());
        });
        let all = 0..self.lengths.size() as usize / size_of::<u32>();
        let lengths = grid.gpu.run_and_read(commands, &self.lengths, all)?;
        self.listed_for = Some((step, grid.version()));
        awake_tiles(grid, &lengths, grid.front)
    }

    fn submit(&mut self, grid: &mut Grid, step: StepSpec, work: Work) -> Result<Ticket, GpuError> {
        let (first, count) = work.pieces();
        let background = if step.background { u32::MAX } else { 0 };
        let revision = grid.next_revision();
        let job = JobUniform { generations: step.generations, background, first, count, revision };
        grid.gpu.write_uniform(&self.job, &job);
        let ticket =
            grid.gpu.submit_timed(|pass| self.record(pass, grid, work), Some(&self.lengths))?;
        if work.ends_steps() {
            grid.record_steps(work.repeats());
            self.listed_for = Some((step, grid.version()));
        }
        Ok(ticket)
    }

    fn pieces_after(&self, grid: &Grid, ticket: &Ticket, front: usize) -> Result<u32, GpuError> {
        awake_tiles(grid, &ticket.read()?, front)
    }
}

test_mirrors!(PLAN => JobUniform, ListSlice);
