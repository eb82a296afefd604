//! Exports from the window, which run in the background on a universe of their own.

use std::path::PathBuf;

use anyhow::Result;

use super::intent::Intent;
use super::job::Job;
use crate::editor::{Command, QueryCommand, TabId};
use crate::engine::{Engines, Snapshot, Universe};
use crate::export::{Format, Order, Plan};
use crate::progress::Progress;

/// An export goes from its order to a file's name, then to the cells, and then to work.
#[derive(Default)]
pub(super) struct Exporter {
    ordered: Option<(Order, Format)>,
    path: PathBuf,
    job: Option<Job<Result<()>>>,
}

impl Exporter {
    pub fn take_order(&mut self, order: Order, format: Format) {
        self.ordered = Some((order, format));
    }

    /// Returns the command that fetches the cells.
    pub fn take_path(&mut self, tab: TabId, path: PathBuf) -> Option<Command> {
        self.path = path;
        Some(
            QueryCommand::Capture { tab, lead_in: self.ordered.as_ref()?.0.look.mode.memory() }
                .into(),
        )
    }

    /// Starts on the picture of a `generation`, given its cells or earlier ones.
    pub fn start(&mut self, past: Snapshot, generation: u64, engines: Engines) {
        let Some((order, format)) = self.ordered.take() else { return };
        let path = self.path.clone();
        self.job = Some(Job::start(move |progress| {
            let universe = Universe::restore(engines, &past, progress)?;
            let plan =
                Plan::prepare(universe, Order { first: generation, ..order }, format, progress)?;
            Ok(plan.write(&path, progress))
        }));
    }

    /// That of the export that is under way.
    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().filter(|job| job.is_running()).map(|job| &job.progress)
    }

    /// What to say, once an export has ended.
    pub fn take_outcome(&mut self) -> Option<Intent> {
        let result = self.job.as_mut()?.take_result();
        let job = self.job.take_if(|job| !job.is_running())?;
        let path = self.path.display();
        Some(match result.map(|result| result?) {
            Some(Ok(())) => Intent::Notice(format!("Saved {path}")),
            Some(Err(error)) if !job.progress.is_cancelled() => {
                Intent::Error(format!("Cannot export {path}: {error:#}"))
            }
            _ => Intent::Notice("The export was stopped".into()),
        })
    }
}
