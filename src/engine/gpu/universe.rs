//! The GPU engine's universe, which creates a grid, steps it, reads it and edits it.

use std::time::Duration;

use super::buffers::Grid;
use super::context::GpuEngine;
use super::count::Counter;
use super::count_within::count_within;
use super::download::{download, occupied_area};
use super::edit::{KeptStates, Transfer, copy, fill, upload};
use super::loan::{GridLoan, Lender};
use super::padding::{self, Padding};
use super::step::{Scheduler, StepProgram, StepRequest};
use crate::cells::Cells;
use crate::engine::{
    BackgroundCount, Edit, EngineError, Extent, Extents, Fill, Pace, Snapshot, StampMode, Version,
};
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::Rule;

/// A pattern on a GPU grid. [`Universe`](crate::Universe) says what each method promises.
pub(in crate::engine) struct GpuUniverse {
    pub(super) engine: GpuEngine,
    program: StepProgram,
    grid: Grid,
    pub(super) scheduler: Scheduler,
    counter: Counter,
    lender: Lender,
    /// The generation that the cells will have once all submitted work is done.
    generation: u64,
    /// A version of the grid, and the number of generations that its cells can run without reaching
    /// the grid's edge on an unbounded axis.
    safe: Option<(Version, u64)>,
}

impl GpuUniverse {
    /// Allocates an empty grid with room for cells within `bounds`.
    fn empty(
        engine: &GpuEngine,
        program: StepProgram,
        generation: u64,
        bounds: Option<Rect>,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        if bounds.is_some_and(|bounds| !Rect::PLANE.encloses(bounds)) {
            return Err(EngineError::CoordinateOverflow);
        }
        let allocate = |padding| {
            let area = padding::area_for(&program.rule, bounds, padding);
            Grid::new(&engine.gpu, area, program.spec(), progress)
        };
        let grid = match allocate(Padding::Generous) {
            Err(EngineError::TooLarge { .. }) => allocate(Padding::Tight),
            result => result,
        }?;
        let scheduler = Scheduler::new(&program, &grid)?;
        let counter = Counter::new(&grid, &program.rule)?;
        let engine = engine.clone();
        let lender = Lender::default();
        Ok(Self { engine, program, grid, scheduler, counter, lender, generation, safe: None })
    }

    pub fn restore(
        engine: &GpuEngine,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let program = StepProgram::new(&snapshot.rule, engine.shape());
        let mut universe =
            Self::empty(engine, program, snapshot.generation, snapshot.bounds(), progress)?;
        universe.populate(snapshot, &*snapshot.cells.listed(progress)?, progress)?;
        Ok(universe)
    }

    /// Compiles the shaders that a pattern of this rule needs, by running a small one.
    pub fn compile(engine: &GpuEngine, rule: &Rule) -> Result<(), EngineError> {
        let progress = Progress::default();
        // The shaders depend on how the edges are joined, and not on the size.
        let grid = rule.topology().at_most(256);
        let small = rule.with_topology(grid).expect("a smaller grid takes the same rules");
        let cell: Cells = [(Point::ZERO, 1)].into_iter().collect();
        let mut universe = Self::restore(engine, &Snapshot::of_cells(small, 0, cell), &progress)?;
        universe.advance(1, Pace::FASTEST, &progress)?;
        universe.extents().map(drop)
    }

    /// Puts a snapshot's soup and its `listed` cells on the empty grid.
    fn populate(
        &mut self,
        snapshot: &Snapshot,
        listed: &Cells,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if let Some((area, soup)) = snapshot.soup {
            fill(&mut self.grid, &self.program.rule, area, Fill::Soup(soup), progress)?;
        }
        upload(&mut self.grid, listed, StampMode::Draw, progress)
    }

    /// Whether [`Self::set_rule`] can convert the cells' states to those of `rule`.
    pub fn can_convert_states_to(&self, rule: &Rule) -> bool {
        KeptStates::between(self.rule(), rule).is_some()
    }

    /// Whether the current grid can hold any pattern of `rule`, as [`Self::refill`] requires.
    pub fn can_refill(&self, rule: &Rule) -> bool {
        rule == self.rule() && rule.topology().bounded().is_some()
    }

