//! Runs a soup search, and adds up what the soups leave.

use super::findings::{Find, SearchFindings};
use super::runner::{SoupRunner, Soups};
use super::spec::SearchSpec;
use super::worker::RunSettings;
use crate::analysis::Ending;
use crate::analysis::settle::SettleLimits;
use crate::engine::{BoxTask, EngineChoice, EngineError, Engines, SoupCells, SoupSeries};
use crate::gpu::Gpu;
use crate::progress::Progress;

/// Limits that are far beyond what a box on the GPU can reach, so that a soup ends alike on both.
/// The longest-lived 16×16 soup that is known in Life takes about 53,000 generations.
pub(in crate::analysis) const LIMITS: SettleLimits =
    SettleLimits { generations: 1 << 16, population: 20_000, tiles_stepped: 4_000_000 };

#[derive(Default)]
pub(in crate::analysis) struct SearchTally {
    /// The objects. No endings are recorded here.
    findings: SearchFindings,
    /// Each soup's number and ending, which lists no objects.
    endings: Vec<(u32, Ending)>,
}

impl Soups for SoupSeries {
    type Tally = SearchTally;

    fn settings(&self) -> RunSettings {
        RunSettings {
            generation: 0,
            limits: SettleLimits { population: LIMITS.population.max(2 * self.area()), ..LIMITS },
            box_task: BoxTask { generations: LIMITS.generations, counts_small_objects: true },
        }
    }

    fn cells(&self, soup: u32) -> SoupCells {
        SoupSeries::cells(self, soup)
    }

    fn count(&self, tally: &mut SearchTally, soup: u32, mut ending: Ending) {
        if let Ending::Settles(ash) = &mut ending {
            for object in std::mem::take(&mut ash.objects) {
                tally.findings.add(Find { class: object.class, count: 1, soup });
            }
        }
        tally.endings.push((soup, ending));
    }
}

pub(crate) struct Searcher {
    pub findings: SearchFindings,
    series: SoupSeries,
    runner: SoupRunner,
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
        Self {
            findings: SearchFindings::default(),
            series: spec.series.clone(),
            runner: SoupRunner::new(spec.rule(), gpu, spare_cores),
        }
    }

    /// Runs the next batch of the soups numbered below `end`, and returns their endings in order.
    /// After an error the findings are still consistent, but the search cannot go on.
    pub fn advance(&mut self, end: u32, progress: &Progress) -> Result<Vec<Ending>, EngineError> {
        let batch = self.runner.advance(&self.series, end, progress)?;
        self.findings.on_cpu += batch.on_cpu;
        batch.small_objects.into_iter().for_each(|find| self.findings.add(find));
        let mut endings = Vec::new();
        for tally in batch.tallies {
            self.findings.absorb(tally.findings);
            endings.extend(tally.endings);
        }
        endings.sort_unstable_by_key(|&(soup, _)| soup);
        endings.iter().for_each(|(_, ending)| self.findings.record(ending));
        Ok(endings.into_iter().map(|(_, ending)| ending).collect())
    }
}
