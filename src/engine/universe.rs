//! The universe, as the rest of lifescope and other programs know it.

use std::fmt;
use std::time::Duration;

use super::backend::Backend;
use super::observer::Source;
use super::policy::{EngineSwitcher, place};
use super::{
    Count, Edit, EngineChoice, EngineError, EngineKind, Engines, Extent, Extents, Observer, Pace,
    Snapshot,
};
use crate::cells::{Cells, Region};
use crate::geometry::Rect;
use crate::gpu::{Bytes, Choice};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::Rule;

/// Why a universe could not do what was asked: the GPU failed, or the memory or the
/// coordinates ran out.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UniverseError(EngineError);

/// Cells with the rule that steps them, on the GPU, on the CPU's cores or in HashLife, whichever is
/// fastest.
///
/// ```
/// let acorn: lifescope::Pattern = "bo$3bo$2o2b3o!".parse()?;
/// let mut universe = lifescope::Universe::new(&acorn)?;
/// universe.step(5206)?;
/// assert_eq!(universe.population()?, 633);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Universe {
    pub(super) backend: Backend,
    pub(super) engines: Engines,
    switcher: EngineSwitcher,
}

impl Universe {
    /// Takes a pattern. If it is or becomes large and chaotic, it runs on the best real GPU. Every
    /// pattern also runs without one.
    pub fn new(pattern: &Pattern) -> Result<Self, UniverseError> {
        let engines = Engines::new(Choice::default(), EngineChoice::Auto);
        Self::restore(engines, &pattern.clone().into(), &Progress::default()).map_err(UniverseError)
    }

