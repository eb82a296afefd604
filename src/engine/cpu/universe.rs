//! The CPU engine's universe, which plans and runs steps, and reads and edits the cells.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use fearless_simd::Level;
use rayon::prelude::*;

use super::budget::TileBudget;
use super::edit::TileEditor;
use super::kernel::{CpuKernel, CpuStep};
use super::plan::StepPlan;
use super::read::read;
use super::schedule::{TileChanges, WakeList};
use super::step::{StepPortion, TileWorker, commit};
use super::tile::{CellFilter, TILE, Tile};
use super::tiles::Tiles;
use crate::cells::Cells;
use crate::engine::simd::instruction_set;
use crate::engine::{
    Edit, EngineError, Extent, Extents, Fill, Pace, Snapshot, StampMode, Version, WorkTime,
};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::Rule;

/// The least work that is worth another thread in a step, in cell updates of Life.
const WORK_PER_THREAD: f64 = 1e6;

/// Cells in the CPU engine. [`Universe`](crate::Universe) documents what each method promises.
pub(in crate::engine) struct CpuUniverse {
    rule: Rule,
    generation: u64,
    tiles: Arc<Tiles>,
    version: Version,
    budget: TileBudget,
    instruction_set: Level,
    pub(super) work_per_thread: f64,
    /// Each worker gets a clone of this kernel.
    kernel: CpuKernel,
    longest_step: u64,
    /// One worker for each thread that has been used.
    workers: Vec<TileWorker>,
    /// The next step, which may be partly done. Without a plan, all cells are awake.
    plan: Option<StepPlan>,
}

impl CpuUniverse {
    pub fn restore(
        snapshot: &Snapshot,
        max_memory: Option<Bytes>,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        Self::restore_on(instruction_set(), snapshot, max_memory, progress)
    }

    pub(super) fn restore_on(
        instruction_set: Level,
        snapshot: &Snapshot,
        max_memory: Option<Bytes>,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let Snapshot { rule, generation, .. } = snapshot;
        let tiles = Tiles::new(rule).into();
        let budget = TileBudget::new(max_memory);
        let mut universe = Self::with_tiles(instruction_set, rule, *generation, tiles, budget);
        let soup = snapshot.soup.map(|(area, soup)| Edit::Fill(area, Fill::Soup(soup)));
        let edits: Vec<_> =
            soup.into_iter().chain([Edit::Stamp(&snapshot.cells, StampMode::Draw)]).collect();
        universe.apply(&edits, progress)?;
        Ok(universe)
    }

    fn with_tiles(
        instruction_set: Level,
        rule: &Rule,
        generation: u64,
        tiles: Arc<Tiles>,
        budget: TileBudget,
    ) -> Self {
        let kernel = CpuKernel::new(rule, instruction_set);
        Self {
            rule: rule.clone(),
            generation,
            tiles,
            version: Version::first(),
            budget,
            instruction_set,
            work_per_thread: WORK_PER_THREAD,
            longest_step: if rule.can_step_beyond_edges() { kernel.longest_step() } else { 1 },
            kernel,
            workers: Vec::new(),
            plan: None,
        }
    }

    /// Keeps the cells and changes to another rule, which must have the same grid and planes.
    pub fn set_rule(&mut self, rule: &Rule) {
        let tiles = self.tiles.clone();
        *self = Self::with_tiles(self.instruction_set, rule, self.generation, tiles, self.budget);
    }

