//! Advancing a universe within a time limit.

use std::time::{Duration, Instant};

use super::grid::Version;
use super::stepper::{Step, Work};
use super::throttle::Throttle;
use super::{Failure, Universe, room};
use crate::progress::Progress;
use crate::rule::Background;

/// Where a universe is in time, and what it knows about the steps ahead.
pub(super) struct Clock {
    generation: u64,
    throttle: Throttle,
    /// A step of these cells that is partly done, and how many of its pieces are.
    unfinished: Option<(Version, Step, u32)>,
    /// For so many generations these cells cannot reach an edge that should not be there.
    safe: Option<(Version, u64)>,
}

impl Clock {
    pub fn at(generation: u64) -> Self {
        Self { generation, throttle: Throttle::default(), unfinished: None, safe: None }
    }
}

impl Universe {
    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.clock.generation
    }

    /// The generations that one step takes at full speed. Multiples of it run fastest.
    pub(crate) fn stride(&self) -> u64 {
        self.home.stepper.longest_step().into()
    }

    /// Steps to generation `goal`. After a failure the cells are whole, at [`Self::generation`].
    pub(crate) fn run_to(&mut self, goal: u64, progress: &Progress) -> Result<(), Failure> {
        let start = self.generation();
        while self.generation() < goal {
            progress.report(self.generation() - start, goal - start)?;
            self.advance(goal, Duration::from_millis(100), progress)?;
        }
        Ok(())
    }

    /// Steps towards generation `goal` for about `time`, and always does some work.
    ///
    /// A step that does not fit goes on in the next call. Meanwhile the cells stay as they are.
    pub(crate) fn advance(
        &mut self,
        goal: u64,
        time: Duration,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let deadline = Instant::now() + time;
        while self.generation() < goal {
            self.submit(goal - self.generation(), deadline, progress)?;
            // What is left of the time must be worth a submission's overhead.
            if Instant::now() + time / 8 >= deadline {
                break;
            }
        }
        Ok(())
    }

    /// Does one submission's share of the next `wanted` generations.
    fn submit(
        &mut self,
        wanted: u64,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<(), Failure> {
        // This comes first, since a grid that is laid anew may have a kernel with a shorter stride.
        let safe = self.safe_generations(wanted.min(self.stride()), progress)?;
        let version = self.grid().version();
        let alternates = self.rule().background() == Background::Alternating;
        let unfinished = self.clock.unfinished.take();
        let (step, done) = match unfinished {
            Some((of, step, done)) if of == version && u64::from(step.generations) <= wanted => {
                (step, done)
            }
            _ => {
                let generations = wanted.min(self.stride()) as u32;
                (Step { generations, background: alternates && self.generation() % 2 == 1 }, 0)
            }
        };
        let length = u64::from(step.generations);
        // After an odd step of a flashing rule, the next one is of another kind.
        let alike = if alternates && length % 2 == 1 { 1 } else { wanted / length };

        let home = &mut self.home;
        let pieces = home.stepper.pieces(&home.grid, step)?;
        if pieces == 0 {
            self.clock.generation += alike * length;
            return Ok(());
        }
        let started = Instant::now();
        let time = deadline.saturating_duration_since(started);
        let work = self.clock.throttle.plan(step, pieces, done, alike.min(safe / length), time);
        home.stepper.run(&mut home.grid, step, work)?;
        self.clock.throttle.record(step, pieces, work, started.elapsed());

        if let Work::Slice { first, count, is_last: false } = work {
            self.clock.unfinished = Some((home.grid.version(), step, first + count));
        } else {
            let generations = u64::from(work.repeats()) * length;
            self.clock.generation += generations;
            self.clock.safe = Some((home.grid.version(), safe - generations));
        }
        Ok(())
    }

    /// How long the cells can run without meeting a false edge. Makes that at least `needed`.
    fn safe_generations(&mut self, needed: u64, progress: &Progress) -> Result<u64, Failure> {
        if self.rule().topology().bounded().is_some() {
            return Ok(u64::MAX);
        }
        loop {
            match self.clock.safe {
                Some((of, safe)) if of == self.grid().version() && safe >= needed => {
                    return Ok(safe);
                }
                _ => {}
            }
            let bounds = self.extent()?.bounds;
            match room::safe_generations(self.rule(), self.grid().area(), bounds) {
                Some(safe) => self.clock.safe = Some((self.grid().version(), safe)),
                None => self.rehouse(None, progress).map_err(|failure| match failure {
                    Failure::Cancelled(_) => failure,
                    _ if failure.is_device_fault() => failure,
                    _ => Failure::Outgrown { generation: self.generation(), cause: failure.into() },
                })?,
            }
        }
    }
}
