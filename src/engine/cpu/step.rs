//! Steps the rows that are awake, on all threads.
//!
//! A step reads the tiles as they are and writes new ones beside them, which replace the old only
//! once all are done. So a step can be paused or abandoned at any moment.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use rayon::prelude::*;

use super::buffer::{BufferPlane, CellBuffer, HALO};
use super::kernel::{CpuKernel, Strip};
use super::plan::{StepPlan, TileJob};
use super::schedule::{GROUP_ROWS, GROUPS, TileChanges, WakeList};
use super::tile::{EMPTY_PLANE, ROWS, Tile, TilePlane};
use super::tiles::{TileKey, Tiles};
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::sync::lock;

/// The bits of a tile's word that hold cells.
const OWN_BITS: u32 = (1 << 30) - 1;
/// The most tiles that a thread claims at once. Adjacent tiles then share borders in its cache.
const MAX_BATCH: usize = 8;

/// What the threads share while they do one portion of a step.
#[derive(Clone, Copy)]
pub(super) struct StepPortion<'a> {
    pub plan: &'a StepPlan,
    pub tiles: &'a Tiles,
    pub deadline: Instant,
    pub progress: &'a Progress,
}

impl StepPortion<'_> {
    /// Works until the step is done or the deadline has passed. An error ends the step for good.
    pub fn run(self, workers: &mut [TileWorker]) -> Result<(), Cancelled> {
        let batch = (self.plan.tiles() / (16 * workers.len())).clamp(1, MAX_BATCH);
        let work = |worker: &mut TileWorker| worker.work(self, batch);
        match workers {
            [only] => work(only),
            _ => workers.par_iter_mut().with_max_len(1).try_for_each(work),
        }
    }
}

/// One thread's buffers, and its share of the results of the step that is under way.
pub(super) struct TileWorker {
    instruction_set: Level,
    kernel: CpuKernel,
    buffer: CellBuffer,
    /// The tiles that have changed, with `None` for a tile that has become empty.
    written: Vec<(TileKey, Option<Arc<Tile>>)>,
    pub woken: WakeList,
}

impl TileWorker {
    pub fn new(instruction_set: Level, kernel: CpuKernel, planes: usize) -> Self {
        let buffer = CellBuffer::new(planes);
        Self { instruction_set, kernel, buffer, written: Vec::new(), woken: WakeList::default() }
    }

    fn work(&mut self, portion: StepPortion, batch: usize) -> Result<(), Cancelled> {
        // A batch of tiles that are slow to step would run far past the deadline.
        for jobs in portion.plan.batches(if self.kernel.is_slow() { 1 } else { batch }) {
            jobs.iter().try_for_each(|job| self.step_tile(portion, job))?;
            portion.progress.check()?;
            if Instant::now() >= portion.deadline {
                break;
            }
        }
        Ok(())
    }

    fn step_tile(&mut self, portion: StepPortion, job: &TileJob) -> Result<(), Cancelled> {
        let StepPortion { plan, tiles, progress, .. } = portion;
        let grid = tiles.topology.extent();
        let area = tiles.area_of(job.key);
        let old = tiles.get(job.key);
        let mut new = lock(&job.previous).take();
        let mut changes = TileChanges::default();
        let mut has_cells = false;
        // Runs within `reach` are merged, since each would otherwise compute the rows between.
        for rows in job.rows.runs(plan.step.reach) {
            // In dense chaos the tile to the right is stepped next, and reads the tile beyond it.
            let is_dense = rows.end - rows.start > ROWS as i64 / 2;
            let upcoming = if is_dense {
                [new.as_deref(), tiles.get(job.key + 2 * TileKey::X)]
            } else {
                [None; 2]
            };
            let strip =
                Strip { tiles, key: job.key, rows: rows.clone(), step: plan.step, upcoming };
            self.kernel.run(self.instruction_set, &strip, &mut self.buffer, progress)?;
            let corner = area.min() + Point::new(-HALO, rows.start);
            let groups = rows.start as usize / GROUP_ROWS..rows.end as usize / GROUP_ROWS;
            dispatch!(self.instruction_set, simd => {
                if !grid.encloses(area) {
                    for plane in &mut self.buffer.planes {
                        plane.fill_outside(grid.translated(-corner), groups.len() * GROUP_ROWS, 0);
                    }
                }
                has_cells |= compare(simd, &self.buffer, old, groups.clone(), &mut changes);
                if new.is_none() && !changes.is_empty() {
                    new = Some(old.map_or_else(|| Tile::empty(tiles.planes), Tile::clone).into());
                }
                if let Some(tile) = &mut new {
                    let tile = Arc::get_mut(tile).expect("a new tile is not shared");
                    write(simd, &self.buffer, tile.rewrite(tiles.revision + 1), groups);
                }
            });
        }
        if let Some(tile) = new.filter(|_| !changes.is_empty()) {
            dispatch!(self.instruction_set, _ => {
                changes.wake(tiles, job.key, plan.step.reach, &mut self.woken);
                self.written.push((job.key, (has_cells || !tile.is_empty()).then_some(tile)));
            });
        }
        Ok(())
    }

