//! One CPU core's share of a search.

use rustc_hash::FxHashMap;

use super::findings::{Find, Findings};
use crate::analysis::objects::Classifier;
use crate::analysis::run::Run;
use crate::analysis::settle::{Ash, Ending, Limits, settle};
use crate::analysis::shape::Shape;
use crate::engine::{BoxResult, EngineError, SoupSeries, SparsePlane};
use crate::progress::Progress;
use crate::rule::Rule;

/// All of them are far beyond what a box on the GPU can reach, so both give the same outcome.
/// The longest-lived 16×16 soup that is known in Life takes about 53,000 generations.
const LIMITS: Limits = Limits { generations: 1 << 16, population: 20_000, work: 4_000_000 };

const GLIDER_PERIOD: u64 = 4;
const MOST_REMEMBERED: usize = 100_000;

pub(super) struct Worker {
    recipe: SoupSeries,
    run: Run,
    classifier: Classifier,
    /// The groups that an island of ash falls into, as [`settle`] would have them.
    groups: FxHashMap<Shape, Vec<Shape>>,
    /// Only the objects.
    pub findings: Findings,
}

impl Worker {
    pub fn new(rule: &Rule, recipe: SoupSeries) -> Self {
        let run =
            Run::on(SparsePlane::new(rule).expect("a searched rule is a circuit on the plane"));
        Self {
            recipe,
            run,
            classifier: Classifier::new(rule.clone()),
            groups: FxHashMap::default(),
            findings: Findings::default(),
        }
    }

    /// Counts cells that a box has found to repeat, so many times over.
    pub fn count(&mut self, cells: Shape, count: u64, soup: u32) {
        // Cells that are five apart cannot touch in the next generation either.
        for island in cells.islands(4) {
            let groups =
                self.groups.entry(island.translated(-island[0].0)).or_insert_with_key(|island| {
                    island.parts_on(&[island.clone(), island.step(self.classifier.rule(), 0)], 2)
                });
            for group in groups.iter() {
                let objects = self
                    .classifier
                    .objects(group, 0, GLIDER_PERIOD)
                    .expect("what a box reports repeats");
                objects.into_iter().for_each(|object| {
                    self.findings.add(Find { species: object.species, count, soup })
                });
            }
        }
        if self.groups.len() > MOST_REMEMBERED {
            self.groups.clear();
        }
    }

    /// Finishes a soup, or runs all of it if no box has a `result`. The soup's objects go to the
    /// findings, so the ending lists none.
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
        self.run.restart(&self.recipe.cells(soup), 0);
        let limits = Limits {
            population: LIMITS.population.max(2 * self.recipe.size().element_product() as u64),
            ..LIMITS
        };
        let mut ending = settle(&mut self.run, &mut self.classifier, limits, progress)?;
        if let Ending::Settles(ash) = &mut ending {
            for object in std::mem::take(&mut ash.objects) {
                self.findings.add(Find { species: object.species, count: 1, soup });
            }
        }
        Ok(ending)
    }
}
