//! Runs the collisions of sweeps, as the soup search runs soups.

use std::collections::BTreeMap;

use super::outcomes::Outcomes;
use super::sweep::Sweep;
use crate::analysis::Ending;
use crate::analysis::search::{RunSettings, SoupRunner, Soups};
use crate::engine::{EngineError, SoupCells};
use crate::gpu::Gpu;
use crate::progress::Progress;

/// The collisions of several sweeps, numbered as one series, so that small sweeps share a batch.
struct Series<'a> {
    sweeps: &'a [Sweep],
    /// For each sweep, the number of the collision after its last.
    ends: Vec<u32>,
}

impl Series<'_> {
    /// The index of the sweep that a collision belongs to, and its number in that sweep.
    fn locate(&self, number: u32) -> (usize, u32) {
        let index = self.ends.partition_point(|&end| end <= number);
        (index, number + self.sweeps[index].len() - self.ends[index])
    }
}

impl Soups for Series<'_> {
    type Tally = BTreeMap<usize, Outcomes>;

    fn settings(&self) -> RunSettings {
        self.sweeps[0].settings()
    }

    fn cells(&self, number: u32) -> SoupCells {
        let (index, collision) = self.locate(number);
        self.sweeps[index].cells(collision)
    }

    fn count(&self, tally: &mut Self::Tally, number: u32, ending: Ending) {
        let (index, collision) = self.locate(number);
        self.sweeps[index].count(tally.entry(index).or_default(), collision, &ending);
    }
}

/// Where collisions are run.
#[derive(Clone, Copy)]
pub(crate) struct Sweeper<'a> {
    pub gpu: Option<&'a Gpu>,
    /// The number of the CPU's cores that are left for other work.
    pub spare_cores: usize,
}

impl Sweeper<'_> {
    /// Runs all collisions of some `sweeps`, which must have the same rule, generation and limits.
    /// As they finish, `receive` gets the index of a sweep and the outcomes of some more of its
    /// collisions. Returns the number of collisions that no box on the GPU has finished.
    pub fn run(
        self,
        sweeps: &[Sweep],
        progress: &Progress,
        mut receive: impl FnMut(usize, Outcomes),
    ) -> Result<u32, EngineError> {
        let mut total = 0;
        let end_of = |sweep: &Sweep| {
            total += sweep.len();
            total
        };
        let series = Series { sweeps, ends: sweeps.iter().map(end_of).collect() };
        let mut runner = SoupRunner::new(sweeps[0].rule(), self.gpu, self.spare_cores);
        let mut on_cpu = 0;
        while runner.done < total {
            progress.report(runner.done.into(), total.into())?;
            let batch = runner.advance(&series, total, &progress.unreported())?;
            on_cpu += batch.on_cpu;
            batch
                .tallies
                .into_iter()
                .flatten()
                .for_each(|(index, outcomes)| receive(index, outcomes));
        }
        Ok(on_cpu)
    }
}