    /// Forgets the results of a step that will not be finished.
    pub fn abandon(&mut self) {
        self.written.clear();
        self.woken = WakeList::default();
    }
}

/// Puts the tiles of a finished step in place, and plans another step of the same length.
pub(super) fn commit(
    finished: &StepPlan,
    workers: &mut [TileWorker],
    tiles: &mut Arc<Tiles>,
) -> StepPlan {
    let mut replaced = Vec::with_capacity(finished.tiles());
    if workers.iter().any(|worker| !worker.written.is_empty()) {
        let tiles = Arc::make_mut(tiles);
        tiles.revision += 1;
        for (key, tile) in workers.iter_mut().flat_map(|worker| worker.written.drain(..)) {
            // An observer may still hold the old tile.
            let old = tiles.replace(key, tile).filter(|old| Arc::strong_count(old) == 1);
            replaced.extend(old.map(|old| (key, old)));
        }
    }
    StepPlan::new(finished.step, replaced, workers.iter_mut().map(|worker| &mut worker.woken))
}

/// Adds to `changes` where the stepped rows in the buffer differ from these `groups` of the `old`
/// tile. Returns whether any of the stepped rows has cells.
#[inline(always)]
fn compare<S: Simd>(
    simd: S,
    buffer: &CellBuffer,
    old: Option<&Tile>,
    groups: Range<usize>,
    changes: &mut TileChanges,
) -> bool {
    let mut cells = u32x8::splat(simd, 0);
    for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
        let old = old.map_or(&EMPTY_PLANE, |old| &old.planes()[bit]);
        for (from, group) in (0..GROUPS).zip(groups.start..groups.end.min(GROUPS)) {
            let mut changed = u32x8::splat(simd, 0);
            for (new, old) in columns.iter().zip(old) {
                let new = u32x8::load_array_ref(simd, &new.as_chunks().0[from]) >> 1;
                changed |= new ^ u32x8::load_array_ref(simd, &old.as_chunks().0[group]);
                cells |= new;
            }
            changes.0[group] |= changed.iter().fold(0, |any, row| any | row) & OWN_BITS;
        }
    }
    cells.iter().fold(0, |any, row| any | row) & OWN_BITS != 0
}

/// Writes the stepped rows in the buffer to these `groups` of a tile.
#[inline(always)]
fn write<S: Simd>(simd: S, buffer: &CellBuffer, planes: &mut [TilePlane], groups: Range<usize>) {
    for (plane, BufferPlane(columns)) in planes.iter_mut().zip(&buffer.planes) {
        for (from, group) in (0..GROUPS).zip(groups.start..groups.end.min(GROUPS)) {
            for (to, new) in plane.iter_mut().zip(columns) {
                let new = u32x8::load_array_ref(simd, &new.as_chunks().0[from]) >> 1;
                to.as_chunks_mut().0[group] = (new & OWN_BITS).to_array();
            }
        }
    }
}
