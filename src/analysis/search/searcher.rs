//! Runs a search in batches. The GPU works on the next batch while the CPU finishes this one.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::findings::SearchFindings;
use super::spec::SearchSpec;
use super::worker::SearchWorker;
use crate::analysis::Ending;
use crate::engine::{BatchResult, EngineChoice, EngineError, Engines, SoupBoxes};
use crate::gpu::Gpu;
use crate::progress::Progress;

/// The number of soups in the first batch, which is also the smallest.
const MIN_BATCH: u32 = 16;
/// Batches double until one takes this long on the CPU. Cores idle at the end of each batch.
const CPU_TIME: Duration = Duration::from_millis(400);
/// Batches also stop doubling at this time on the GPU, which can draw nothing during a batch.
const GPU_TIME: Duration = Duration::from_millis(30);

pub(crate) struct Searcher {
    pub findings: SearchFindings,
    workers: Vec<SearchWorker>,
    boxes: Option<SoupBoxes>,
    /// The GPU's results for the next batch, which the CPU has yet to finish.
    next_batch: Option<BatchResult>,
    batch_size: u32,
}

impl Searcher {
    /// The GPU to search on, or `None` if the search should use only the CPU.
    pub fn gpu_among(engines: &Engines) -> Result<Option<&Gpu>, EngineError> {
        Ok(match engines.choice {
            EngineChoice::Cpu | EngineChoice::HashLife => None,
            EngineChoice::Gpu => Some(&engines.gpu_engine()?.gpu),
            EngineChoice::Auto => engines.gpu_for_stepping().map(|engine| &engine.gpu),
        })
    }

    /// Prepares a search on all but `spare_cores` of the CPU's cores, and on `gpu` if there is one.
    pub fn new(spec: &SearchSpec, gpu: Option<&Gpu>, spare_cores: usize) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = cores.saturating_sub(spare_cores).max(1);
        Self {
            findings: SearchFindings::default(),
            workers: (0..threads).map(|_| SearchWorker::new(spec.rule(), spec.series)).collect(),
            boxes: gpu.map(|gpu| SoupBoxes::new(gpu, spec.rule(), spec.series)),
            next_batch: None,
            batch_size: MIN_BATCH,
        }
    }

    /// Runs the next batch of the soups numbered below `end`, and returns their endings in order.
    /// After an error the findings are still consistent, but the search cannot go on.
    pub fn advance(&mut self, end: u32, progress: &Progress) -> Result<Vec<Ending>, EngineError> {
        let first = self.findings.soups;
        let size = self.batch_size;
        let batch_from = |first: u32| first..first.saturating_add(size).min(end);
        let boxes = self.boxes.as_ref();
        let from_gpu = match self.next_batch.take() {
            None => boxes.map(|boxes| boxes.run(batch_from(first))).transpose()?,
            ready => ready,
        };
        let soups = match &from_gpu {
            Some(batch) => first..first + batch.soups.len() as u32,
            None => batch_from(first),
        };
        let from_gpu = from_gpu.unwrap_or_default();
        let next_soups = batch_from(soups.end);
        let started = Instant::now();
        let (endings, next) = thread::scope(|scope| {
            let gpu_thread = boxes
                .filter(|_| !next_soups.is_empty())
                .map(|boxes| scope.spawn(move || (boxes.run(next_soups), started.elapsed())));
            let endings = finish_batch(&mut self.workers, soups, &from_gpu, progress);
            (endings, gpu_thread.map(|thread| thread.join().expect("a box does not panic")))
        });
        let endings = endings?;
        let mut is_slow = started.elapsed() > CPU_TIME;
        if let Some((next_batch, gpu_time)) = next {
            self.next_batch = Some(next_batch?);
            is_slow |= gpu_time > GPU_TIME;
        }
        let next_size = if is_slow { size - size / 8 } else { 2 * size };
        self.batch_size = next_size.clamp(MIN_BATCH, SoupBoxes::MAX_SOUPS);

        for (cells, count, soup) in from_gpu.small_objects {
            self.workers[0].count(cells.into(), count, soup);
        }
        self.workers.iter_mut().for_each(|worker| self.findings.absorb(&mut worker.findings));
        endings.iter().for_each(|ending| self.findings.record(ending));
        Ok(endings)
    }
}

/// Finishes `soups` with a thread for each worker, which keeps taking the next unclaimed soup.
fn finish_batch(
    workers: &mut [SearchWorker],
    soups: Range<u32>,
    from_gpu: &BatchResult,
    progress: &Progress,
) -> Result<Vec<Ending>, EngineError> {
    let next = AtomicU32::new(0);
    let work = |worker: &mut SearchWorker| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| (index as usize) < soups.len());
        let finish = |index: u32| {
            let result = from_gpu.soups.get(index as usize).and_then(Option::as_ref);
            Ok((index, worker.finish(soups.start + index, result, progress)?))
        };
        indices.map(finish).collect::<Result<Vec<_>, EngineError>>()
    };
    let by_worker: Result<Vec<_>, _> = thread::scope(|scope| {
        let threads = Vec::from_iter(workers.iter_mut().map(|worker| scope.spawn(|| work(worker))));
        threads.into_iter().map(|thread| thread.join().expect("a worker does not panic")).collect()
    });
    let mut endings = by_worker?.concat();
    endings.sort_unstable_by_key(|&(index, _)| index);
    Ok(endings.into_iter().map(|(_, ending)| ending).collect())
}
