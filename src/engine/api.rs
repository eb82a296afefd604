//! What other programs can do with a [`Universe`].

use std::fmt;

use super::{Engine, Failure, Snapshot, Universe};
use crate::geometry::Rect;
use crate::gpu::{Choice, Gpu};
use crate::pattern::Pattern;
use crate::progress::Progress;

/// Why the GPU could not do what was asked: there is none, it failed, or it is too small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UniverseError(Failure);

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

    pub(crate) fn pattern(&self, progress: &Progress) -> Result<Pattern, Failure> {
        let cells = self.read(self.grid().area(), progress)?;
        Ok(Pattern {
            cells,
            rule: self.rule().clone(),
            generation: self.generation(),
            ..Pattern::default()
        })
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Universe({} at generation {})", self.rule(), self.generation())
    }
}
