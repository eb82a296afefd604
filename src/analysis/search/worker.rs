//! One CPU thread's share of a search: it runs the soups that the GPU left, and counts objects.

use rustc_hash::FxHashMap;

use super::findings::{Find, SearchFindings};
use crate::analysis::cell_list::CellList;
use crate::analysis::objects::Classifier;
use crate::analysis::settle::{Ash, Ending, SettleLimits, settle};
use crate::analysis::watched_run::WatchedRun;
use crate::engine::{BoxResult, EngineError, SoupSeries};
use crate::progress::Progress;
use crate::rule::Rule;

/// Limits that are far beyond what a box on the GPU can reach, so that a soup ends alike on both.
/// The longest-lived 16×16 soup that is known in Life takes about 53,000 generations.
const LIMITS: SettleLimits =
    SettleLimits { generations: 1 << 16, population: 20_000, tiles_stepped: 4_000_000 };

const GLIDER_PERIOD: u64 = 4;
const MAX_CACHED_ISLANDS: usize = 100_000;

pub(super) struct SearchWorker {
    series: SoupSeries,
    run: WatchedRun,
    classifier: Classifier,
    /// A cache of the groups that each island of ash splits into, as [`settle`] would split it.
    groups: FxHashMap<CellList, Vec<CellList>>,
    /// The objects and the count of CPU soups since the last batch. Endings are not recorded here.
    pub findings: SearchFindings,
}

impl SearchWorker {
    pub fn new(rule: &Rule, series: SoupSeries) -> Self {
        Self {
            series,
            run: WatchedRun::on_sparse_plane(rule),
            classifier: Classifier::new(rule.clone()),
            groups: FxHashMap::default(),
            findings: SearchFindings::default(),
        }
    }

    /// Adds `count` copies of each object among `cells`, which a box has found to repeat.
    pub fn count(&mut self, cells: CellList, count: u64, soup: u32) {
        // Cells that are five apart cannot touch in the next generation either.
        for island in cells.islands(4) {
            let (first, _) = island[0];
            let groups = self.groups.entry(island.translated(-first)).or_insert_with_key(|key| {
                let phases = [key.clone(), key.step(self.classifier.rule(), 0)];
                key.islands_over(&phases, 2)
            });
            for group in groups.iter() {
                let objects = self.classifier.objects(group, 0, GLIDER_PERIOD);
                for object in objects.expect("what a box reports repeats") {
                    self.findings.add(Find { class: object.class, count, soup });
                }
            }
        }
        if self.groups.len() > MAX_CACHED_ISLANDS {
            self.groups.clear();
        }
    }

    /// Counts what a box left of a soup, or runs the whole soup if no box has a `result`. The
    /// soup's objects go to the findings, so the ending lists none.
    pub fn finish(
        &mut self,
        soup: u32,
        result: Option<&BoxResult>,
        progress: &Progress,
    ) -> Result<Ending, EngineError> {
        if let Some(&BoxResult { lifespan, population, ref leftovers }) = result {
            self.count(leftovers.clone().into(), 1, soup);
            return Ok(Ending::Settles(Ash { lifespan, population, objects: Vec::new() }));
        }
        self.findings.on_cpu += 1;
        self.run.restart(&self.series.cells(soup), 0);
        let soup_area = self.series.size().element_product() as u64;
        let limits = SettleLimits { population: LIMITS.population.max(2 * soup_area), ..LIMITS };
        let mut ending = settle(&mut self.run, &mut self.classifier, limits, progress)?;
        if let Ending::Settles(ash) = &mut ending {
            for object in std::mem::take(&mut ash.objects) {
                self.findings.add(Find { class: object.class, count: 1, soup });
            }
        }
        Ok(ending)
    }
}
