//! Steps the rows that are awake, on all threads.
//!
//! A step reads the tiles as they are and writes new ones beside them, which replace the old only
//! once all are done. So a step can be paused or abandoned at any moment.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buffer::{Buffer, BufferPlane, HALO};
use super::kernel::{Kernel, Step, Strip};
use super::schedule::{Changes, GROUP, RowSet, Woken};
use super::tile::{EMPTY_PLANE, ROWS, TILE, Tile};
use super::tiles::{Key, Tiles};
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::sync::lock;

/// The bits of a tile's word that hold cells.
const OWN_BITS: u32 = (1 << 30) - 1;
/// A thread takes up to so many tiles at a time. Neighbours then share their borders in its cache.
const LONGEST_BATCH: usize = 8;

/// The rows of one tile that a step must compute.
#[derive(Clone, Copy)]
struct Job {
    key: Key,
    rows: RowSet,
}

/// The work of one step, and how much of it has been handed out.
pub(super) struct Plan {
    pub step: Step,
    jobs: Vec<Job>,
    taken: AtomicUsize,
    /// Whether cells come within a tile of the largest coordinates.
    pub is_too_far: bool,
}

impl Plan {
    /// Empties the lists of `woken` rows into a plan.
    pub fn new<'a>(
        step: Step,
        woken: impl Iterator<Item = &'a mut Woken>,
        expected: usize,
    ) -> Self {
        let mut places = FxHashMap::with_capacity_and_hasher(expected, Default::default());
        let mut jobs: Vec<Job> = Vec::with_capacity(expected);
        let mut is_too_far = false;
        for woken in woken {
            is_too_far |= std::mem::take(&mut woken.is_too_far);
            for (key, rows) in woken.rows.drain(..) {
                let place = *places.entry(key).or_insert_with(|| {
                    jobs.push(Job { key, rows });
                    jobs.len() - 1
                });
                jobs[place].rows.add(rows);
            }
        }
        jobs.sort_unstable_by_key(|job| (job.key.y, job.key.x));
        Self { step, jobs, taken: AtomicUsize::new(0), is_too_far }
    }

    /// The number of tiles that have rows awake.
    pub fn tiles(&self) -> usize {
        self.jobs.len()
    }

    /// The number of cells that are awake.
    pub fn area(&self) -> u64 {
        self.jobs.iter().map(|job| job.rows.rows()).sum::<u64>() * TILE.x as u64
    }

    /// The share of the work that has been done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.taken.load(Relaxed) as f64 / self.jobs.len().max(1) as f64).min(1.0)
    }

    pub fn is_done(&self) -> bool {
        self.taken.load(Relaxed) >= self.jobs.len()
    }
}

/// Tiles that earlier steps have replaced. Writing over one is far quicker than allocating another.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Arc<Tile>>>);

impl Spares {
    pub fn count(&self) -> u64 {
        lock(&self.0).len() as u64
    }

    fn take(&self, planes: usize) -> Arc<Tile> {
        let spare = lock(&self.0).pop();
        spare.unwrap_or_else(|| Tile::empty(planes).into())
    }
}

/// What the threads of one portion of a step share.
#[derive(Clone, Copy)]
pub(super) struct Portion<'a> {
    pub plan: &'a Plan,
    pub tiles: &'a Tiles,
    pub spares: &'a Spares,
    pub deadline: Instant,
    pub progress: &'a Progress,
}

impl Portion<'_> {
    /// Works until the step is done or the deadline has passed. After a failure the step cannot go on.
    pub fn run(self, workers: &mut [Worker]) -> Result<(), Cancelled> {
        let batch = (self.plan.tiles() / (16 * workers.len())).clamp(1, LONGEST_BATCH);
        match workers {
            [only] => only.work(self, batch),
            _ => workers
                .par_iter_mut()
                .with_max_len(1)
                .try_for_each(|worker| worker.work(self, batch)),
        }
    }
}

/// One thread's buffers, and its share of the results of the step that is under way.
pub(super) struct Worker {
    instruction_set: Level,
    kernel: Kernel,
    buffer: Buffer,
    /// The tiles that have changed. A place whose tile has become empty has none.
    written: Vec<(Key, Option<Arc<Tile>>)>,
    pub woken: Woken,
}

impl Worker {
    pub fn new(instruction_set: Level, kernel: Kernel, planes: usize) -> Self {
        let buffer = Buffer::new(planes);
        Self { instruction_set, kernel, buffer, written: Vec::new(), woken: Woken::default() }
    }

    fn work(&mut self, portion: Portion, batch: usize) -> Result<(), Cancelled> {
        let Plan { jobs, taken, .. } = portion.plan;
        // A batch of tiles that are slow to step would run far past the deadline.
        let batch = if self.kernel.is_slow() { 1 } else { batch };
        loop {
            let first = taken.fetch_add(batch, Relaxed).min(jobs.len());
            for &job in jobs[first..].iter().take(batch) {
                self.step_tile(portion, job)?;
            }
            portion.progress.check()?;
            if first + batch >= jobs.len() || Instant::now() >= portion.deadline {
                return Ok(());
            }
        }
    }

