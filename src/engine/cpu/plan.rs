//! The tiles of one step, and how they are shared out among the threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::kernel::Step;
use super::schedule::{RowSet, Woken};
use super::tile::{TILE, Tile};
use super::tiles::Key;

/// The rows of one tile that a step must compute.
pub(super) struct Job {
    pub key: Key,
    pub rows: RowSet,
    /// The tile as it was before the last step. It differs from the present one only in rows that
    /// are awake, so this step can write over it without copying the others.
    pub previous: Mutex<Option<Arc<Tile>>>,
}

/// A stretch of the jobs. Each thread starts with the same one in every step, so that the tiles
/// stay in its cache, and then helps with the others.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

/// The work of one step, and how much of it has been handed out.
pub(super) struct Plan {
    pub step: Step,
    jobs: Vec<Job>,
    shares: Vec<Share>,
    /// The number of cells that are awake.
    pub area: u64,
    /// The number of tiles that the jobs hold already.
    pub spare_tiles: u64,
    /// Whether cells come within a tile of the largest coordinates.
    pub is_too_far: bool,
}

impl Plan {
    /// Empties the lists of `woken` rows into a plan. The tiles that the last step `replaced` are reused.
    pub fn new<'a>(
        step: Step,
        replaced: Vec<(Key, Arc<Tile>)>,
        woken: impl Iterator<Item = &'a mut Woken>,
    ) -> Self {
        let job =
            |key, previous| Job { key, rows: RowSet::default(), previous: Mutex::new(previous) };
        let mut jobs: Vec<Job> =
            replaced.into_iter().map(|(key, tile)| job(key, Some(tile))).collect();
        let spare_tiles = jobs.len() as u64;
        let mut places: FxHashMap<Key, usize> = jobs.iter().map(|job| job.key).zip(0..).collect();
        let mut is_too_far = false;
        for woken in woken {
            is_too_far |= std::mem::take(&mut woken.is_too_far);
            for (key, rows) in woken.rows.drain(..) {
                let place = *places.entry(key).or_insert_with(|| {
                    jobs.push(job(key, None));
                    jobs.len() - 1
                });
                jobs[place].rows.add(rows);
            }
        }
        // The jobs come in a few sorted runs, which this sort finds and merges.
        jobs.sort_by_key(|job| (job.key.y, job.key.x));
        let threads = rayon::current_num_threads();
        let start = |thread: usize| jobs.len() * thread / threads;
        let shares = (0..threads)
            .map(|thread| Share { next: start(thread).into(), end: start(thread + 1) })
            .collect();
        let area = jobs.iter().map(|job| job.rows.rows()).sum::<u64>() * TILE.x as u64;
        Self { step, jobs, shares, area, spare_tiles, is_too_far }
    }

    /// The number of tiles that have rows awake.
    pub fn tiles(&self) -> usize {
        self.jobs.len()
    }

    /// Hands out the jobs that no thread has taken yet, so many at a time.
    pub fn batches(&self, length: usize) -> impl Iterator<Item = &[Job]> {
        let (later, first) =
            self.shares.split_at(rayon::current_thread_index().unwrap_or(0) % self.shares.len());
        first.iter().chain(later).flat_map(move |share| {
            std::iter::from_fn(move || {
                let start = share.next.fetch_add(length, Relaxed);
                (start < share.end).then(|| &self.jobs[start..share.end.min(start + length)])
            })
        })
    }

    /// The number of jobs that no thread has taken yet.
    pub fn tiles_left(&self) -> usize {
        self.shares.iter().map(|share| share.end.saturating_sub(share.next.load(Relaxed))).sum()
    }
}
