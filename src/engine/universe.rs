//! The universe, as the rest of lifescope and other programs know it.

use std::fmt;
use std::time::Duration;

use super::grid::GridUniverse;
use super::{Count, Edit, Engine, Extent, Failure, Observer, Pace, Snapshot};
use crate::geometry::Rect;
use crate::gpu::{Choice, Gpu};
use crate::pattern::{Cells, Footprint, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;

/// Why the GPU could not do what was asked: there is none, it failed, or it is too small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UniverseError(Failure);

/// Cells on the GPU, with the rule that steps them.
///
/// ```
/// let acorn: lifescope::Pattern = "bo$3bo$2o2b3o!".parse()?;
/// let mut universe = lifescope::Universe::new(&acorn)?;
/// universe.step(5206)?;
/// assert_eq!(universe.population()?, 633);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Universe {
    pub(super) grid: GridUniverse,
}

impl Universe {
    /// Puts a pattern on the best adapter: a discrete GPU if there is one, software as a last resort.
    pub fn new(pattern: &Pattern) -> Result<Self, UniverseError> {
        let gpu = Gpu::open(&Choice::default()).map_err(|e| UniverseError(e.into()))?;
        let snapshot = Snapshot::from(pattern.clone());
        Self::restore(&Engine::new(gpu), &snapshot, &Progress::default()).map_err(UniverseError)
    }

    /// Runs so many generations, and waits for them.
    ///
    /// If an unbounded pattern outgrows the memory, it stays whole at the last generation reached.
    pub fn step(&mut self, generations: u64) -> Result<(), UniverseError> {
        let goal =
            self.generation().checked_add(generations).ok_or(UniverseError(Failure::TooLate))?;
        self.run_to(goal, &Progress::default()).map_err(UniverseError)
    }

    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        self.grid.rule()
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.grid.generation()
    }

    /// The number of cells that are not dead.
    pub fn population(&mut self) -> Result<u64, UniverseError> {
        Ok(self.extent().map_err(UniverseError)?.population)
    }

    /// The smallest rectangle around the cells that are not dead, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>, UniverseError> {
        Ok(self.extent().map_err(UniverseError)?.bounds)
    }

    /// Copies the cells back from the GPU, with their rule and generation.
    pub fn to_pattern(&self) -> Result<Pattern, UniverseError> {
        self.pattern(&Progress::default()).map_err(UniverseError)
    }

    pub(crate) fn restore(
        engine: &Engine,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        Ok(Self { grid: GridUniverse::restore(engine, snapshot, progress)? })
    }

    /// Becomes `snapshot`, and returns the universe that this was. A failure changes nothing.
    ///
    /// Where there is no room for both, the memory of this one is reused and none is returned.
    pub(crate) fn replace(
        &mut self,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Option<Self>, Failure> {
        match Self::restore(self.engine(), snapshot, progress) {
            Err(Failure::TooLarge { .. }) if self.grid.can_refill(&snapshot.rule) => {
                self.grid.refill(snapshot, progress).map(|()| None)
            }
            restored => Ok(Some(std::mem::replace(self, restored?))),
        }
    }

    /// Says at once if [`Self::replace`] would clearly find no room for a pattern.
    pub(crate) fn check_room(&self, footprint: Footprint) -> Result<(), Failure> {
        match self.grid.can_refill(footprint.rule) {
            true => Ok(()),
            false => self.engine().check_room(footprint),
        }
    }

    pub(crate) fn engine(&self) -> &Engine {
        self.grid.engine()
    }

    /// The generations that one step takes at full speed. Multiples of it run fastest.
    pub(crate) fn stride(&self) -> u64 {
        self.grid.stride()
    }

    /// Starts one portion of the work towards generation `goal`, and waits only if two are under
    /// way or the goal is reached. Returns the time that the portion should take.
    ///
    /// A step may take many portions, and until its last the cells stay as they are. After a
    /// failure they are whole, at [`Self::generation`].
    pub(crate) fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, Failure> {
        self.grid.advance(goal, pace, progress)
    }

    pub(crate) fn run_to(&mut self, goal: u64, progress: &Progress) -> Result<(), Failure> {
        let (start, quietly) = (self.generation(), progress.unseen());
        while self.generation() < goal {
            progress.report(self.generation() - start, goal - start)?;
            self.advance(goal, Pace::FASTEST, &quietly)?;
        }
        Ok(())
    }

    /// A rectangle that holds every cell that is not dead, known without counting.
    pub(crate) fn hull(&self) -> Rect {
        self.grid.hull()
    }

    /// Counts, and waits for the result.
    pub(crate) fn extent(&mut self) -> Result<Extent, Failure> {
        self.grid.extent()
    }

    /// Starts a count for [`Self::take_count`], unless one is under way.
    pub(crate) fn start_count(&mut self) -> Result<(), Failure> {
        self.grid.start_count()
    }

    /// The count that was started, once it has arrived.
    pub(crate) fn take_count(&mut self) -> Result<Option<Count>, Failure> {
        self.grid.take_count()
    }

    pub(crate) fn read(&self, rect: Rect, progress: &Progress) -> Result<Cells, Failure> {
        self.grid.read(rect, progress)
    }

    pub(crate) fn snapshot(&self, progress: &Progress) -> Result<Snapshot, Failure> {
        self.pattern(progress).map(Snapshot::from)
    }

    pub(crate) fn pattern(&self, progress: &Progress) -> Result<Pattern, Failure> {
        let (cells, rule) = (self.read(self.hull(), progress)?, self.rule().clone());
        Ok(Pattern { cells, rule, generation: self.generation(), ..Pattern::default() })
    }

    /// Makes all the edits in turn, or fails or is cancelled before it has changed a cell.
    pub(crate) fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), Failure> {
        self.grid.apply(edits, progress)
    }

    /// Changes the rule, its grid or both, and keeps the cells that fit. A failure changes nothing.
    ///
    /// A rule with fewer states keeps only the live cells.
    pub(crate) fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), Failure> {
        self.grid.set_rule(rule, progress)
    }

    /// Takes up what tuning has found since this universe was made. A failure changes nothing.
    pub(crate) fn adopt_tuning(&mut self, progress: &Progress) -> Result<(), Failure> {
        self.grid.set_rule(&self.rule().clone(), progress)
    }

    /// For showing the cells as they are now.
    pub(crate) fn observer(&mut self) -> Observer {
        let (version, loan) = self.grid.lend();
        let (gpu, rule) = (self.engine().gpu.clone(), self.rule().clone());
        Observer { gpu, rule, generation: self.generation(), version, hull: self.hull(), loan }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Universe({} at generation {})", self.rule(), self.generation())
    }
}