    /// Fails early if the snapshot's soup cannot fit in memory. Its other cells are not checked.
    pub fn check_room(snapshot: &Snapshot, max_memory: Option<Bytes>) -> Result<(), EngineError> {
        let Some((area, _)) = snapshot.soup else { return Ok(()) };
        TileBudget::new(max_memory).check_filled(&Tiles::new(&snapshot.rule), area)
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn stride(&self) -> u64 {
        self.longest_step
    }

    /// The bytes of the tiles, and of the second copy that stepping them may take.
    pub fn bytes(&self) -> u64 {
        2 * self.tiles.count() * Tile::bytes(self.tiles.planes)
    }

    pub fn limit_memory(&mut self, max_memory: Option<Bytes>) {
        if self.budget.max_memory != max_memory {
            self.budget = TileBudget::new(max_memory);
        }
    }

    pub fn loose_bounds(&self) -> Rect {
        self.tiles.loose_bounds()
    }

    /// The cells as they are now. Later steps and edits leave this copy alone.
    pub fn share(&self) -> (Version, Arc<Tiles>) {
        (self.version, self.tiles.clone())
    }

    /// The number of cells in the tiles that exist.
    pub fn occupied_area(&self) -> u64 {
        (self.tiles.count() * TILE.element_product() as u64)
            .min(self.tiles.topology.extent().area())
    }

    /// The number of cells that the next step will compute. Without a plan, that is every cell.
    pub fn awake_area(&self) -> u64 {
        self.plan.as_ref().map_or_else(|| self.occupied_area(), |plan| plan.awake_area)
    }

    /// The length of the unfinished step in generations, times the fraction of it that is done.
    pub fn partial_generations(&self) -> u64 {
        let Some(plan) = &self.plan else { return 0 };
        (plan.step.generations * (plan.tiles() - plan.tiles_left()) / plan.tiles().max(1)) as u64
    }

    pub fn extent(&self) -> Extent {
        self.tiles.extent(CellFilter::NotDead)
    }

    pub fn extents(&self) -> Extents {
        let with_marks = self.extent();
        let live =
            self.rule.marks().map_or(with_marks, |_| self.tiles.extent(CellFilter::OddStates));
        Extents { with_marks, live }
    }

    pub fn population_within(&self, rect: Rect) -> u128 {
        let has_marks = self.rule.marks().is_some();
        let filter = if has_marks { CellFilter::OddStates } else { CellFilter::NotDead };
        self.tiles.population_within(filter, rect)
    }

    pub fn read(&self, rect: Rect, progress: &Progress) -> Result<Cells, EngineError> {
        read(&self.tiles, rect, progress)
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        self.drop_caches();
        let mut editor = TileEditor::new(&self.tiles, &self.rule, &mut self.budget, progress);
        edits.iter().try_for_each(|edit| editor.apply(edit))?;
        self.tiles = editor.tiles.into();
        self.version = self.version.next();
        Ok(())
    }

    /// Drops the plan and the results of any unfinished step, which wakes every cell.
    pub fn drop_caches(&mut self) {
        self.plan = None;
        self.workers.iter_mut().for_each(TileWorker::abandon);
    }

    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<WorkTime, EngineError> {
        let started = Instant::now();
        let deadline = started + pace.portion;
        let is_parallel = self.plan.as_ref().is_none_or(|plan| self.threads_for(plan) > 1);
        let mut step_until_deadline = || {
            let processor = ThreadTime::now();
            while self.generation < goal {
                progress.check()?;
                self.work_on_step(goal, pace.longest_step, deadline, progress)?;
                if Instant::now() >= deadline {
                    break;
                }
            }
            Ok::<Duration, EngineError>(processor.elapsed())
        };
        // Inside the pool, threads wait for each other between steps without going to sleep.
        let undisturbed = if is_parallel {
            rayon::scope(|_| step_until_deadline())
        } else {
            step_until_deadline()
        }?;
        Ok(WorkTime { elapsed: started.elapsed(), undisturbed })
    }

    fn threads_for(&self, plan: &StepPlan) -> usize {
        let work = plan.awake_area as f64 * plan.step.generations as f64 * self.kernel.cost();
        let wanted = (work / self.work_per_thread) as usize;
        wanted.min(plan.tiles()).clamp(1, rayon::current_num_threads())
    }

    fn step_towards(&self, goal: u64, longest: u64) -> CpuStep {
        let generations = (goal - self.generation).min(longest).min(self.longest_step);
        CpuStep {
            generations: generations as usize,
            reach: generations as i64 * i64::from(self.rule.range()),
            starts_inverted: self.rule.background().is_alive(self.generation),
        }
    }

    /// Works on one step until it is done or the `deadline` has passed.
    fn work_on_step(
        &mut self,
        goal: u64,
        longest: u64,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let generation = self.generation;
        let outgrown =
            |cause: EngineError| EngineError::Outgrown { generation, cause: cause.into() };
        let step = self.step_towards(goal, longest);
        let plan = match self.plan.take().filter(|plan| plan.step == step) {
            Some(plan) => plan,
            None => self.wake_all(step).map_err(outgrown)?,
        };
        let length = step.generations as u64;
        // If nothing is awake, every further step of this kind changes nothing and can be skipped.
        // But where the background alternates, a step of odd length is followed by another kind.
        let can_repeat = length.is_multiple_of(self.rule.background().period());
        if plan.tiles() == 0 && (can_repeat || self.tiles.count() == 0) {
            self.generation += (goal - generation) / length * length;
            self.plan = Some(plan);
            return Ok(());
        } else if plan.is_too_far {
            return Err(outgrown(EngineError::CoordinateOverflow));
        }
        self.budget.check(&self.tiles, plan.tiles() as u64, plan.spare_tiles).map_err(outgrown)?;

        let threads = self.threads_for(&plan);
        let new_worker =
            || TileWorker::new(self.instruction_set, self.kernel.clone(), self.tiles.planes);
        self.workers.resize_with(threads.max(self.workers.len()), new_worker);
        let portion = StepPortion { plan: &plan, tiles: &self.tiles, deadline, progress };
        portion.run(&mut self.workers[..threads])?;
        if plan.tiles_left() > 0 {
            self.plan = Some(plan);
            return Ok(());
        }
        let revision = self.tiles.revision;
        self.plan = Some(commit(&plan, &mut self.workers, &mut self.tiles));
        self.generation += length;
        if self.tiles.revision != revision {
            self.version = self.version.next();
        }
        Ok(())
    }

    /// Plans a step of every cell that could change, for when nothing is known of the last step.
    fn wake_all(&mut self, step: CpuStep) -> Result<StepPlan, EngineError> {
        self.drop_caches();
        let tiles = &*self.tiles;
        let mut woken: Vec<WakeList> = if self.rule.fills_empty_space() {
            let grid = tiles.topology.extent();
            self.budget.check_filled(tiles, grid)?;
            let mut all = WakeList::default();
            all.add(tiles, grid);
            vec![all]
        } else {
            let wake = |mut woken, (key, tile)| {
                TileChanges::of_all_cells(tile).wake(tiles, key, step.reach, &mut woken);
                woken
            };
            let listed: Vec<_> = tiles.iter().collect();
            listed.into_par_iter().with_min_len(64).fold(WakeList::default, wake).collect()
        };
        Ok(StepPlan::new(step, Vec::new(), woken.iter_mut()))
    }
}
