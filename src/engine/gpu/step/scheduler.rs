//! Keeps the GPU busy with steps, two submissions at a time.

use std::collections::VecDeque;
use std::time::Duration;

use super::program::Program;
use super::stepper::{Step, Stepper, Work};
use super::throttle::{Effort, Throttle};
use crate::engine::gpu::buffers::Grid;
use crate::engine::{Pace, Version};
use crate::gpu::{GpuError, MOST_IN_FLIGHT, Ticket};
use crate::rule::Background;

/// What is asked of the next submission.
#[derive(Clone, Copy)]
pub(in crate::engine::gpu) struct Order {
    /// The generation of the grid's cells.
    pub from: u64,
    /// The generations that are left to the goal.
    pub wanted: u64,
    /// So many can pass before a cell meets an edge that should not be there. At least one step's.
    pub safe: u64,
    pub pace: Pace,
}

struct Submission {
    ticket: Ticket,
    effort: Effort,
    /// The front buffer once it is done.
    front: usize,
}

/// A step that is partly submitted.
struct Unfinished {
    of: Version,
    step: Step,
    pieces_done: u32,
}

pub(in crate::engine::gpu) struct Scheduler {
    stepper: Box<dyn Stepper>,
    background_alternates: bool,
    throttle: Throttle,
    in_flight: VecDeque<Submission>,
    /// The pieces of a step, as of the last submission that has ended. That is exact for all but
    /// a step's first slice, and zero stays zero. Otherwise it only sizes the work.
    pieces: u32,
    unfinished: Option<Unfinished>,
}

impl Scheduler {
    pub fn new(program: &Program, grid: &Grid) -> Result<Self, GpuError> {
        Ok(Self {
            stepper: program.stepper(grid)?,
            background_alternates: program.rule.background() == Background::Alternating,
            throttle: Throttle::default(),
            in_flight: VecDeque::new(),
            pieces: 0,
            unfinished: None,
        })
    }

    /// Goes on from what was learnt of the same rule on another grid.
    pub fn succeed(&mut self, earlier: &Self) {
        self.throttle = earlier.throttle;
    }

    pub fn longest_step(&self) -> u64 {
        self.stepper.longest_step().into()
    }

    /// Submits one portion of work, and returns the generations that it completes and the
    /// time that it should take.
    ///
    /// `before_flip` is called first if the front buffers will change.
    pub fn submit(
        &mut self,
        grid: &mut Grid,
        order: Order,
        before_flip: impl FnOnce(),
    ) -> Result<(u64, Duration), GpuError> {
        let (step, done) = self.next_step(grid, order);
        if self.stepper.is_prepared(grid, step) {
            self.wait_until(grid, MOST_IN_FLIGHT - 1)?;
        } else {
            self.finish(grid)?;
            self.pieces = self.stepper.prepare(grid, step)?;
        }
        let length = u64::from(step.generations);
        // After an odd step of a flashing rule, the next one is of another kind.
        let alike =
            if self.background_alternates && length % 2 == 1 { 1 } else { order.wanted / length };
        if self.pieces == 0 && done == 0 {
            return Ok((alike * length, Duration::ZERO));
        }

        let most_steps = alike.min(order.safe / length);
        let work = self.throttle.plan(step, self.pieces, done, most_steps, order.pace.portion);
        if work.ends_steps() {
            before_flip();
        }
        let ticket = self.stepper.submit(grid, step, work)?;
        let effort = Effort::of(step, self.pieces, work);
        self.in_flight.push_back(Submission { ticket, effort, front: grid.front });
        if let Work::Slice { first, count, is_last: false } = work {
            self.unfinished =
                Some(Unfinished { of: grid.version(), step, pieces_done: first + count });
        }
        let steps = if work.ends_steps() { work.repeats() } else { 0 };
        Ok((u64::from(steps) * length, self.throttle.estimate(effort)))
    }

    /// The step to work on, and how many of its pieces are done.
    fn next_step(&mut self, grid: &Grid, order: Order) -> (Step, u32) {
        let can_go_on = |unfinished: &Unfinished| {
            unfinished.of == grid.version()
                && u64::from(unfinished.step.generations) <= order.wanted.min(order.safe)
        };
        if let Some(Unfinished { step, pieces_done, .. }) = self.unfinished.take().filter(can_go_on)
        {
            return (step, pieces_done);
        }
        let generations = order.wanted.min(order.pace.longest_step).min(self.longest_step()) as u32;
        (Step { generations, background: self.background_alternates && order.from % 2 == 1 }, 0)
    }

    /// Waits for all that has been submitted.
    pub fn finish(&mut self, grid: &Grid) -> Result<(), GpuError> {
        self.wait_until(grid, 0)
    }

    /// Makes sure that all that has been submitted went well, before its cells are believed.
    pub fn verify(&self, grid: &Grid) -> Result<(), GpuError> {
        self.in_flight.iter().try_for_each(|Submission { ticket, front, .. }| {
            self.stepper.pieces_after(grid, ticket, *front).map(drop)
        })
    }

    fn wait_until(&mut self, grid: &Grid, left: usize) -> Result<(), GpuError> {
        let ended = self.in_flight.len().saturating_sub(left);
        for Submission { ticket, effort, front } in self.in_flight.drain(..ended) {
            self.pieces = self.stepper.pieces_after(grid, &ticket, front)?;
            self.throttle.record(effort, ticket.work_time()?);
        }
        Ok(())
    }

    /// The pieces of the next step, and the submissions that have not been waited for.
    #[cfg(test)]
    pub fn load(&self) -> (u32, usize) {
        (self.pieces, self.in_flight.len())
    }
}
