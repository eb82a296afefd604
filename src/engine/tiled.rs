//! Steps rules on the 3×3 neighbourhood, several generations at a time, on awake tiles only.

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::grid::{Grid, Version};
use super::kernel::StepKernel;
use super::margins::Margins;
use super::stepper::{Step, Stepper, Work};
use crate::geometry::Orientation;
use crate::gpu::{Call, GpuError, Shader, wgsl};
use crate::rule::{Axis, Rule, Surface};

pub(super) const PLAN: Shader = Shader::fixed("plan", wgsl!("grid", "lists", "plan"));
pub(super) const WAKE: Shader = Shader::fixed("wake", wgsl!("grid", "lists", "topology", "wake"));

/// Matches `Job` in `shaders/lists.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct JobUniform {
    generations: u32,
    background: u32,
    first: u32,
    count: u32,
    revision: u32,
}

/// The dispatches of a step that starts from one of the two buffers.
struct Calls {
    plan: Call,
    steps: Vec<Call>,
    wake: Call,
    rouse: Call,
}

pub(super) struct TiledStepper {
    longest_step: u32,
    job: Buffer,
    lengths: Buffer,
    dispatches: Buffer,
    margins: Margins,
    forget: Call,
    calls: [Calls; 2],
    /// The step and the cells that the lists are right for.
    listed_for: Option<(Step, Version)>,
    awake: u32,
}

/// Whether cells that are stepped in the margin stay equal to the cells that they stand for.
fn can_fuse(rule: &Rule) -> bool {
    let is_symmetric = |mirror| rule.local().is_some_and(|local| local.is_symmetric(mirror));
    match rule.topology().surface() {
        Surface::Plane | Surface::Torus { .. } => true,
        Surface::Klein { twisted: Axis::X, .. } => is_symmetric(Orientation::FLIP_X),
        Surface::Klein { twisted: Axis::Y, .. } => is_symmetric(Orientation::FLIP_Y),
        Surface::Cross | Surface::Sphere => false,
    }
}

impl TiledStepper {
    pub fn new(grid: &Grid, rule: &Rule, kernel: &StepKernel) -> Result<Self, GpuError> {
        let (gpu, tiles, bands) = (&grid.gpu, &grid.tiles, grid.bands.len() as u64);
        let longest_step = if can_fuse(rule) { kernel.shape.depth() } else { 1 };
        let job = gpu.uniform(&JobUniform::zeroed());
        let lengths = gpu.storage("list lengths", 4 * (1 + 4 * bands))?;
        let entries = gpu.storage("list entries", 4 * 4 * grid.layout.list_capacity())?;
        let windows = gpu.storage("list windows", 20 * bands)?;
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let dispatches = gpu.buffer("dispatches", 16 * (1 + 2 * bands), usage)?;
        let margins =
            Margins::new(grid, rule.topology(), longest_step, Some([&windows, &entries]))?;

        let step = gpu.kernel(&kernel.shader, "main");
        let (whole, edges) = (&grid.bands[0].uniform, &margins.edges);
        let parities = [0_u32, 1].map(|parity| gpu.uniform(&parity));
        let calls = [0, 1].map(|front| {
            let (parity, other) = (&parities[front], &parities[1 - front]);
            let steps = grid.bands.iter().map(|band| {
                let (source, destination) = (&band.cells[front], &band.cells[1 - front]);
                step.bind([&band.uniform, &job, source, destination, tiles, &windows, &entries])
            });
            let wake = [whole, edges, &job, parity, tiles, &lengths, &entries];
            // Rousing fills this side's lists, as the step before would have.
            let mut rouse = wake.map(Some);
            (rouse[2], rouse[3]) = (None, Some(other));
            Calls {
                plan: gpu.kernel(&PLAN, "main").bind([
                    whole,
                    &job,
                    parity,
                    &lengths,
                    &windows,
                    &dispatches,
                ]),
                steps: steps.collect(),
                wake: gpu.kernel(&WAKE, "after_step").bind(wake),
                rouse: gpu.kernel(&WAKE, "rouse").bind(rouse),
            }
        });
        let forget = gpu.kernel(&WAKE, "forget").bind([None, None, None, None, Some(tiles)]);
        let stepper = Self {
            longest_step,
            job,
            lengths,
            dispatches,
            margins,
            forget,
            calls,
            listed_for: None,
            awake: 0,
        };
        gpu.run(stepper.warm_up(grid))?;
        Ok(stepper)
    }

