//! Holds a layer's cells in whichever form makes the script's next command cheap.
//!
//! Most scripts build a small pattern, run it for a few generations, look at it, and start again,
//! many thousands of times. For them, even making a [`Universe`] takes too long. So cells start as
//! a plain list, short runs use a [`SparsePlane`], and only long runs and large patterns get a
//! universe with its three engines.

use std::borrow::Cow;

use super::open_chunks::OpenChunks;
use crate::cells::{CHUNK, Cells, Chunk, Region};
use crate::engine::{
    Edit, EngineError, EngineKind, Engines, Extent, Fill, Pace, Snapshot, SparsePlane, StampMode,
    Universe,
};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::script::workspace::EngineInUse;

type Result<T = ()> = std::result::Result<T, EngineError>;

/// A run of up to this many generations is short. HashLife gains little on it.
const SHORT_RUN: u64 = 64;
/// After this many short runs in a row, a small pattern leaves the engine that a long run chose.
const SHORT_RUNS_TO_LEAVE: u32 = 8;
/// The most tiles that the rest of a run may be expected to step on the sparse plane, which takes
/// a few milliseconds.
const MAX_SPARSE_WORK: u64 = 200_000;
/// Scripts run in loops, so the engine is chosen as if this many more runs were to follow each.
/// For one run alone, HashLife would be given no time to warm up.
const EXPECTED_RUNS: u64 = 32;
/// A quadtree that would take more than this as chunks, in bytes, is not listed.
const MAX_LISTED_BYTES: u64 = 16 << 20;

enum Form {
    /// The cells as chunks that line up with the origin.
    Listed(Cells),
    /// The cells are on the sparse plane. This holds a list of them too, once one has been needed.
    OnPlane(Option<Cells>),
    InUniverse(Box<Universe>),
}

pub(super) struct LayerStepper {
    engines: Engines,
    rule: Rule,
    generation: u64,
    form: Form,
    /// The plane for this rule, which is made on first use. Some rules can have none.
    plane: Option<Option<Box<SparsePlane>>>,
    /// The number of short runs since the last long one.
    short_runs: u32,
}

impl LayerStepper {
    pub fn new(engines: Engines) -> Self {
        let form = Form::Listed(Cells::default());
        Self { engines, rule: Rule::default(), generation: 0, form, plane: None, short_runs: 0 }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn engines(&self) -> &Engines {
        &self.engines
    }

    pub fn engine_in_use(&self) -> EngineInUse {
        let kind = match &self.form {
            Form::InUniverse(universe) => universe.engine(),
            Form::Listed(_) | Form::OnPlane(_) => EngineKind::Cpu,
        };
        EngineInUse { kind, adapter: self.engines.gpu().map(Gpu::name) }
    }

    /// Replaces all the cells. A failure changes nothing.
    pub fn load(
        &mut self,
        rule: &Rule,
        generation: u64,
        cells: Region,
        progress: &Progress,
    ) -> Result {
        self.form = if cells.bytes_to_list() <= MAX_LISTED_BYTES {
            Form::Listed(cells.into_listed(progress)?.realigned(Point::ZERO))
        } else {
            let snapshot = Snapshot::of_cells(rule.clone(), generation, cells);
            Form::InUniverse(Universe::restore(&self.engines, &snapshot, progress)?.into())
        };
        if *rule != self.rule {
            self.rule = rule.clone();
            self.plane = None;
        }
        self.generation = generation;
        Ok(())
    }

    fn loaded_plane(&self) -> &SparsePlane {
        self.plane.as_ref().and_then(Option::as_deref).expect("the cells are on the plane")
    }

    /// The cells as a list, or else the universe that holds them.
    fn readable(&mut self) -> std::result::Result<&Cells, &mut Universe> {
        if matches!(self.form, Form::OnPlane(None)) {
            self.form = Form::OnPlane(Some(self.loaded_plane().to_cells()));
        }
        match &mut self.form {
            Form::Listed(cells) => Ok(cells),
            Form::OnPlane(cells) => Ok(cells.get_or_insert_default()),
            Form::InUniverse(universe) => Err(universe),
        }
    }

    /// Like [`Self::readable`], but for a change, which the sparse plane cannot take.
    fn writable(&mut self) -> std::result::Result<&mut Cells, &mut Universe> {
        if let Form::OnPlane(listed) = &mut self.form {
            let listed = listed.take();
            self.form = Form::Listed(listed.unwrap_or_else(|| self.loaded_plane().to_cells()));
        }
        match &mut self.form {
            Form::Listed(cells) => Ok(cells),
            Form::OnPlane(_) => unreachable!("the cells have just left the plane"),
            Form::InUniverse(universe) => Err(universe),
        }
    }

    /// The number of cells that are not in state 0.
    pub fn population(&mut self) -> Result<u128> {
        Ok(match &mut self.form {
            Form::Listed(cells) => cells.population().into(),
            Form::OnPlane(_) => self.loaded_plane().population().into(),
            Form::InUniverse(universe) => universe.extent()?.population,
        })
    }

    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        match self.readable() {
            Ok(cells) => Ok(cells.bounds()),
            Err(universe) => universe.extent().map(|Extent { bounds, .. }| bounds),
        }
    }

