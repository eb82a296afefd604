//! A pattern that lives on the GPU: making one, reading it and changing it.

use super::count::{Counter, Extent};
use super::edit::Transfer;
use super::grid::Grid;

use super::room::{self, Padding};
use super::stepper::{Program, Stepper};
use super::stepping::Clock;
use super::{Engine, Failure, Fill, Ink, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, Footprint, is_too_far};
use crate::progress::Progress;
use crate::rule::Rule;

/// Ash is one live cell in 35. A pattern thinner than one in so many is mostly asleep.
const SPARSE: u64 = 25;

/// A grid with all that belongs to that grid alone.
pub(super) struct Home {
    pub grid: Grid,
    pub stepper: Box<dyn Stepper>,
    pub counter: Counter,
}

impl Home {
    /// An empty grid with room for cells within `bounds`.
    fn new(
        engine: &Engine,
        program: &Program,
        bounds: Option<Rect>,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        if bounds.is_some_and(is_too_far) {
            return Err(Failure::TooFar);
        }
        let allocate = |padding| {
            let area = room::area_for(&program.rule, bounds, padding);
            Grid::new(&engine.gpu, area, program.cut(), progress)
        };
        let grid = match allocate(Padding::Generous) {
            Err(Failure::TooLarge { .. }) => allocate(Padding::Tight),
            result => result,
        }?;
        Ok(Self { stepper: program.stepper(&grid)?, counter: Counter::new(&grid)?, grid })
    }

    /// Puts a snapshot's cells on the empty grid.
    fn populate(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<(), Failure> {
        if let Some((area, soup)) = snapshot.soup {
            self.grid.fill(area, Fill::Soup(soup), progress)?;
        }
        self.grid.upload(&snapshot.cells, Ink::Draw, progress)?;
        Ok(())
    }
}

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
    pub(super) engine: Engine,
    pub(super) program: Program,
    pub(super) home: Home,
    pub(super) clock: Clock,
}

impl Universe {
    pub(crate) fn restore(
        engine: &Engine,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let program = Program::new(&snapshot.rule, engine.shape());
        let mut home = Home::new(engine, &program, snapshot.bounds(), progress)?;
        home.populate(snapshot, progress)?;
        Ok(Self { engine: engine.clone(), program, home, clock: Clock::at(snapshot.generation) })
    }

    /// Becomes `snapshot`, and returns the universe that this was. A failure changes nothing.
    ///
    /// Where there is no room for a second grid like this one, it is reused and none is returned.
    pub(crate) fn replace(
        &mut self,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Option<Self>, Failure> {
        match Self::restore(&self.engine, snapshot, progress) {
            Err(Failure::TooLarge { .. }) if self.has_grid_for(&snapshot.rule) => {
                self.fill(self.grid().area(), Fill::Clear, progress)?;
                self.home.populate(snapshot, &progress.uncancellable())?;
                self.clock = Clock::at(snapshot.generation);
                Ok(None)
            }
            restored => Ok(Some(std::mem::replace(self, restored?))),
        }
    }

    fn has_grid_for(&self, rule: &Rule) -> bool {
        rule == self.rule() && rule.topology().bounded().is_some()
    }

    /// Says at once if [`Self::replace`] would clearly find no room for a pattern.
    pub(crate) fn check_room(&self, footprint: Footprint) -> Result<(), Failure> {
        if self.has_grid_for(footprint.rule) { Ok(()) } else { self.engine.check_room(footprint) }
    }

    pub(crate) fn snapshot(&self, progress: &Progress) -> Result<Snapshot, Failure> {
        let cells = self.read(self.grid().area(), progress)?;
        Ok(Snapshot::of_cells(self.rule().clone(), self.generation(), cells))
    }

    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        &self.program.rule
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.home.grid
    }

    pub(crate) fn extent(&mut self) -> Result<Extent, Failure> {
        Ok(self.home.counter.count(&self.home.grid)?)
    }

