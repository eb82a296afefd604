//! Runs numbered soups in batches until each settles, for the soup search and the sweep of
//! collisions. The GPU works on the next batch while the CPU finishes this one.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::findings::Find;
use super::worker::{RunSettings, SoupWorker};
use crate::analysis::Ending;
use crate::engine::{BatchResult, EngineError, SoupBoxes, SoupCells};
use crate::gpu::{Gpu, GpuError};
use crate::progress::Progress;
use crate::rule::Rule;

/// The number of soups in the first batch, which is also the smallest.
const MIN_BATCH: u32 = 16;
/// Batches double until one takes this long on the CPU. Cores idle at the end of each batch.
const CPU_TIME: Duration = Duration::from_millis(400);
/// Batches also stop doubling once a dispatch takes this long. The GPU can draw nothing meanwhile.
const GPU_TIME: Duration = Duration::from_millis(30);
/// A card runs about this many soups side by side, so a smaller batch would take no less time.
const SOUPS_AT_ONCE: u32 = 2048;

/// Small patterns that are numbered from 0, and what to keep of how they end.
pub(in crate::analysis) trait Soups: Sync {
    /// What one thread collects from the soups that it finishes in a batch.
    type Tally: Default + Send;

    fn settings(&self) -> RunSettings;

    fn cells(&self, soup: u32) -> SoupCells;

    fn count(&self, tally: &mut Self::Tally, soup: u32, ending: Ending);
}

pub(in crate::analysis) struct FinishedBatch<T> {
    pub tallies: Vec<T>,
    /// The objects that the boxes have counted, which the soups' endings leave out.
    pub small_objects: Vec<Find>,
    /// The number of soups that no box has finished.
    pub on_cpu: u32,
}

pub(in crate::analysis) struct SoupRunner {
    /// The number of soups that are done. They are the soups numbered from 0 up to this.
    pub done: u32,
    workers: Vec<SoupWorker>,
    boxes: Option<SoupBoxes>,
    /// The GPU's results for the next batch, which the CPU has yet to finish.
    next_batch: Option<BatchResult>,
    batch_size: u32,
}

impl SoupRunner {
    /// Prepares to use all but `spare_cores` of the CPU's cores, and `gpu` if there is one.
    pub fn new(rule: &Rule, gpu: Option<&Gpu>, spare_cores: usize) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = cores.saturating_sub(spare_cores).max(1);
        Self {
            done: 0,
            workers: (0..threads).map(|_| SoupWorker::new(rule)).collect(),
            boxes: gpu.map(|gpu| SoupBoxes::new(gpu, rule)),
            next_batch: None,
            batch_size: MIN_BATCH,
        }
    }

    /// Runs the next batch of the soups numbered below `end`. After an error it cannot go on.
    pub fn advance<S: Soups>(
        &mut self,
        soups: &S,
        end: u32,
        progress: &Progress,
    ) -> Result<FinishedBatch<S::Tally>, EngineError> {
        let size = self.batch_size;
        let batch_from = |first: u32| first..first.saturating_add(size).min(end);
        // A box starts at generation 0, when an alternating background is dead.
        let boxes = self.boxes.as_ref().filter(|_| soups.settings().generation == 0);
        let from_gpu = match self.next_batch.take() {
            None => {
                boxes.map(|boxes| run_boxes(boxes, soups, batch_from(self.done))).transpose()?
            }
            ready => ready,
        };
        let numbers = match &from_gpu {
            Some(batch) => self.done..self.done + batch.soups.len() as u32,
            None => batch_from(self.done),
        };
        let from_gpu = from_gpu.unwrap_or_default();
        let next_numbers = batch_from(numbers.end);
        let started = Instant::now();
        let (finished, next) = thread::scope(|scope| {
            let gpu_thread = boxes
                .filter(|_| !next_numbers.is_empty())
                .map(|boxes| scope.spawn(|| run_boxes(boxes, soups, next_numbers)));
            let finished = finish(&mut self.workers, soups, numbers.clone(), &from_gpu, progress);
            (finished, gpu_thread.map(|thread| thread.join().expect("a box does not panic")))
        });
        let tallies = finished?;
        self.next_batch = next.transpose()?;
        let gpu_time = self.next_batch.as_ref().map(|batch| batch.longest_dispatch);
        let is_gpu_slow = size > SOUPS_AT_ONCE && gpu_time > Some(GPU_TIME);
        let is_slow = is_gpu_slow || started.elapsed() > CPU_TIME;
        let next_size = if is_slow { size - size / 8 } else { 2 * size };
        self.batch_size = next_size.clamp(MIN_BATCH, SoupBoxes::MAX_SOUPS);

        let mut small_objects = Vec::new();
        for (cells, count, soup) in from_gpu.small_objects {
            let objects = self.workers[0].objects_among(&cells, progress)?.into_iter();
            small_objects.extend(objects.map(|object| Find { class: object.class, count, soup }));
        }
        let on_cpu = self.workers.iter_mut().map(|it| std::mem::take(&mut it.soups_run)).sum();
        self.done = numbers.end;
        Ok(FinishedBatch { tallies, small_objects, on_cpu })
    }
}

fn run_boxes(
    boxes: &SoupBoxes,
    soups: &impl Soups,
    numbers: Range<u32>,
) -> Result<BatchResult, GpuError> {
    let cells: Vec<_> = numbers.clone().into_par_iter().map(|soup| soups.cells(soup)).collect();
    boxes.run(&cells, numbers.start, soups.settings().box_task)
}

/// Finishes soups with a thread for each worker, which keeps taking the next unclaimed soup.
fn finish<S: Soups>(
    workers: &mut [SoupWorker],
    soups: &S,
    numbers: Range<u32>,
    from_gpu: &BatchResult,
    progress: &Progress,
) -> Result<Vec<S::Tally>, EngineError> {
    let settings = soups.settings();
    let next = AtomicU32::new(0);
    let work = |worker: &mut SoupWorker| {
        let mut tally = S::Tally::default();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for index in indices.take_while(|&index| (index as usize) < numbers.len()) {
            let soup = numbers.start + index;
            let result = from_gpu.soups.get(index as usize).and_then(Option::as_ref);
            let ending = worker.finish(result, || soups.cells(soup), settings, progress)?;
            soups.count(&mut tally, soup, ending);
        }
        Ok(tally)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(workers.iter_mut().map(|worker| scope.spawn(|| work(worker))));
        threads.into_iter().map(|thread| thread.join().expect("a worker does not panic")).collect()
    })
}
