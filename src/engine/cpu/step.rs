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

use super::buffer::{Buffer, BufferPlane, HALO};
use super::kernel::{Kernel, Strip};
use super::plan::{Job, Plan};
use super::schedule::{Changes, GROUP, Woken};
use super::tile::{EMPTY_PLANE, Plane, ROWS, Tile};
use super::tiles::{Key, Tiles};
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::sync::lock;

/// The bits of a tile's word that hold cells.
const OWN_BITS: u32 = (1 << 30) - 1;
/// A thread takes up to so many tiles at a time. Neighbours then share their borders in its cache.
const LONGEST_BATCH: usize = 8;

/// What the threads of one portion of a step share.
#[derive(Clone, Copy)]
pub(super) struct Portion<'a> {
    pub plan: &'a Plan,
    pub tiles: &'a Tiles,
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

    fn step_tile(&mut self, portion: Portion, job: &Job) -> Result<(), Cancelled> {
        let Portion { plan, tiles, progress, .. } = portion;
        let grid = tiles.topology.extent();
        let area = tiles.area_of(job.key);
        let old = tiles.get(job.key);
        let mut new = lock(&job.previous).take();
        let mut changes = Changes::default();
        let mut has_cells = false;
        // Two runs that are this close would each compute the rows between them.
        for rows in job.rows.runs(plan.step.reach) {
            // In dense chaos the next tile to the right is stepped next, and reads the one beyond it.
            let is_dense = rows.end - rows.start > ROWS as i64 / 2;
            let upcoming = if is_dense {
                [new.as_deref(), tiles.get(job.key + 2 * Key::X)]
            } else {
                [None; 2]
            };
            let strip =
                Strip { tiles, key: job.key, rows: rows.clone(), step: plan.step, upcoming };
            self.kernel.run(self.instruction_set, &strip, &mut self.buffer, progress)?;
            let corner = area.min() + Point::new(-HALO, rows.start);
            let groups = rows.start as usize / GROUP..rows.end as usize / GROUP;
            dispatch!(self.instruction_set, simd => {
                if !grid.encloses(area) {
                    for plane in &mut self.buffer.planes {
                        plane.fill_outside(grid.translated(-corner), groups.len() * GROUP, 0);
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
        self.woken = Woken::default();
    }
}

/// Puts the tiles of a finished step in place, and plans another of the same kind.
pub(super) fn commit(finished: &Plan, workers: &mut [Worker], tiles: &mut Arc<Tiles>) -> Plan {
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
    Plan::new(finished.step, replaced, workers.iter_mut().map(|worker| &mut worker.woken))
}

/// Notes where the stepped rows in the buffer differ from these `groups` of the `old` tile. Returns
/// whether any of those rows has cells.
#[inline(always)]
fn compare<S: Simd>(
    simd: S,
    buffer: &Buffer,
    old: Option<&Tile>,
    groups: Range<usize>,
    changes: &mut Changes,
) -> bool {
    let mut cells = u32x8::splat(simd, 0);
    for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
        let old = old.map_or(&EMPTY_PLANE, |old| &old.planes()[bit]);
        for (from, group) in (0..ROWS / GROUP).zip(groups.start..groups.end.min(ROWS / GROUP)) {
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
fn write<S: Simd>(simd: S, buffer: &Buffer, planes: &mut [Plane], groups: Range<usize>) {
    for (plane, BufferPlane(columns)) in planes.iter_mut().zip(&buffer.planes) {
        for (from, group) in (0..ROWS / GROUP).zip(groups.start..groups.end.min(ROWS / GROUP)) {
            for (to, new) in plane.iter_mut().zip(columns) {
                let new = u32x8::load_array_ref(simd, &new.as_chunks().0[from]) >> 1;
                to.as_chunks_mut().0[group] = (new & OWN_BITS).to_array();
            }
        }
    }
}