    pub(crate) fn read(&self, rect: Rect, progress: &Progress) -> Result<Cells, Failure> {
        self.grid().download(rect, progress)
    }

    /// Changes the rule, its grid or both, and keeps the cells that fit. A failure changes nothing.
    ///
    /// A rule with fewer states keeps only the live cells.
    pub(crate) fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), Failure> {
        let program = Program::new(rule, self.engine.shape());
        let drops_dying = rule.states() < self.rule().states();
        if program.cut() == self.program.cut()
            && rule.topology() == self.rule().topology()
            && !drops_dying
        {
            self.home.stepper = program.stepper(&self.home.grid)?;
        } else {
            let kept = self.extent()?.bounds.and_then(|b| b.intersection(rule.topology().extent()));
            let mut home = Home::new(&self.engine, &program, kept, progress)?;
            if let Some(kept) = kept {
                home.grid.copy_from(
                    self.grid(),
                    Transfer { drops_dying, ..Transfer::in_place(kept) },
                    progress,
                )?;
            }
            self.home = home;
        }
        self.program = program;
        self.clock = Clock::at(self.generation());
        Ok(())
    }

    /// Lays the grid anew around its cells and `more`. A failure changes nothing.
    pub(super) fn rehouse(
        &mut self,
        more: Option<Rect>,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Extent { population, bounds } = self.extent()?;
        let is_sparse = bounds.is_some_and(|bounds| population < bounds.area() / SPARSE);
        let shape = self.engine.shape();
        let program =
            Program::new(self.rule(), if is_sparse { shape.for_sparse_cells() } else { shape });
        let wanted = bounds.into_iter().chain(more).reduce(Rect::union);
        let mut home = Home::new(&self.engine, &program, wanted, progress)?;
        if let Some(bounds) = bounds {
            home.grid.copy_from(self.grid(), Transfer::in_place(bounds), progress)?;
        }
        (self.home, self.program) = (home, program);
        Ok(())
    }

    /// Grows the grid, where it is unbounded, until it holds `rect`.
    pub(crate) fn make_room(&mut self, rect: Rect, progress: &Progress) -> Result<(), Failure> {
        match rect.intersection(self.rule().topology().extent()) {
            Some(rect) if !self.grid().area().encloses(rect) => self.rehouse(Some(rect), progress),
            _ => Ok(()),
        }
    }

    // The edits below can fail or be cancelled only before they change a cell.

    pub(crate) fn fill(
        &mut self,
        rect: Rect,
        fill: Fill,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Some(rect) = rect.intersection(self.rule().topology().extent()) else { return Ok(()) };
        if fill != Fill::Clear {
            self.make_room(rect, progress)?;
        }
        self.home.grid.fill(rect, fill, &progress.uncancellable())
    }

    /// Draws or erases the cells that are not dead. Their states must be the rule's.
    pub(crate) fn stamp(
        &mut self,
        cells: &Cells,
        ink: Ink,
        progress: &Progress,
    ) -> Result<(), Failure> {
        if let (Some(bounds), Ink::Draw) = (cells.bounds(), ink) {
            self.make_room(bounds, progress)?;
        }
        self.home.grid.upload(cells, ink, &progress.uncancellable())
    }

    /// Lifts the cells of `from`, turns them, and puts them down over all that is at `to`.
    pub(crate) fn transplant(
        &mut self,
        from: Rect,
        orientation: Orientation,
        to: Point,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let mut lifted = Grid::new(&self.engine.gpu, from, self.program.cut(), progress)?;
        lifted.copy_from(self.grid(), Transfer::in_place(from), progress)?;
        self.make_room(Rect::new(to, orientation.size(from.size())), progress)?;
        let (grid, progress) = (&mut self.home.grid, progress.uncancellable());
        grid.fill(from, Fill::Clear, &progress)?;
        grid.copy_from(&lifted, Transfer { from, orientation, to, drops_dying: false }, &progress)
    }
}