    pub fn read(&mut self, rect: Rect, progress: &Progress) -> Result<Region> {
        match self.readable() {
            Ok(cells) => Ok(cells.part(rect).into()),
            Err(universe) => match universe.loose_bounds().intersection(rect) {
                Some(rect) => universe.read(rect, progress),
                None => Ok(Region::default()),
            },
        }
    }

    pub fn chunk_at(&mut self, corner: Point, progress: &Progress) -> Result<Chunk> {
        if let Ok(cells) = self.readable() {
            return Ok(cells.chunk_at(corner));
        }
        let cells = self.read(Rect::new(corner, CHUNK), progress)?;
        Ok(cells.into_listed(progress)?.chunk_at(corner))
    }

    pub fn write_chunks(&mut self, chunks: &OpenChunks, progress: &Progress) -> Result {
        match self.writable() {
            Ok(cells) => chunks.write_changes(cells),
            Err(universe) => {
                let mut old = Cells::default();
                for &corner in chunks.changed() {
                    let cells = universe.read(Rect::new(corner, CHUNK), progress)?;
                    old.insert_chunk(corner, cells.into_listed(progress)?.chunk_at(corner));
                }
                let mut new = Cells::default();
                chunks.write_changes(&mut new);
                let [old, new] = [old, new].map(Region::from);
                let edits =
                    [Edit::Stamp(&old, StampMode::Erase), Edit::Stamp(&new, StampMode::Draw)];
                universe.apply(&edits, progress)?;
            }
        }
        Ok(())
    }

    /// Clears the `rects`, and then draws `cells`. A failure changes nothing.
    pub fn replace(&mut self, rects: &[Rect], cells: &Region, progress: &Progress) -> Result {
        if cells.bytes_to_list() > MAX_LISTED_BYTES {
            self.universe(progress)?;
        }
        match self.writable() {
            Ok(own) => {
                let new: Cow<Cells> = cells.listed(progress)?;
                rects.iter().for_each(|&rect| own.clear(rect));
                own.overlay(&new);
                Ok(())
            }
            Err(universe) => {
                let occupied = universe.loose_bounds();
                let cleared = rects.iter().filter_map(|rect| rect.intersection(occupied));
                let clears = cleared.map(|rect| Edit::Fill(rect, Fill::Clear));
                let edits: Vec<_> = clears.chain([Edit::Stamp(cells, StampMode::Draw)]).collect();
                universe.apply(&edits, progress)
            }
        }
    }

    /// The universe, which the cells are moved into if they are not there yet.
    fn universe(&mut self, progress: &Progress) -> Result<&mut Universe> {
        if let Ok(cells) = self.readable().cloned() {
            let snapshot = Snapshot::of_cells(self.rule.clone(), self.generation, cells);
            let universe = Universe::restore(&self.engines, &snapshot, progress)?;
            self.form = Form::InUniverse(universe.into());
        }
        Ok(self.readable().expect_err("the cells are in a universe"))
    }

