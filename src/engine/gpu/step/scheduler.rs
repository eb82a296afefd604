//! Keeps the GPU busy with steps, two submissions at a time.

use std::collections::VecDeque;
use std::time::Duration;

use super::program::StepProgram;
use super::stepper::{GpuStepper, StepSpec, Work};
use super::throttle::{Effort, Throttle};
use crate::engine::gpu::buffers::Grid;
use crate::engine::{Pace, Version};
use crate::gpu::{GpuError, MAX_IN_FLIGHT, Ticket};
use crate::rule::Background;

/// The goal and the limits of the next submission.
#[derive(Clone, Copy)]
pub(in crate::engine::gpu) struct StepRequest {
    /// The generation of the grid's cells.
    pub from: u64,
    /// The generations that are left to the goal.
    pub wanted: u64,
    /// The generations that can pass before a cell reaches the grid's edge on an unbounded axis.
    /// It is enough for at least one step.
    pub safe: u64,
    pub pace: Pace,
}

struct SubmittedSteps {
    ticket: Ticket,
    effort: Effort,
    /// The index of the front buffer once the submission is done.
    front: usize,
}

struct UnfinishedStep {
    version: Version,
    step: StepSpec,
    pieces_done: u32,
}

pub(in crate::engine::gpu) struct Scheduler {
    stepper: Box<dyn GpuStepper>,
    background_alternates: bool,
    throttle: Throttle,
    in_flight: VecDeque<SubmittedSteps>,
    /// The number of pieces in a step, as of the last submission that has ended. It is exact except
    /// at a step's first slice, where it only sizes the work. A step after an empty one is empty.
    pieces: u32,
    unfinished: Option<UnfinishedStep>,
}

impl Scheduler {
    pub fn new(program: &StepProgram, grid: &Grid) -> Result<Self, GpuError> {
        Ok(Self {
            stepper: program.stepper(grid)?,
            background_alternates: program.rule.background() == Background::Alternating,
            throttle: Throttle::default(),
            in_flight: VecDeque::new(),
            pieces: 0,
            unfinished: None,
        })
    }

    /// Takes over the speed that an `earlier` scheduler measured for the same rule on another grid.
    pub fn inherit_throttle(&mut self, earlier: &Self) {
        self.throttle = earlier.throttle;
    }

    pub fn longest_step(&self) -> u64 {
        self.stepper.longest_step().into()
    }

    /// Submits one portion of work, and returns the generations that it completes and the
    /// time that it should take.
    ///
    /// If the front and back buffers will swap, `before_flip` is called before the submission.
    pub fn submit(
        &mut self,
        grid: &mut Grid,
        request: StepRequest,
        before_flip: impl FnOnce(),
    ) -> Result<(u64, Duration), GpuError> {
        let (step, done) = self.next_step(grid, request);
        if self.stepper.is_prepared(grid, step) {
            self.wait_until(grid, MAX_IN_FLIGHT - 1)?;
        } else {
            self.finish(grid)?;
            self.pieces = self.stepper.prepare(grid, step)?;
        }
        let length = u64::from(step.generations);
        // Where the background alternates, a step of odd length differs from the step after it.
        let equal_steps =
            if self.background_alternates && length % 2 == 1 { 1 } else { request.wanted / length };
        if self.pieces == 0 && done == 0 {
            return Ok((equal_steps * length, Duration::ZERO));
        }

        let max_steps = equal_steps.min(request.safe / length);
        let work = self.throttle.plan(step, self.pieces, done, max_steps, request.pace.portion);
        if work.ends_steps() {
            before_flip();
        }
        let ticket = self.stepper.submit(grid, step, work)?;
        let effort = Effort::of(step, self.pieces, work);
        self.in_flight.push_back(SubmittedSteps { ticket, effort, front: grid.front });
        if let Work::Slice { first, count, is_last: false } = work {
            self.unfinished =
                Some(UnfinishedStep { version: grid.version(), step, pieces_done: first + count });
        }
        let steps = if work.ends_steps() { work.repeats() } else { 0 };
        Ok((u64::from(steps) * length, self.throttle.estimate(effort)))
    }

    /// Returns the step to work on, and how many of its pieces are already done.
    fn next_step(&mut self, grid: &Grid, request: StepRequest) -> (StepSpec, u32) {
        if let Some(UnfinishedStep { version, step, pieces_done }) = self.unfinished.take()
            && version == grid.version()
            && u64::from(step.generations) <= request.wanted.min(request.safe)
        {
            return (step, pieces_done);
        }
        let longest = request.pace.longest_step.min(self.longest_step());
        let background = self.background_alternates && request.from % 2 == 1;
        (StepSpec { generations: request.wanted.min(longest) as u32, background }, 0)
    }

    /// Waits for all submitted work.
    pub fn finish(&mut self, grid: &Grid) -> Result<(), GpuError> {
        self.wait_until(grid, 0)
    }

    /// Waits for all submitted work and checks that it succeeded, so that the cells can be trusted.
    pub fn verify(&self, grid: &Grid) -> Result<(), GpuError> {
        self.in_flight.iter().try_for_each(|SubmittedSteps { ticket, front, .. }| {
            self.stepper.pieces_after(grid, ticket, *front).map(drop)
        })
    }

    /// Waits until at most `remaining` submissions are in flight.
    fn wait_until(&mut self, grid: &Grid, remaining: usize) -> Result<(), GpuError> {
        let ended = self.in_flight.len().saturating_sub(remaining);
        for SubmittedSteps { ticket, effort, front } in self.in_flight.drain(..ended) {
            self.pieces = self.stepper.pieces_after(grid, &ticket, front)?;
            self.throttle.record(effort, ticket.work_time()?);
        }
        Ok(())
    }

    /// The number of pieces in the next step, and of submissions that have not been waited for.
    #[cfg(test)]
    pub fn pieces_and_in_flight(&self) -> (u32, usize) {
        (self.pieces, self.in_flight.len())
    }
}