    fn step_tile(&mut self, portion: Portion, Job { key, rows }: Job) -> Result<(), Cancelled> {
        let Portion { plan, tiles, spares, progress, .. } = portion;
        let mut result = TileResult {
            old: tiles.get(key),
            new: None,
            changes: Changes::default(),
            has_cells: false,
        };
        // Two runs that are this close would each compute the rows between them.
        for rows in rows.runs(plan.step.reach) {
            let strip = Strip { tiles, key, rows: rows.clone(), step: plan.step };
            self.kernel.run(self.instruction_set, &strip, &mut self.buffer, progress)?;
            let grid = tiles.topology.extent();
            let kept = (!grid.encloses(tiles.area_of(key))).then(|| {
                grid.translated(-tiles.area_of(key).min() - Point::new(-HALO, rows.start))
            });
            let rows = rows.start as usize..rows.end as usize;
            dispatch!(self.instruction_set, simd => {
                if let Some(kept) = kept {
                    for plane in &mut self.buffer.planes {
                        plane.fill_outside(kept, rows.len(), 0);
                    }
                }
                if result.compare(simd, &self.buffer, rows.clone()) {
                    result.write(&self.buffer, rows, tiles, spares);
                }
            });
        }
        if let Some(tile) = result.new {
            dispatch!(self.instruction_set, _ => {
                result.changes.wake(tiles, key, plan.step.reach, &mut self.woken);
                self.written.push((key, (result.has_cells || !tile.is_empty()).then_some(tile)));
            });
        }
        Ok(())
    }

    /// Forgets the results of a step that will not be finished.
    pub fn abandon(&mut self) {
        self.written.clear();
        self.woken = Woken::default();
    }
}

/// Puts the tiles of a finished step in place. Returns whether any has changed.
pub(super) fn commit(workers: &mut [Worker], tiles: &mut Arc<Tiles>, spares: &Spares) -> bool {
    let written: usize = workers.iter().map(|worker| worker.written.len()).sum();
    let mut spares = lock(&spares.0);
    if written > 0 {
        let tiles = Arc::make_mut(tiles);
        tiles.revision += 1;
        for (key, tile) in workers.iter_mut().flat_map(|worker| worker.written.drain(..)) {
            // An observer may still hold the old tile.
            spares.extend(tiles.replace(key, tile).filter(|old| Arc::strong_count(old) == 1));
        }
    }
    spares.truncate(written);
    written > 0
}

/// What the runs of rows of one tile have come to so far.
struct TileResult<'a> {
    old: Option<&'a Tile>,
    /// The tile after the step, once any of its cells has changed.
    new: Option<Arc<Tile>>,
    changes: Changes,
    /// Whether any of the rows that were computed has cells.
    has_cells: bool,
}

impl TileResult<'_> {
    /// Notes where the stepped `rows` in the buffer differ from the old tile, and tells if they do.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, buffer: &Buffer, rows: Range<usize>) -> bool {
        let mut cells = u32x8::splat(simd, 0);
        let mut all_changes = 0;
        for (from, top) in (0..ROWS).step_by(GROUP).zip(rows.step_by(GROUP)) {
            let top = top.min(ROWS - GROUP);
            let mut changed = u32x8::splat(simd, 0);
            for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
                let old = self.old.map_or(&EMPTY_PLANE, |old| &old.planes()[bit]);
                for (new, old) in columns.iter().zip(old) {
                    let new = u32x8::from_slice(simd, &new[from..][..GROUP]) >> 1;
                    changed |= new ^ u32x8::from_slice(simd, &old[top..][..GROUP]);
                    cells |= new;
                }
            }
            let changed = changed.iter().fold(0, |any, row| any | row) & OWN_BITS;
            self.changes.0[top / GROUP] = changed;
            all_changes |= changed;
        }
        self.has_cells |= cells.iter().fold(0, |any, row| any | row) & OWN_BITS != 0;
        all_changes != 0
    }

    /// Writes the stepped `rows` in the buffer to the new tile.
    #[inline(always)]
    fn write(&mut self, buffer: &Buffer, rows: Range<usize>, tiles: &Tiles, spares: &Spares) {
        let needs_old_rows = self.new.is_none() && rows.len() < ROWS;
        let tile = self.new.get_or_insert_with(|| spares.take(tiles.planes));
        let planes =
            Arc::get_mut(tile).expect("a new tile is not shared").rewrite(tiles.revision + 1);
        for (bit, (plane, BufferPlane(columns))) in
            planes.iter_mut().zip(&buffer.planes).enumerate()
        {
            if needs_old_rows {
                *plane = *self.old.map_or(&EMPTY_PLANE, |old| &old.planes()[bit]);
            }
            for (to, from) in plane.iter_mut().zip(columns) {
                for (to, from) in to[rows.clone()].iter_mut().zip(from) {
                    *to = from >> 1 & OWN_BITS;
                }
            }
        }
    }
}
