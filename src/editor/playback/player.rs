//! Moves a document forward a portion at a time, running or seeking.

use std::time::{Duration, Instant};

use super::Speed;
use super::pacer::Pacer;
use crate::editor::document::Document;
use crate::engine::{EngineError, EngineKind, Pace};
use crate::progress::Progress;
use crate::view::Sampling;

/// Going back recomputes about so much stepping at most, unless checkpoints are slow to take.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(250);
/// Counts and checkpoints each take at most one part in so many of the time.
const UPKEEP_SHARE: u32 = 32;
/// A count this quick is made for every picture, where there is time to spare.
const QUICK_COUNT: Duration = Duration::from_millis(3);

/// Unless each frame is to have one leap, steps stop growing when they take this long.
const PATIENCE: Duration = Duration::from_millis(60);
/// Doubling waits so long on each speed.
const DOUBLING: Duration = Duration::from_millis(250);

/// What the view asks of the stepping.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Allowance {
    /// The time for one portion of work.
    pub portion: Duration,
    /// The time for all the work between two pictures.
    pub turn: Duration,
    pub sampling: Option<Sampling>,
}

/// What one portion of work has done.
#[derive(Clone, Copy, Default)]
pub(in crate::editor) struct Portion {
    /// The time that the GPU should take over it.
    pub work: Duration,
    pub has_moved: bool,
    pub has_arrived: bool,
}

/// How long something that is done now and then took, and how much time has gone by since.
#[derive(Clone, Copy, Default)]
struct Periodic {
    took: Duration,
    since: Duration,
}

impl Periodic {
    fn is_due(&self) -> bool {
        self.since >= self.took * UPKEEP_SHARE
    }
}

#[derive(Default)]
pub(in crate::editor) struct Player {
    is_running: bool,
    pub is_doubling: bool,
    /// How long it has run at this speed.
    at_speed: Duration,
    pacer: Pacer,
    is_sampling: bool,
    counting: Periodic,
    counting_selection: Periodic,
    checkpointing: Periodic,
}

impl Player {
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn run(&mut self) {
        self.is_running = true;
        self.pacer.restart();
    }

    pub fn pause(&mut self) {
        self.is_running = false;
    }

    pub fn speed(&self) -> Speed {
        self.pacer.speed()
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.pacer.set_speed(speed);
        self.at_speed = Duration::ZERO;
    }

    pub fn speed_reached(&self) -> Option<f64> {
        self.pacer.reached().filter(|_| self.is_running)
    }

    /// Whether the engine, and not the speed, is the limit.
    pub fn is_behind(&self) -> bool {
        !self.is_running || self.pacer.is_behind()
    }

    pub fn pass(&mut self, elapsed: Duration) {
        self.counting.since += elapsed;
        self.counting_selection.since += elapsed;
        if self.is_running {
            self.pacer.pass(elapsed);
            self.at_speed += elapsed;
        }
    }

    /// How long until a run has work to do.
    pub fn wait(&self, document: &Document) -> Duration {
        let universe = &document.universe;
        match (self.pacer.is_under_way(universe.generation()), self.is_sampling) {
            (true, _) => Duration::ZERO,
            (false, true) => self.pacer.wait(1),
            (false, false) => self.pacer.wait(self.pacer.step_length(universe.stride())),
        }
    }

    /// How to step, for the document and for one that keeps in step with it.
    pub fn pace(&self, document: &Document, allowance: Allowance) -> Pace {
        let mut pace = Pace { portion: allowance.portion, ..Pace::FASTEST };
        if self.is_running && document.universe.seek.is_none() {
            if !self.is_sampling {
                pace.longest_step = self.pacer.step_length(document.universe.stride());
            }
            if self.speed().leap().is_none() {
                pace.max_leap_time = PATIENCE;
            }
            pace.generations_after_goal = u64::MAX;
        }
        pace
    }

    /// Submits one portion of a seek, or else of a run. None if nothing is due.
    pub fn advance(
        &mut self,
        document: &mut Document,
        allowance: Allowance,
        progress: &Progress,
    ) -> Result<Option<Portion>, EngineError> {
        let universe = &document.universe;
        let before = universe.generation();
        let stride = universe.stride();
        let mut progress = progress.clone();
        let goal = if let Some(seek) = universe.seek {
            progress = if seek.can_stop { progress } else { progress.uncancellable() };
            progress.report(universe.progress_generation() - seek.from, seek.goal - seek.from)?;
            seek.goal
        } else {
            let sampling = allowance.sampling;
            if std::mem::replace(&mut self.is_sampling, sampling.is_some()) != sampling.is_some() {
                self.pacer.reconsider();
            }
            let goal =
                self.is_running.then(|| self.pacer.goal(before, stride, sampling, allowance.turn));
            let Some(goal) = goal.flatten() else { return Ok(None) };
            if goal == before {
                return Err(EngineError::GenerationOverflow);
            }
            goal
        };
        let pace = self.pace(document, allowance);
        let universe = &mut document.universe;
        let work = universe.advance(goal, pace, &progress.unreported())?;
        let now = universe.generation();
        universe.seek.take_if(|seek| seek.goal == now);
        self.pacer.advanced(now - before, work);
        self.checkpointing.since += work;
        if self.is_doubling && self.is_running && now == goal && self.at_speed >= DOUBLING {
            self.set_speed(self.speed().faster(EngineKind::HashLife.can_run(universe.rule())));
        }
        if let Some(count) = universe.take_count()? {
            document.statistics.add_count(count.generation, count.extents);
            self.counting.took = count.took;
        }
        Ok(Some(Portion { work, has_moved: now > before, has_arrived: now == goal }))
    }

    /// Counts for a picture that is taken on the move. Unless there is time to spare, the count
    /// queues behind the steps and arrives with a later picture.
    pub fn count_if_due(&mut self, document: &mut Document) -> Result<(), EngineError> {
        let is_idle = !self.is_behind() && !self.pacer.is_under_way(document.universe.generation());
        if is_idle && (self.counting.is_due() || self.counting.took < QUICK_COUNT) {
            let started = Instant::now();
            document.recount()?;
            self.counting = Periodic { took: started.elapsed(), since: Duration::ZERO };
        } else if self.counting.is_due() {
            self.counting.since = Duration::ZERO;
            let universe = &mut document.universe;
            let started = Instant::now();
            if let Some(extents) = universe.start_count()? {
                document.statistics.add_count(universe.generation(), extents);
                self.counting.took = started.elapsed();
            }
        }
        if self.counting_selection.is_due()
            || (is_idle && self.counting_selection.took < QUICK_COUNT)
        {
            let started = Instant::now();
            document.count_selection()?;
            self.counting_selection = Periodic { took: started.elapsed(), since: Duration::ZERO };
        }
        Ok(())
    }

    /// Being cancelled only puts it off.
    pub fn checkpoint_if_due<'a>(
        &mut self,
        mut documents: impl Iterator<Item = &'a mut Document>,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.checkpointing.is_due() && self.checkpointing.since >= CHECKPOINT_INTERVAL {
            let started = Instant::now();
            let result = documents
                .try_for_each(|document| document.universe.checkpoint(&progress.unreported()));
            self.checkpointing = Periodic { took: started.elapsed(), since: Duration::ZERO };
            if !matches!(result, Err(EngineError::Cancelled(_))) {
                return result;
            }
        }
        Ok(())
    }
}
