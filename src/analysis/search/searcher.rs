//! A search, batch by batch. The GPU works on the next batch while the CPU's cores finish this one.

use std::hash::BuildHasher;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::FxBuildHasher;

use super::findings::{Find, Findings};
use super::worker::Worker;
use crate::analysis::Ending;
use crate::analysis::shape::Shape;
use crate::engine::{BatchResult, EngineChoice, EngineError, Engines, SoupBoxes, SoupSeries};
use crate::gpu::Gpu;
use crate::pattern::{Info, Pattern};
use crate::progress::Progress;
use crate::rule::{Family, Rule, Topology};

const FIRST_BATCH: u32 = 16;
/// Batches double until the CPU or the GPU takes this long. Cores idle at the end of each, and
/// the GPU can draw nothing during one.
const CPU_TIME: Duration = Duration::from_millis(400);
const GPU_TIME: Duration = Duration::from_millis(30);

/// A rule and the recipe of its soups.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Experiment {
    rule: Rule,
    pub recipe: SoupSeries,
}

impl Experiment {
    /// Marks and a grid are left out of the rule.
    pub fn new(rule: &Rule, recipe: SoupSeries) -> Result<Self, &'static str> {
        let rule = rule.unmarked().with_topology(Topology::UNBOUNDED).ok();
        let rule = rule.filter(|rule| matches!(rule.family(), Family::Local(_)));
        Ok(Self {
            rule: rule
                .ok_or("a search takes a two-state or Generations rule on the 3×3 neighbourhood")?,
            recipe,
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Some cells as a pattern, which says that they are or come from a `soup`.
    fn pattern(&self, name: &str, cells: &Shape, soup: u32) -> Pattern {
        let recipe = &self.recipe;
        let mut info = Info::default();
        info.add_name(name);
        info.add_comment(&format!(
            "From soup {soup} of seed {}: {}×{}, {}, density {}.",
            recipe.seed,
            recipe.size().x,
            recipe.size().y,
            recipe.symmetry,
            recipe.density.share()
        ));
        Pattern {
            cells: cells.to_cells().into(),
            rule: self.rule.clone(),
            info,
            ..Pattern::default()
        }
    }

    pub fn object(&self, find: &Find) -> Pattern {
        self.pattern(find.species.label(), &find.species.cells, find.soup)
    }

    /// One that no other object or rule is likely to have, and that every system takes.
    pub fn file_name(&self, find: &Find) -> String {
        let rule = self.rule.to_string();
        let key = find.species.key();
        let plain = |text: &str, most| {
            text.chars()
                .filter(|&c| c.is_ascii_alphanumeric() || c == '_')
                .take(most)
                .collect::<String>()
        };
        let hash = FxBuildHasher.hash_one((&rule, key)) as u32;
        format!("{}-{}-{hash:08x}.rle", plain(&rule, 24), plain(key, 48))
    }

    pub fn soup(&self, soup: u32) -> Pattern {
        self.pattern(&format!("soup {soup}"), &self.recipe.cells(soup).into(), soup)
    }
}

pub(crate) struct Searcher {
    pub findings: Findings,
    workers: Vec<Worker>,
    boxes: Option<SoupBoxes>,
    /// The soups after those that are done, as the boxes have left them.
    ahead: Option<BatchResult>,
    batch: u32,
}

impl Searcher {
    /// The GPU to search on.
    pub fn gpu_among(engines: &Engines) -> Result<Option<&Gpu>, EngineError> {
        Ok(match engines.choice {
            EngineChoice::Cpu | EngineChoice::HashLife => None,
            EngineChoice::Gpu => Some(&engines.gpu_engine()?.gpu),
            EngineChoice::Auto => engines.gpu_for_stepping().map(|grid| &grid.gpu),
        })
    }

    /// It uses every core but so many `spare` ones, and the `gpu` if there is one.
    pub fn new(experiment: &Experiment, gpu: Option<&Gpu>, spare: usize) -> Self {
        let Experiment { rule, recipe } = experiment;
        let cores =
            thread::available_parallelism().map_or(1, NonZero::get).saturating_sub(spare).max(1);
        Self {
            findings: Findings::default(),
            workers: (0..cores).map(|_| Worker::new(rule, *recipe)).collect(),
            boxes: gpu.map(|gpu| SoupBoxes::new(gpu, rule, *recipe)),
            ahead: None,
            batch: FIRST_BATCH,
        }
    }

    /// Does some more of the soups below `end`, and returns their outcomes. After a failure the
    /// findings are whole, and the search is over.
    pub fn advance(&mut self, end: u32, progress: &Progress) -> Result<Vec<Ending>, EngineError> {
        let first = self.findings.soups;
        let batch = self.batch;
        let from = |first: u32| first..first.saturating_add(batch).min(end);
        let boxes = self.boxes.as_ref();
        let boxed = match self.ahead.take() {
            None => boxes.map(|boxes| boxes.run(from(first))).transpose()?,
            ahead => ahead,
        };
        let soups =
            boxed.as_ref().map_or(from(first), |boxed| first..first + boxed.soups.len() as u32);
        let boxed = boxed.unwrap_or_default();
        let later = from(soups.end);
        let started = Instant::now();
        let (endings, ahead) = thread::scope(|scope| {
            let ahead = boxes
                .filter(|_| !later.is_empty())
                .map(|boxes| scope.spawn(move || (boxes.run(later), started.elapsed())));
            let endings = finish(&mut self.workers, soups, &boxed, progress);
            (endings, ahead.map(|thread| thread.join().expect("a box does not panic")))
        });
        let endings = endings?;
        let mut is_slow = started.elapsed() > CPU_TIME;
        if let Some((ahead, took)) = ahead {
            self.ahead = Some(ahead?);
            is_slow |= took > GPU_TIME;
        }
        self.batch = if is_slow { batch - batch / 8 } else { 2 * batch }
            .clamp(FIRST_BATCH, SoupBoxes::MAX_SOUPS);

        for (cells, count, soup) in boxed.small_objects {
            self.workers[0].count(cells.into(), count, soup);
        }
        self.workers.iter_mut().for_each(|worker| self.findings.absorb(&mut worker.findings));
        endings.iter().for_each(|ending| self.findings.record(ending));
        Ok(endings)
    }
}

/// Each worker takes the next soup that nobody has.
fn finish(
    workers: &mut [Worker],
    soups: Range<u32>,
    boxed: &BatchResult,
    progress: &Progress,
) -> Result<Vec<Ending>, EngineError> {
    let next = AtomicU32::new(0);
    let work = |worker: &mut Worker| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&index| (index as usize) < soups.len());
        let finish = |index: u32| {
            let result = boxed.soups.get(index as usize).and_then(Option::as_ref);
            Ok((index, worker.finish(soups.start + index, result, progress)?))
        };
        indices.map(finish).collect::<Result<Vec<_>, EngineError>>()
    };
    let shares = thread::scope(|scope| {
        let threads: Vec<_> =
            workers.iter_mut().map(|worker| scope.spawn(|| work(worker))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a worker does not panic"))
            .collect::<Result<Vec<_>, _>>()
    });
    let mut endings = shares?.concat();
    endings.sort_unstable_by_key(|ending| ending.0);
    Ok(endings.into_iter().map(|ending| ending.1).collect())
}