    /// Advances by `generations`. After a failure the cells are whole, at some earlier generation.
    pub fn run(&mut self, generations: u64, progress: &Progress) -> Result {
        let goal = self.generation.checked_add(generations);
        let goal = goal.ok_or(EngineError::GenerationOverflow)?;
        self.short_runs =
            if generations <= SHORT_RUN { self.short_runs.saturating_add(1) } else { 0 };
        if self.short_runs == SHORT_RUNS_TO_LEAVE {
            self.leave_engine(progress)?;
        }
        if self.move_to_plane() {
            self.run_on_plane(goal, progress)?;
        }
        if self.generation == goal {
            return Ok(());
        }
        let is_polled = self.short_runs >= SHORT_RUNS_TO_LEAVE;
        let is_new = !matches!(self.form, Form::InUniverse(_));
        self.universe(progress)?;
        if is_new && is_polled {
            self.leave_engine(progress)?;
        }
        let universe = self.universe(progress)?;
        let generations_after_goal = generations.saturating_mul(EXPECTED_RUNS);
        let result =
            universe.run_at(Pace { generations_after_goal, ..Pace::FASTEST }, goal, progress);
        self.generation = universe.generation();
        result
    }

    fn plane(&mut self) -> Option<&mut SparsePlane> {
        self.plane.get_or_insert_with(|| SparsePlane::new(&self.rule).map(Box::new)).as_deref_mut()
    }

    /// Takes a small pattern out of HashLife or off the GPU, where each look at it is slow.
    fn leave_engine(&mut self, progress: &Progress) -> Result {
        let has_plane = self.plane().is_some();
        let Form::InUniverse(universe) = &mut self.form else { return Ok(()) };
        if universe.extent()?.population > SparsePlane::MAX_POPULATION.into() {
            Ok(())
        } else if has_plane {
            self.form = Form::Listed(universe.cells(progress)?.realigned(Point::ZERO));
            Ok(())
        } else {
            universe.move_to(EngineKind::Cpu, progress).or_else(EngineError::ignore_out_of_room)
        }
    }

    /// Puts listed cells on the sparse plane, if they suit it. Returns whether they are there.
    #[inline]
    fn move_to_plane(&mut self) -> bool {
        match self.form {
            Form::InUniverse(_) => return false,
            Form::OnPlane(_) if self.loaded_plane().is_compact() => return true,
            _ => {}
        }
        let cells = self.readable().expect("the cells are not in a universe");
        // The sparse plane does not check its coordinates, so it keeps well away from their limit.
        let is_central = cells.bounds().is_none_or(|b| Rect::centred(Point::ONE << 61).encloses(b));
        if !is_central || cells.population() > SparsePlane::MAX_POPULATION {
            return false;
        }
        let cells = cells.to_vec();
        let generation = self.generation;
        let Some(plane) = self.plane() else { return false };
        plane.load(&cells, generation);
        self.form = Form::OnPlane(None);
        true
    }

    /// Runs towards `goal`, but stops early if an engine would get there sooner.
    #[inline]
    fn run_on_plane(&mut self, goal: u64, progress: &Progress) -> Result {
        let Some(Some(plane)) = &mut self.plane else { return Ok(()) };
        self.form = Form::OnPlane(None);
        loop {
            let generations = SHORT_RUN.min(goal - self.generation);
            let work_before = plane.tiles_stepped();
            (0..generations).for_each(|_| plane.step());
            self.generation += generations;
            let work = plane.tiles_stepped() - work_before + generations;
            let work_left = work.saturating_mul((goal - self.generation) / SHORT_RUN);
            if self.generation == goal || work_left > MAX_SPARSE_WORK {
                return Ok(());
            }
            progress.check()?;
        }
    }
}