    /// Runs so many generations, and waits for them.
    ///
    /// If an unbounded pattern outgrows the memory, it stays whole at the last generation reached.
    pub fn step(&mut self, generations: u64) -> Result<(), UniverseError> {
        let goal = self
            .generation()
            .checked_add(generations)
            .ok_or(UniverseError(EngineError::TooLate))?;
        self.run_to(goal, &Progress::default()).map_err(UniverseError)
    }

    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        self.backend.rule()
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.backend.generation()
    }

    /// The number of cells that are not dead. Fails if that is over `u64::MAX`.
    ///
    /// Here and in the bounds, the marks of a History or Super rule count as dead.
    pub fn population(&mut self) -> Result<u64, UniverseError> {
        self.exact_population()?.try_into().map_err(|_| UniverseError(EngineError::TooMany))
    }

    /// The same, however many there are.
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

    pub(crate) fn restore(
        engines: impl Into<Engines>,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let engines = engines.into();
        let backend = place(&engines, snapshot, progress)?;
        let mut universe = Self { backend, engines, switcher: EngineSwitcher::new() };
        universe.share_memory();
        Ok(universe)
    }

    /// A universe to take the place of this one, whose memory does not count against it.
    fn successor(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<Self, EngineError> {
        self.engines.hold(0);
        Self::restore(&self.engines, snapshot, progress).inspect_err(|_| self.share_memory())
    }

    /// Tells the other universes what this one takes, and keeps it within what they leave.
    fn share_memory(&mut self) {
        self.backend.bytes().into_iter().for_each(|bytes| self.engines.hold(bytes));
        self.backend.limit_memory(self.engines.max_memory());
    }

    /// Goes on with these engines, which may have another GPU. The cells must be in main memory.
    pub(crate) fn set_engines(&mut self, engines: Engines) {
        assert_ne!(self.engine(), EngineKind::Gpu);
        self.engines = engines;
        self.share_memory();
    }

    /// Becomes `snapshot`, and returns the universe that this was. A failure changes nothing.
    ///
    /// Where there is no room for both, the memory of this one is reused and none is returned.
    pub(crate) fn replace(
        &mut self,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        match (self.successor(snapshot, progress), &mut self.backend) {
            (Err(EngineError::TooLarge { .. }), Backend::Grid(grid))
                if grid.can_refill(&snapshot.rule) =>
            {
                grid.refill(snapshot, progress).map(|()| None)
            }
            (restored, _) => Ok(Some(std::mem::replace(self, restored?))),
        }
    }

    pub(crate) fn engines(&self) -> &Engines {
        &self.engines
    }

    /// The one that has the cells now.
    pub(crate) fn engine(&self) -> EngineKind {
        self.backend.kind()
    }

    /// Moves the cells if they are not on that engine, and the rule allows. A failure changes nothing.
    pub(crate) fn choose(
        &mut self,
        choice: EngineChoice,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let is_on_software =
            self.engine() == EngineKind::Gpu && self.engines.grid_for_stepping().is_none();
        let fixed = self.engines.choosing(choice).fixed_for(self.rule());
        if let Some(kind) = fixed.or(is_on_software.then_some(EngineKind::Cpu)) {
            self.move_to(kind, progress)?;
        }
        self.engines.choice = choice;
        self.switcher = EngineSwitcher::new();
        Ok(())
    }

    /// Puts the cells on that engine for now, whichever is chosen. It must be able to run the rule.
    pub(crate) fn move_to(
        &mut self,
        kind: EngineKind,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.engine() != kind {
            self.switcher.force(&mut self.backend, kind, &self.engines, progress)?;
        }
        Ok(())
    }

    /// Frees what the engine keeps only to be quicker. A failure changes nothing.
    pub(crate) fn drop_caches(&mut self, progress: &Progress) -> Result<(), EngineError> {
        match &mut self.backend {
            Backend::Grid(_) => {}
            Backend::Cpu(cpu) => cpu.drop_caches(),
            Backend::HashLife(_) => {
                let snapshot = self.snapshot(progress)?;
                self.backend =
                    Backend::restore(&self.engines, EngineKind::HashLife, &snapshot, progress)?;
            }
        }
        Ok(())
    }

    /// Does some `work`. If the engine has no room for it, the others get the cells in turn and try.
    fn wherever_there_is_room<T>(
        &mut self,
        progress: &Progress,
        work: impl Fn(&mut Backend) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        self.share_memory();
        let mut others = self.engines.instead_of(self.backend.kind(), self.backend.rule());
        let mut result = work(&mut self.backend);
        while result.as_ref().is_err_and(EngineError::is_for_want_of_room)
            && let Some(kind) = others.next()
        {
            self.switcher.note_no_room_on(self.backend.kind());
            result = result.or_else(|failure| {
                match self.switcher.force(&mut self.backend, kind, &self.engines, progress) {
                    Ok(()) => work(&mut self.backend),
                    Err(other) => Err(failure.unless_fatal(other)),
                }
            });
        }
        result
    }

    /// The generations that one step takes at full speed. Multiples of it run fastest.
    pub(crate) fn stride(&self) -> u64 {
        match &self.backend {
            Backend::Grid(grid) => grid.stride(),
            Backend::Cpu(cpu) => cpu.stride(),
            Backend::HashLife(_) => 1 << 63,
        }
    }

    /// Does or starts one portion of the work towards generation `goal`. The GPU is waited for only
    /// if two are under way or the goal is reached. Returns the time that the portion should take.
    ///
    /// A step may take many portions, and until its last the cells stay as they are. After a
    /// failure they are whole, at [`Self::generation`].
    pub(crate) fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let before = self.generation();
        if before < goal && pace.may_change_engines && self.engines.fixed_for(self.rule()).is_none()
        {
            self.switcher.review(&mut self.backend, &self.engines, goal, pace, progress)?;
        }
        let work =
            self.wherever_there_is_room(progress, |backend| backend.advance(goal, pace, progress))?;
        self.switcher.record(self.generation() - before, work);
        Ok(work.elapsed)
    }

    /// The generation, with a share for the part of a long step that is done. For progress bars.
    pub(crate) fn headway(&self) -> u64 {
        let more = match &self.backend {
            Backend::Grid(_) => 0,
            Backend::Cpu(cpu) => cpu.headway(),
            Backend::HashLife(hashlife) => hashlife.headway(),
        };
        self.generation().saturating_add(more)
    }

    pub(crate) fn run_to(&mut self, goal: u64, progress: &Progress) -> Result<(), EngineError> {
        let start = self.generation();
        let quietly = progress.unseen();
        while self.generation() < goal {
            progress.report(self.headway() - start, goal - start)?;
            self.advance(goal, Pace::FASTEST, &quietly)?;
        }
        Ok(())
    }

    /// A rectangle that holds every cell that is not dead, known without waiting for the GPU.
    pub(crate) fn loose_bounds(&self) -> Rect {
        self.backend.loose_bounds()
    }

    /// Counts all cells that are not dead, marks too, and waits for the result.
    pub(crate) fn extent(&mut self) -> Result<Extent, EngineError> {
        self.backend.extent()
    }

    pub(crate) fn extents(&mut self) -> Result<Extents, EngineError> {
        self.backend.extents()
    }

    /// The live cells of `rect`. Marks do not count.
    pub(crate) fn population_within(&mut self, rect: Rect) -> Result<u128, EngineError> {
        Ok(match &mut self.backend {
            Backend::Grid(grid) => grid.population_within(rect)?,
            Backend::Cpu(cpu) => cpu.population_within(rect),
            Backend::HashLife(hashlife) if hashlife.rule().marks().is_some() => {
                hashlife.read(rect).odd_cells().population()
            }
            Backend::HashLife(hashlife) => hashlife.read(rect).population(),
        })
    }

    /// Counts if that needs no wait. Otherwise it starts a count for [`Self::take_count`], unless
    /// one is under way.
    pub(crate) fn start_count(&mut self) -> Result<Option<Extents>, EngineError> {
        match &mut self.backend {
            Backend::Grid(grid) => grid.start_count().map(|()| None),
            in_main_memory => in_main_memory.extents().map(Some),
        }
    }

    /// The count that was started, once it has arrived.
    pub(crate) fn take_count(&mut self) -> Result<Option<Count>, EngineError> {
        if let Backend::Grid(grid) = &mut self.backend { grid.take_count() } else { Ok(None) }
    }

    /// Whether a copy of the cells in `rect` would take no more than `limit`.
    pub(crate) fn fits(&mut self, rect: Rect, Bytes(limit): Bytes) -> Result<bool, EngineError> {
        if let Backend::HashLife(hashlife) = &self.backend {
            return Ok(hashlife.read(rect).bytes() <= limit);
        }
        let planes = self.rule().planes();
        if Cells::most_bytes(rect, u64::MAX, planes) <= limit {
            return Ok(true);
        }
        let Extent { population, bounds } = self.extent()?;
        let filled = bounds.and_then(|bounds| bounds.intersection(rect));
        Ok(filled
            .is_none_or(|filled| Cells::most_bytes(filled, population as u64, planes) <= limit))
    }

    pub(crate) fn read(&self, rect: Rect, progress: &Progress) -> Result<Region, EngineError> {
        self.backend.read(rect, progress)
    }

    /// All the cells, unless they are too many to list.
    pub(crate) fn cells(&self, progress: &Progress) -> Result<Cells, EngineError> {
        Ok(self.read(self.loose_bounds(), progress)?.into_listed(progress)?)
    }

    pub(crate) fn snapshot(&self, progress: &Progress) -> Result<Snapshot, EngineError> {
        self.backend.snapshot(progress)
    }

    pub(crate) fn pattern(&self, progress: &Progress) -> Result<Pattern, EngineError> {
        let cells = self.read(self.loose_bounds(), progress)?;
        let rule = self.rule().clone();
        Ok(Pattern { cells, rule, generation: self.generation(), ..Pattern::default() })
    }

    /// Makes all the edits in turn, or fails or is cancelled before it has changed a cell.
    pub(crate) fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        self.wherever_there_is_room(progress, |backend| backend.apply(edits, progress))
    }

    /// Changes the rule, its grid or both, and keeps the cells that fit. A failure changes nothing.
    ///
    /// [`Rule::inherit`] says what becomes of their states.
    pub(crate) fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), EngineError> {
        self.share_memory();
        let fixed = self.engines.fixed_for(rule);
        if let Backend::Grid(grid) = &mut self.backend
            && match fixed {
                Some(kind) => kind == EngineKind::Gpu,
                None => self.engines.starts_on_the_gpu(rule, grid.occupied_area()?),
            }
            && grid.can_take(rule)
        {
            match grid.set_rule(rule, progress) {
                Err(failure) if fixed.is_none() && failure.is_for_want_of_room() => {}
                result => return result.map(|()| self.switcher = EngineSwitcher::new()),
            }
        }
        let before = self.rule().clone();
        let inherited = |state| rule.inherit(&before, state);
        let keeps_states = (0..before.states()).all(|state| inherited(state as u8) == state as u8);
        if let Backend::Cpu(cpu) = &mut self.backend
            && fixed.is_none_or(|kind| kind == EngineKind::Cpu)
            && keeps_states
            && (rule.planes(), rule.topology()) == (before.planes(), before.topology())
        {
            cpu.set_rule(rule);
            self.switcher = EngineSwitcher::new();
            return Ok(());
        }
        let kept = self.loose_bounds().intersection(rule.topology().extent());
        let mut cells = kept.map_or(Ok(Region::default()), |kept| self.read(kept, progress))?;
        if !keeps_states {
            cells.map_states(inherited);
        }
        let snapshot = Snapshot::of_cells(rule.clone(), self.generation(), cells);
        *self = self.successor(&snapshot, progress)?;
        Ok(())
    }

    /// Takes up what tuning has found since this universe was made. A failure changes nothing.
    pub(crate) fn adopt_tuning(&mut self, progress: &Progress) -> Result<(), EngineError> {
        let rule = self.rule().clone();
        if let Backend::Grid(grid) = &mut self.backend {
            grid.set_rule(&rule, progress)
        } else {
            Ok(())
        }
    }

    /// For showing the cells as they are now.
    pub(crate) fn observer(&mut self) -> Observer {
        self.share_memory();
        let (version, source, area) = match &mut self.backend {
            Backend::Grid(grid) => {
                let (version, loan) = grid.lend();
                (version, Source::Grid(loan), grid.loose_bounds())
            }
            Backend::Cpu(cpu) => {
                let (version, tiles) = cpu.share();
                (version, Source::Tiles(tiles), cpu.rule().topology().extent())
            }
            Backend::HashLife(hashlife) => {
                (hashlife.version(), Source::Tree(hashlife.tree().clone()), Rect::PLANE)
            }
        };
        let rule = self.rule().clone();
        let generation = self.generation();
        Observer { rule, generation, version, source, area, wraps: false }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Universe({} at generation {})", self.rule(), self.generation())
    }
}
