//! One CPU thread's share of a batch: it runs the soups that the GPU left, and classifies the ash
//! of the others.

use crate::analysis::objects::{Classifier, Object};
use crate::analysis::settle::{Ash, Ending, SettleLimits, objects_over, settle};
use crate::analysis::watched_run::WatchedRun;
use crate::engine::{BoxResult, BoxTask, EngineError, SoupCells};
use crate::progress::Progress;
use crate::rule::Rule;

const GLIDER_PERIOD: u64 = 4;

/// How soups are run. Any soup that a box can finish must settle within the `limits` too, so that
/// it ends alike on the GPU and on the CPU.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct RunSettings {
    /// The generation that every soup starts at.
    pub generation: u64,
    pub limits: SettleLimits,
    pub box_task: BoxTask,
}

pub(super) struct SoupWorker {
    run: WatchedRun,
    classifier: Classifier,
    /// The number of soups that have been run from their start.
    pub soups_run: u32,
}

impl SoupWorker {
    pub fn new(rule: &Rule) -> Self {
        let classifier = Classifier::new(rule.clone());
        Self { run: WatchedRun::on_sparse_plane(rule), classifier, soups_run: 0 }
    }

    /// The objects among a glider's `cells`, or among cells that a box has found to have period two.
    pub fn objects_among(
        &mut self,
        cells: &SoupCells,
        progress: &Progress,
    ) -> Result<Vec<Object>, EngineError> {
        let objects = self.classify(cells, 0, 2, progress)?;
        Ok(objects.expect("what a box counts repeats"))
    }

    fn classify(
        &mut self,
        cells: &SoupCells,
        generation: u64,
        period: u64,
        progress: &Progress,
    ) -> Result<Option<Vec<Object>>, EngineError> {
        if cells.is_empty() {
            return Ok(Some(Vec::new()));
        }
        self.run.restart(cells, generation);
        objects_over(period as usize, &mut self.run, &mut self.classifier, GLIDER_PERIOD, progress)
    }

    /// Classifies what a box left of a soup, or runs the soup's `cells` if no box has a `result`.
    pub fn finish(
        &mut self,
        result: Option<&BoxResult>,
        cells: impl FnOnce() -> SoupCells,
        settings: RunSettings,
        progress: &Progress,
    ) -> Result<Ending, EngineError> {
        if let Some(&BoxResult { lifespan, population, ref leftovers, generations, period }) =
            result
        {
            let generation = settings.generation + generations;
            if let Some(objects) = self.classify(leftovers, generation, period, progress)? {
                return Ok(Ending::Settles(Ash { lifespan, population, objects }));
            }
            // Only listed gliders can make a group that does not repeat, where their paths cross.
            assert!(!settings.box_task.counts_small_objects, "what stays in a box repeats");
        }
        self.soups_run += 1;
        self.run.restart(&cells(), settings.generation);
        settle(&mut self.run, &mut self.classifier, settings.limits, progress)
    }
}
