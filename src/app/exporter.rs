//! Exports from the window, which run in the background on a universe of their own.

use std::path::PathBuf;

use anyhow::Result;

use super::intent::Intent;
use super::job::BackgroundJob;
use crate::editor::{Command, QueryCommand, TabId};
use crate::engine::{Engines, Snapshot, Universe};
use crate::export::{ExportFormat, ExportRequest, PreparedExport};
use crate::progress::Progress;

/// The share of the progress bar that stands for the work before the first frame.
const PREPARING_SHARE: f32 = 0.2;

/// Takes an export through three stages: the dialog gives its options, the file chooser gives its
/// path, and the simulation gives its cells. Then a background job writes the file.
#[derive(Default)]
pub(super) struct Exporter {
    requested: Option<(ExportRequest, ExportFormat)>,
    path: PathBuf,
    job: Option<BackgroundJob<Result<()>>>,
}

impl Exporter {
    pub fn set_request(&mut self, request: ExportRequest, format: ExportFormat) {
        self.requested = Some((request, format));
    }

    /// Sets the file to write, and returns the command that fetches the cells of `tab`.
    pub fn set_path(&mut self, tab: TabId, path: PathBuf) -> Option<Command> {
        self.path = path;
        let (request, _) = self.requested.as_ref()?;
        Some(QueryCommand::Capture { tab, lead_in: request.look.mode.lead_in() }.into())
    }

    /// Starts the export at `generation`. `past` holds that generation's cells, or earlier ones if
    /// the colour mode needs a history.
    pub fn start(&mut self, past: Snapshot, generation: u64, engines: Engines) {
        let Some((request, format)) = self.requested.take() else { return };
        let path = self.path.clone();
        self.job = Some(BackgroundJob::start(move |progress| {
            let universe = Universe::restore(engines, &past, &progress.unreported())?;
            let request = ExportRequest { first_generation: generation, ..request };
            let export = PreparedExport::prepare(
                universe,
                request,
                format,
                &progress.part(0.0, PREPARING_SHARE),
            )?;
            Ok(export.write(&path, &progress.part(PREPARING_SHARE, 1.0)))
        }));
    }

    /// The progress of the export, while one is running.
    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().filter(|job| job.is_running()).map(|job| &job.progress)
    }

    /// The message for the user, once an export has ended.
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
