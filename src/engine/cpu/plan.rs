//! The list of tiles that one step must compute, and how it is divided among the threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::kernel::CpuStep;
use super::schedule::{RowSet, WakeList};
use super::tile::{TILE, Tile};
use super::tiles::TileKey;

/// The rows of one tile that a step must compute.
pub(super) struct TileJob {
    pub key: TileKey,
    pub rows: RowSet,
    /// The tile as it was before the last step. It differs from the current tile only in rows that
    /// are awake, so this step can overwrite it without copying the sleeping rows.
    pub previous: Mutex<Option<Arc<Tile>>>,
}

/// A range of indices into the jobs. Each thread starts on the same range in every step, so that
/// its tiles stay in its cache, and then helps with the other ranges.
#[repr(align(128))]
struct JobRange {
    next: AtomicUsize,
    end: usize,
}

/// The work of one step, and how much of it has been handed out.
pub(super) struct StepPlan {
    pub step: CpuStep,
    jobs: Vec<TileJob>,
    ranges: Vec<JobRange>,
    /// The number of cells that are awake.
    pub awake_area: u64,
    /// The number of jobs that have a [`TileJob::previous`] tile, and so need no allocation.
    pub spare_tiles: u64,
    /// Whether cells come within a tile of the largest coordinates.
    pub is_too_far: bool,
}

impl StepPlan {
    /// Drains the wake lists into a plan. The tiles that the last step `replaced` are reused.
    pub fn new<'a>(
        step: CpuStep,
        replaced: Vec<(TileKey, Arc<Tile>)>,
        wake_lists: impl Iterator<Item = &'a mut WakeList>,
    ) -> Self {
        let rows = RowSet::default();
        let job = |key, previous| TileJob { key, rows, previous: Mutex::new(previous) };
        let mut jobs: Vec<_> = replaced.into_iter().map(|(key, old)| job(key, Some(old))).collect();
        let spare_tiles = jobs.len() as u64;
        let mut indices: FxHashMap<_, usize> = jobs.iter().map(|job| job.key).zip(0..).collect();
        let mut is_too_far = false;
        for list in wake_lists {
            is_too_far |= std::mem::take(&mut list.is_too_far);
            for (key, rows) in list.rows.drain(..) {
                let index = *indices.entry(key).or_insert_with(|| {
                    jobs.push(job(key, None));
                    jobs.len() - 1
                });
                jobs[index].rows.add(rows);
            }
        }
        // The jobs come in a few sorted runs, which this sort finds and merges.
        jobs.sort_by_key(|job| (job.key.y, job.key.x));
        let threads = rayon::current_num_threads();
        let start = |thread: usize| jobs.len() * thread / threads;
        let ranges = (0..threads)
            .map(|thread| JobRange { next: start(thread).into(), end: start(thread + 1) })
            .collect();
        let awake_area = jobs.iter().map(|job| job.rows.count()).sum::<u64>() * TILE.x as u64;
        Self { step, jobs, ranges, awake_area, spare_tiles, is_too_far }
    }

    /// The number of tiles that have rows awake.
    pub fn tiles(&self) -> usize {
        self.jobs.len()
    }

    /// Claims jobs that no thread has taken yet, up to `length` at a time.
    pub fn batches(&self, length: usize) -> impl Iterator<Item = &[TileJob]> {
        let own_range = rayon::current_thread_index().unwrap_or(0) % self.ranges.len();
        let (before_own, from_own) = self.ranges.split_at(own_range);
        from_own.iter().chain(before_own).flat_map(move |range| {
            std::iter::from_fn(move || {
                let start = range.next.fetch_add(length, Relaxed);
                (start < range.end).then(|| &self.jobs[start..range.end.min(start + length)])
            })
        })
    }

    /// The number of jobs that no thread has taken yet.
    pub fn tiles_left(&self) -> usize {
        self.ranges.iter().map(|range| range.end.saturating_sub(range.next.load(Relaxed))).sum()
    }
}
