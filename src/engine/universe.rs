//! The [`Universe`]: the one interface through which the rest of lifescope advances, counts, copies
//! and edits cells. `universe_api.rs` has the simpler methods that other programs call.

use std::fmt;
use std::time::Duration;

use super::backend::Backend;
use super::observer::ObservedCells;
use super::policy::{EngineSwitcher, restore_on_best_engine};
use super::{
    BackgroundCount, Edit, EngineChoice, EngineError, EngineKind, Engines, Extent, Extents,
    Observer, Pace, Snapshot,
};
use crate::cells::{Cells, Region};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::Rule;

/// Cells with the rule that steps them, on the GPU, on the CPU's cores or in HashLife, whichever
/// is fastest.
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
    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        self.backend.rule()
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.backend.generation()
    }

    pub(crate) fn restore(
        engines: impl Into<Engines>,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let engines = engines.into();
        let backend = restore_on_best_engine(&engines, snapshot, progress)?;
        let mut universe = Self { backend, engines, switcher: EngineSwitcher::new() };
        universe.share_memory();
        Ok(universe)
    }

    /// Makes a universe to replace this one. This one's memory does not count against the limit.
    fn successor(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<Self, EngineError> {
        self.engines.record_memory_use(0);
        Self::restore(&self.engines, snapshot, progress).inspect_err(|_| self.share_memory())
    }

    /// Records this universe's memory use for the others that share the user's limit, and limits
    /// this universe to what they leave.
    fn share_memory(&mut self) {
        if let Some(bytes) = self.backend.bytes() {
            self.engines.record_memory_use(bytes);
        }
        self.backend.limit_memory(self.engines.max_memory());
    }

    /// Switches to `engines`, which may have another GPU. The cells must not be on the GPU.
    pub(crate) fn set_engines(&mut self, engines: Engines) {
        assert_ne!(self.engine(), EngineKind::Gpu);
        self.engines = engines;
        self.share_memory();
    }

    /// Replaces this universe with `snapshot`, and returns the old one. A failure changes nothing.
    ///
    /// If the GPU has no room for both, the old universe's memory is reused and `None` is returned.
    pub(crate) fn replace(
        &mut self,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        match (self.successor(snapshot, progress), &mut self.backend) {
            (Err(EngineError::TooLarge { .. }), Backend::Gpu(gpu))
                if gpu.can_refill(&snapshot.rule) =>
            {
                gpu.refill(snapshot, progress).map(|()| None)
            }
            (restored, _) => Ok(Some(std::mem::replace(self, restored?))),
        }
    }

    pub(crate) fn engines(&self) -> &Engines {
        &self.engines
    }

    /// The engine that holds the cells now.
    pub fn engine(&self) -> EngineKind {
        self.backend.kind()
    }

    /// Sets the choice of engine, and moves the cells to the chosen engine if it can run the rule.
    /// An automatic choice takes them off a software adapter. A failure changes nothing.
    pub(crate) fn choose_engine(
        &mut self,
        choice: EngineChoice,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let is_on_software =
            self.engine() == EngineKind::Gpu && self.engines.gpu_for_stepping().is_none();
        let fixed = self.engines.with_choice(choice).chosen_for(self.rule());
        if let Some(kind) = fixed.or(is_on_software.then_some(EngineKind::Cpu)) {
            self.move_to(kind, progress)?;
        }
        self.engines.choice = choice;
        self.switcher = EngineSwitcher::new();
        Ok(())
    }

    /// Moves the cells to an engine without changing the choice. The engine must support the rule.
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
            Backend::Gpu(_) => {}
            Backend::Cpu(cpu) => cpu.drop_caches(),
            Backend::HashLife(_) => {
                let snapshot = self.snapshot(progress)?;
                self.backend =
                    Backend::restore(&self.engines, EngineKind::HashLife, &snapshot, progress)?;
            }
        }
        Ok(())
    }

    /// Does `work` on the cells. If their engine runs out of room, moves them to each of the other
    /// engines in turn and tries again.
    fn with_fallback_engines<T>(
        &mut self,
        progress: &Progress,
        work: impl Fn(&mut Backend) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        self.share_memory();
        let mut others = self.engines.fallbacks_for(self.backend.kind(), self.backend.rule());
        let mut result = work(&mut self.backend);
        while result.as_ref().is_err_and(EngineError::is_out_of_room)
            && let Some(kind) = others.next()
        {
            self.switcher.note_no_room_on(self.backend.kind());
            result = result.or_else(|failure| {
                match self.switcher.force(&mut self.backend, kind, &self.engines, progress) {
                    Ok(()) => work(&mut self.backend),
                    Err(other) => Err(failure.or_if_fatal(other)),
                }
            });
        }
        result
    }

    /// The generations that one step takes at full speed. Multiples of it run fastest.
    pub(crate) fn stride(&self) -> u64 {
        match &self.backend {
            Backend::Gpu(gpu) => gpu.stride(),
            Backend::Cpu(cpu) => cpu.stride(),
            Backend::HashLife(_) => 1 << 63,
        }
    }

    /// Does or starts one portion of the work towards generation `goal`, and returns the time that
    /// the portion should take. Waits for the GPU only if two portions are under way or the goal is
    /// reached.
    ///
    /// A step may take many portions, and the cells stay as they are until the last of them. After
    /// a failure the cells are intact, at [`Self::generation`].
    pub(crate) fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let before = self.generation();
        let may_move = pace.may_change_engines && self.engines.chosen_for(self.rule()).is_none();
        if before < goal && may_move {
            self.switcher.review(&mut self.backend, &self.engines, goal, pace, progress)?;
        }
        let work =
            self.with_fallback_engines(progress, |backend| backend.advance(goal, pace, progress))?;
        self.switcher.record(self.generation() - before, work);
        Ok(work.elapsed)
    }

    /// The generation plus the finished share of a long step that is under way, for progress bars.
    pub(crate) fn progress_generation(&self) -> u64 {
        let more = match &self.backend {
            Backend::Gpu(_) => 0,
            Backend::Cpu(cpu) => cpu.partial_generations(),
            Backend::HashLife(hashlife) => hashlife.partial_generations(),
        };
        self.generation().saturating_add(more)
    }

    pub(crate) fn run_to(&mut self, goal: u64, progress: &Progress) -> Result<(), EngineError> {
        self.run_at(Pace::FASTEST, goal, progress)
    }

    pub(crate) fn run_at(
        &mut self,
        pace: Pace,
        goal: u64,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let start = self.generation();
        let quietly = progress.unreported();
        while self.generation() < goal {
            progress.report(self.progress_generation() - start, goal - start)?;
            self.advance(goal, pace, &quietly)?;
        }
        Ok(())
    }

    delegate::delegate! {
        to self.backend {
            /// A rectangle that holds every cell that is not dead, known with no wait for the GPU.
            pub(crate) fn loose_bounds(&self) -> Rect;
            /// Counts all cells that are not dead, marks too, and waits for the result.
            pub(crate) fn extent(&mut self) -> Result<Extent, EngineError>;
            pub(crate) fn extents(&mut self) -> Result<Extents, EngineError>;
            pub(crate) fn snapshot(&self, progress: &Progress) -> Result<Snapshot, EngineError>;
        }
    }

    /// The number of live cells in `rect`. Marks do not count.
    pub(crate) fn population_within(&mut self, rect: Rect) -> Result<u128, EngineError> {
        Ok(match &mut self.backend {
            Backend::Gpu(gpu) => gpu.population_within(rect)?,
            Backend::Cpu(cpu) => cpu.population_within(rect),
            Backend::HashLife(hashlife) if hashlife.rule().marks().is_some() => {
                hashlife.read(rect).odd_cells().population()
            }
            Backend::HashLife(hashlife) => hashlife.read(rect).population(),
        })
    }

    /// Returns the extents if counting needs no wait for the GPU. Otherwise starts a count for
    /// [`Self::take_count`], unless one is under way, and returns `None`.
    pub(crate) fn start_count(&mut self) -> Result<Option<Extents>, EngineError> {
        match &mut self.backend {
            Backend::Gpu(gpu) => gpu.start_count().map(|()| None),
            in_main_memory => in_main_memory.extents().map(Some),
        }
    }

    /// The result of [`Self::start_count`], once it has arrived from the GPU.
    pub(crate) fn take_count(&mut self) -> Result<Option<BackgroundCount>, EngineError> {
        if let Backend::Gpu(gpu) = &mut self.backend { gpu.take_count() } else { Ok(None) }
    }

    /// Whether a copy of the cells in `rect` would take no more than `limit`.
    pub(crate) fn copy_fits(&mut self, rect: Rect, limit: Bytes) -> Result<bool, EngineError> {
        if let Backend::HashLife(hashlife) = &self.backend {
            return Ok(hashlife.read(rect).bytes() <= limit.0);
        }
        let planes = self.rule().planes();
        let fits = |rect, population| Cells::max_bytes(rect, population, planes) <= limit.0;
        if fits(rect, u64::MAX) {
            return Ok(true);
        }
        let Extent { population, bounds } = self.extent()?;
        let filled = bounds.and_then(|bounds| bounds.intersection(rect));
        Ok(filled.is_none_or(|filled| fits(filled, population as u64)))
    }

    pub(crate) fn read(&self, rect: Rect, progress: &Progress) -> Result<Region, EngineError> {
        self.backend.read(rect, progress)
    }

    /// All the cells as chunks. Fails if they are too many to hold in that form.
    pub(crate) fn cells(&self, progress: &Progress) -> Result<Cells, EngineError> {
        Ok(self.read(self.loose_bounds(), progress)?.into_listed(progress)?)
    }

    pub(crate) fn pattern(&self, progress: &Progress) -> Result<Pattern, EngineError> {
        let cells = self.read(self.loose_bounds(), progress)?;
        let rule = self.rule().clone();
        Ok(Pattern { cells, rule, generation: self.generation(), ..Pattern::default() })
    }

    /// Makes all the edits in turn, or fails or is cancelled before it has changed a cell.
    pub(crate) fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        self.with_fallback_engines(progress, |backend| backend.apply(edits, progress))
    }

    /// Changes the rule, its grid or both, and keeps the cells that fit. A failure changes nothing.
    ///
    /// [`Rule::convert_state`] says what becomes of the cells' states.
    pub(crate) fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), EngineError> {
        self.share_memory();
        let chosen = self.engines.chosen_for(rule);
        if let Backend::Gpu(gpu) = &mut self.backend
            && match chosen {
                Some(kind) => kind == EngineKind::Gpu,
                None => self.engines.starts_on_the_gpu(rule, gpu.occupied_area()?),
            }
            && gpu.can_convert_states_to(rule)
        {
            match gpu.set_rule(rule, progress) {
                Err(failure) if chosen.is_none() && failure.is_out_of_room() => {}
                result => return result.map(|()| self.switcher = EngineSwitcher::new()),
            }
        }
        let before = self.rule().clone();
        let converted = |state| rule.convert_state(&before, state);
        let keeps_states = (0..before.states()).all(|state| converted(state as u8) == state as u8);
        if let Backend::Cpu(cpu) = &mut self.backend
            && chosen.is_none_or(|kind| kind == EngineKind::Cpu)
            && keeps_states
            && rule.planes() == before.planes()
            && rule.topology() == before.topology()
        {
            cpu.set_rule(rule);
            self.switcher = EngineSwitcher::new();
            return Ok(());
        }
        let kept = self.loose_bounds().intersection(rule.topology().extent());
        let mut cells = kept.map_or(Ok(Region::default()), |kept| self.read(kept, progress))?;
        if !keeps_states {
            cells.map_states(converted);
        }
        let snapshot = Snapshot::of_cells(rule.clone(), self.generation(), cells);
        *self = self.successor(&snapshot, progress)?;
        Ok(())
    }

    /// Switches to the kernel shape that tuning has found since this universe was made. A failure
    /// changes nothing.
    pub(crate) fn adopt_tuning(&mut self, progress: &Progress) -> Result<(), EngineError> {
        let rule = self.rule().clone();
        let Backend::Gpu(gpu) = &mut self.backend else { return Ok(()) };
        gpu.set_rule(&rule, progress)
    }

    /// An observer of the cells as they are now, for the view.
    pub(crate) fn observer(&mut self) -> Observer {
        self.share_memory();
        let (version, source, area) = match &mut self.backend {
            Backend::Gpu(gpu) => {
                let (version, loan) = gpu.lend();
                (version, ObservedCells::Gpu(loan), gpu.loose_bounds())
            }
            Backend::Cpu(cpu) => {
                let (version, tiles) = cpu.share();
                (version, ObservedCells::Tiles(tiles), cpu.rule().topology().extent())
            }
            Backend::HashLife(hashlife) => {
                (hashlife.version(), ObservedCells::Tree(hashlife.tree().clone()), Rect::PLANE)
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