    /// Some drivers compile a kernel when it first runs, which should not be in the first step.
    ///
    /// With empty lists and a job of no generations, this only copies the first tile to the back.
    fn warm_up(&self, grid: &Grid) -> CommandEncoder {
        let calls = &self.calls[grid.front];
        let margin = self.margins.calls[grid.front].first().map(|(_, call)| call);
        let all = [&calls.plan, &calls.steps[0], &calls.wake, &calls.rouse, &self.forget];
        grid.gpu.compute(|pass| {
            margin.into_iter().chain(all).for_each(|call| call.dispatch_2d(pass, 1, 1))
        })
    }

    fn record(&self, grid: &Grid, work: Work) -> CommandEncoder {
        grid.gpu.compute(|pass| {
            for front in (grid.front..).map(|n| n % 2).take(work.repeats() as usize) {
                let calls = &self.calls[front];
                calls.plan.dispatch_2d(pass, 1, 1);
                if work.starts_steps() {
                    for (band, call) in &self.margins.calls[front] {
                        call.dispatch_indirect(pass, &self.dispatches, 2 + 2 * band);
                    }
                }
                for (band, call) in calls.steps.iter().enumerate() {
                    call.dispatch_indirect(pass, &self.dispatches, 1 + 2 * band);
                }
                if work.ends_steps() {
                    calls.wake.dispatch_indirect(pass, &self.dispatches, 0);
                }
            }
        })
    }

    /// Runs the work, and learns how many tiles are then on the awake lists of side `front`.
    fn run_and_count(
        &mut self,
        grid: &Grid,
        encoder: CommandEncoder,
        front: usize,
    ) -> Result<(), GpuError> {
        let lengths: Vec<u32> =
            grid.gpu.run_and_read(encoder, &self.lengths, 0..1 + 4 * grid.bands.len())?;
        if lengths[0] != 0 {
            return Err(grid.gpu.distrust_subgroups());
        }
        self.awake = lengths[1..].chunks(4).map(|band| band[2 * front]).sum();
        Ok(())
    }
}

impl Stepper for TiledStepper {
    fn longest_step(&self) -> u32 {
        self.longest_step
    }

    fn pieces(&mut self, grid: &Grid, step: Step) -> Result<u32, GpuError> {
        if self.listed_for != Some((step, grid.version())) {
            let mut encoder = grid.gpu.encoder();
            encoder.clear_buffer(&self.lengths, 0, None);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            self.forget.dispatch(&mut pass, grid.layout.tiles());
            self.calls[grid.front].rouse.dispatch(&mut pass, grid.layout.tiles());
            drop(pass);
            self.run_and_count(grid, encoder, grid.front)?;
            self.listed_for = Some((step, grid.version()));
        }
        Ok(self.awake)
    }

    fn run(&mut self, grid: &mut Grid, step: Step, work: Work) -> Result<(), GpuError> {
        let (first, count) = work.pieces();
        let background = if step.background { u32::MAX } else { 0 };
        let revision = grid.next_revision();
        grid.gpu.write(
            &self.job,
            &JobUniform { generations: step.generations, background, first, count, revision },
        );
        let encoder = self.record(grid, work);
        if !work.ends_steps() {
            return grid.gpu.run(encoder);
        }
        self.run_and_count(grid, encoder, (grid.front + work.repeats() as usize) % 2)?;
        grid.stepped(work.repeats());
        self.listed_for = Some((step, grid.version()));
        Ok(())
    }
}
