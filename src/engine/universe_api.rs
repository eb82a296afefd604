//! The methods of a [`Universe`] that are there for other programs, and their error.

use super::{Edit, EngineChoice, EngineError, EngineKind, Engines, Fill, StampMode, Universe};
use crate::cells::{Cells, Region};
use crate::geometry::{Point, Rect};
use crate::gpu::AdapterChoice;
use crate::pattern::{Pattern, check_cell};
use crate::progress::{CancelToken, Progress};

/// Why a universe could not do what was asked: the GPU failed, the memory or the coordinates
/// ran out, the work was cancelled, or a cell does not fit the rule.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UniverseError(pub(crate) EngineError);

impl UniverseError {
    /// Whether the work was stopped by a [`CancelToken`].
    pub fn is_cancelled(&self) -> bool {
        matches!(self.0, EngineError::Cancelled(_))
    }
}

fn refusal(reason: impl ToString) -> UniverseError {
    UniverseError(EngineError::Refused(reason.to_string()))
}

impl Universe {
    /// Makes a universe from a pattern. If the pattern is or becomes large and chaotic, it runs on
    /// the best hardware GPU. Every pattern also runs without a GPU.
    pub fn new(pattern: &Pattern) -> Result<Self, UniverseError> {
        let engines = Engines::new(AdapterChoice::default(), EngineChoice::Auto);
        Self::restore(engines, &pattern.clone().into(), &Progress::default()).map_err(UniverseError)
    }

    /// Makes a universe that stays on one engine. Fails if that engine cannot run the pattern.
    ///
    /// ```
    /// use lifescope::{EngineKind, Universe};
    ///
    /// let universe = Universe::with_engine(&"3o!".parse()?, EngineKind::Cpu)?;
    /// assert_eq!(universe.engine(), EngineKind::Cpu);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_engine(pattern: &Pattern, engine: EngineKind) -> Result<Self, UniverseError> {
        if let Some(reason) = engine.why_cannot_run(&pattern.rule) {
            return Err(refusal(reason));
        }
        let engines = Engines::new(AdapterChoice::default(), engine.into());
        Self::restore(engines, &pattern.clone().into(), &Progress::default()).map_err(UniverseError)
    }

    /// Advances by `generations`, and returns when they are done.
    ///
    /// If an unbounded pattern outgrows the memory, it stays whole at the last generation reached.
    pub fn step(&mut self, generations: u64) -> Result<(), UniverseError> {
        self.step_cancellable(generations, &CancelToken::new())
    }

    /// Like [`step`](Self::step), but it stops once `cancel` is cancelled. The cells are then
    /// whole, at the generation that they have reached.
    pub fn step_cancellable(
        &mut self,
        generations: u64,
        cancel: &CancelToken,
    ) -> Result<(), UniverseError> {
        let goal = self.generation().checked_add(generations);
        let goal = goal.ok_or(UniverseError(EngineError::GenerationOverflow))?;
        self.run_to(goal, &cancel.0).map_err(UniverseError)
    }

    /// The number of cells that are not dead. Fails if that is over `u64::MAX`.
    ///
    /// Here and in the bounds, the marks of a History or Super rule count as dead.
    pub fn population(&mut self) -> Result<u64, UniverseError> {
        let population = self.exact_population()?;
        population.try_into().map_err(|_| UniverseError(EngineError::PopulationOverflow))
    }

    /// The [`population`](Self::population) as a `u128`, which holds any number of cells.
    pub fn exact_population(&mut self) -> Result<u128, UniverseError> {
        Ok(self.extents().map_err(UniverseError)?.live.population)
    }

    /// The smallest rectangle around the cells that are not dead, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>, UniverseError> {
        Ok(self.extents().map_err(UniverseError)?.live.bounds)
    }

    /// Copies the cells, with their rule and generation.
    pub fn to_pattern(&self) -> Result<Pattern, UniverseError> {
        self.pattern(&Progress::default()).map_err(UniverseError)
    }

    /// Copies the cells in `rect`, which stay at their positions.
    pub fn copy(&self, rect: Rect) -> Result<Pattern, UniverseError> {
        let read = |rect| self.read(rect, &Progress::default());
        let cells = rect.clamped_to(self.loose_bounds()).map(read).transpose();
        let cells = cells.map_err(UniverseError)?.unwrap_or_default();
        let rule = self.rule().clone();
        Ok(Pattern { cells, rule, generation: self.generation(), ..Pattern::default() })
    }

    /// Gives each cell `(x, y, state)` its state. Set many at once, as each call takes
    /// microseconds. If one does not fit the rule or its grid, none is changed.
    ///
    /// ```
    /// use lifescope::{Pattern, Rect, Universe};
    ///
    /// let mut universe = Universe::new(&Pattern::default())?;
    /// universe.paste(&"2o$2o!".parse()?, 10, 20)?;
    /// universe.set_cells([(10, 20, 0), (-5, 3, 1)])?;
    /// universe.clear(Rect { x: 0, y: 21, width: 100, height: 100 })?;
    ///
    /// let part = universe.copy(Rect { x: -10, y: 0, width: 50, height: 50 })?;
    /// assert_eq!(part.cells()?, [(-5, 3, 1), (11, 20, 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_cells(
        &mut self,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<(), UniverseError> {
        let mut touched = Cells::default();
        let mut new = Cells::default();
        for (x, y, state) in cells {
            let cell = Point::new(x, y);
            check_cell(self.rule(), cell, state).map_err(refusal)?;
            touched.set(cell, 1);
            new.set(cell, state);
        }
        let [touched, new] = [touched, new].map(Region::from);
        self.edit(&[Edit::Stamp(&touched, StampMode::Erase), Edit::Stamp(&new, StampMode::Draw)])
    }

    /// Draws the cells of `pattern` that are not dead, moved by `x` and `y`. If one does not fit
    /// this universe's rule or its grid, none is drawn.
    pub fn paste(&mut self, pattern: &Pattern, x: i64, y: i64) -> Result<(), UniverseError> {
        let moved = pattern.moved_under(self.rule(), Point::new(x, y)).map_err(refusal)?;
        self.edit(&[Edit::Stamp(&moved.cells, StampMode::Draw)])
    }

    /// Kills every cell in `rect`.
    pub fn clear(&mut self, rect: Rect) -> Result<(), UniverseError> {
        let occupied = rect.clamped_to(self.loose_bounds());
        occupied.map_or(Ok(()), |rect| self.edit(&[Edit::Fill(rect, Fill::Clear)]))
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<(), UniverseError> {
        self.apply(edits, &Progress::default()).map_err(UniverseError)
    }
}