    /// Replaces the cells with the snapshot's, on the same grid. Once cells begin to change, it
    /// cannot be cancelled.
    pub fn refill(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<(), EngineError> {
        let listed = snapshot.cells.listed(progress)?;
        let all = self.loose_bounds();
        let progress = progress.uncancellable();
        self.lender.recall();
        fill(&mut self.grid, &self.program.rule, all, Fill::Clear, &progress)
            .and_then(|()| self.populate(snapshot, &listed, &progress))
            .map_err(|error| self.give_up(&error))?;
        self.generation = snapshot.generation;
        Ok(())
    }

    /// Gives the device up after an error that has left the cells half changed, so that they are
    /// recovered as from a lost device.
    fn give_up(&self, error: &EngineError) -> EngineError {
        self.engine.gpu.mark_failed(format!("a change was left unfinished: {error}")).into()
    }

    pub fn bytes(&self) -> u64 {
        self.grid.layout.bytes().0
    }

    pub fn limit_memory(&mut self, max_memory: Option<Bytes>) {
        self.engine.gpu.limits.max_memory = max_memory;
    }

    pub fn rule(&self) -> &Rule {
        &self.program.rule
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn stride(&self) -> u64 {
        self.scheduler.longest_step()
    }

    pub fn loose_bounds(&self) -> Rect {
        self.grid.area()
    }

    pub fn lend(&mut self) -> (Version, GridLoan) {
        (self.grid.version(), self.lender.lend(&self.grid))
    }

    pub fn extent(&mut self) -> Result<Extent, EngineError> {
        Ok(self.extents()?.with_marks)
    }

    pub fn extents(&mut self) -> Result<Extents, EngineError> {
        self.scheduler.finish(&self.grid)?;
        Ok(self.counter.count(&self.grid, self.generation)?)
    }

    pub fn population_within(&mut self, rect: Rect) -> Result<u128, EngineError> {
        self.scheduler.finish(&self.grid)?;
        let planes = if self.rule().marks().is_some() { 1 } else { self.rule().planes() };
        Ok(count_within(&self.grid, rect, planes)?)
    }

    pub fn occupied_area(&self) -> Result<u64, EngineError> {
        Ok(occupied_area(&self.grid)?)
    }

    pub fn start_count(&mut self) -> Result<(), EngineError> {
        Ok(self.counter.start(&self.grid, self.generation)?)
    }

    pub fn take_count(&mut self) -> Result<Option<BackgroundCount>, EngineError> {
        Ok(self.counter.take(&self.grid)?)
    }

    pub fn read(&self, rect: Rect, progress: &Progress) -> Result<Cells, EngineError> {
        self.scheduler.verify(&self.grid)?;
        download(&self.grid, rect, progress)
    }

    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let Some(wanted @ 1..) = goal.checked_sub(self.generation) else {
            return Ok(Duration::ZERO);
        };
        let safe = self.safe_generations(wanted, progress)?;
        let request = StepRequest { from: self.generation, wanted, safe, pace };
        let (generations, time) =
            self.scheduler.submit(&mut self.grid, request, || self.lender.recall())?;
        self.generation += generations;
        // Cells that are asleep keep their version, and do not move however many generations pass.
        if self.safe.is_some_and(|(version, _)| version != self.grid.version()) {
            self.safe = Some((self.grid.version(), safe - generations));
        }
        if self.generation == goal {
            self.scheduler.finish(&self.grid)?;
        }
        Ok(time)
    }

    /// Returns how many generations the cells can run without reaching the grid's edge on an
    /// unbounded axis. That is enough for the next step, as the grid is reallocated if need be.
    fn safe_generations(&mut self, wanted: u64, progress: &Progress) -> Result<u64, EngineError> {
        if self.rule().topology().bounded().is_some() {
            return Ok(u64::MAX);
        }
        let mut has_moved = false;
        loop {
            if let Some((version, safe)) = self.safe
                && version == self.grid.version()
                && safe >= wanted.min(self.stride())
            {
                return Ok(safe);
            }
            let bounds = self.extent()?.bounds;
            if let Some(safe) = padding::safe_generations(self.rule(), self.grid.area(), bounds) {
                self.safe = Some((self.grid.version(), safe));
                continue;
            }
            // A new grid has room, unless the coordinates end there.
            let moved = if has_moved {
                Err(EngineError::CoordinateOverflow)
            } else {
                self.reallocate(None, progress)
            };
            has_moved = true;
            moved.map_err(|error| match error.is_out_of_room() {
                true => EngineError::Outgrown { generation: self.generation, cause: error.into() },
                false => error,
            })?;
        }
    }

    /// Moves the cells to a new grid with room for them and for `more`. A failure changes nothing.
    fn reallocate(&mut self, more: Option<Rect>, progress: &Progress) -> Result<(), EngineError> {
        let bounds = self.extent()?.bounds;
        let program = StepProgram::new(self.rule(), self.engine.shape());
        let wanted = bounds.into_iter().chain(more).reduce(Rect::union);
        let mut moved = Self::empty(&self.engine, program, self.generation, wanted, progress)?;
        if let Some(bounds) = bounds {
            copy(&mut moved.grid, &self.grid, Transfer::in_place(bounds), progress)?;
        }
        moved.scheduler.inherit_throttle(&self.scheduler);
        *self = moved;
        Ok(())
    }

    pub fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), EngineError> {
        let program = StepProgram::new(rule, self.engine.shape());
        let states =
            KeptStates::between(self.rule(), rule).expect("the GPU can convert the states");
        if program.spec() == self.program.spec()
            && rule.topology() == self.rule().topology()
            && rule.marks() == self.rule().marks()
            && states == KeptStates::All
        {
            self.scheduler.finish(&self.grid)?;
            self.scheduler = Scheduler::new(&program, &self.grid)?;
            self.program = program;
            self.safe = None;
            return Ok(());
        }
        let kept = self.extent()?.bounds.and_then(|b| b.intersection(rule.topology().extent()));
        let mut moved = Self::empty(&self.engine, program, self.generation, kept, progress)?;
        if let Some(kept) = kept {
            let transfer = Transfer { kept: states, ..Transfer::in_place(kept) };
            copy(&mut moved.grid, &self.grid, transfer, progress)?;
        }
        *self = moved;
        Ok(())
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        // Everything that is likely to fail is done before the first cell changes.
        self.scheduler.finish(&self.grid)?;
        let extent = self.rule().topology().extent();
        let mut lifted = Vec::new();
        for edit in edits {
            if let Edit::Move { from, .. } = *edit {
                let mut cells = Grid::new(&self.engine.gpu, from, self.program.spec(), progress)?;
                copy(&mut cells, &self.grid, Transfer::in_place(from), progress)?;
                lifted.push(cells);
            }
        }
        let births = edits.iter().filter_map(|edit| edit.birth_bounds()?.intersection(extent));
        let reach = births.reduce(Rect::union);
        if reach.is_some_and(|reach| !self.loose_bounds().encloses(reach)) {
            self.reallocate(reach, progress)?;
        }
        let mut stamps = Vec::new();
        for edit in edits {
            if let Edit::Stamp(cells, _) = edit {
                stamps.push(cells.listed_within(self.loose_bounds(), progress)?);
            }
        }

        self.lender.note_edit();
        let grid = &mut self.grid;
        let progress = &progress.uncancellable();
        let apply_one = |edit: &Edit| match *edit {
            Edit::Fill(rect, with) => rect
                .intersection(extent)
                .map_or(Ok(()), |rect| fill(grid, &self.program.rule, rect, with, progress)),
            Edit::Stamp(_, mode) => upload(grid, &stamps.remove(0), mode, progress),
            Edit::Move { from, orientation, to } => {
                fill(grid, &self.program.rule, from, Fill::Clear, progress)?;
                let transfer = Transfer { from, orientation, to, kept: KeptStates::All };
                copy(grid, &lifted.remove(0), transfer, progress)
            }
        };
        edits.iter().try_for_each(apply_one).map_err(|error| self.give_up(&error))
    }
}
