//! The Info page's way to run `lifescope doctor`.

use std::thread::JoinHandle;
use std::time::Duration;

use egui::{Label, ProgressBar, RichText, Ui};

use crate::app::intent::Intent;
use crate::app::widgets::small;
use crate::app::widgets::theme::{ACCENT, WARNING};
use crate::doctor::{Report, examine};
use crate::editor::Command;
use crate::engine::{Failure, GridEngine};
use crate::gpu::Gpu;
use crate::progress::Progress;

#[derive(Default)]
pub(super) struct Checkup {
    running: Option<(Progress, JoinHandle<Result<Report, Failure>>)>,
    /// The last report's text, and whether all was well.
    result: Option<(String, bool)>,
}

impl Checkup {
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu) -> Option<Intent> {
        if let Some((_, thread)) = self.running.take_if(|(_, thread)| thread.is_finished()) {
            self.result = match thread.join() {
                Ok(Ok(report)) => Some((report.to_string(), report.ok)),
                Ok(Err(Failure::Cancelled(_))) => None,
                Ok(Err(failure)) => Some((failure.to_string(), false)),
                Err(panic) => std::panic::resume_unwind(panic),
            };
        }
        if let Some((progress, _)) = &self.running {
            ui.ctx().request_repaint_after(Duration::from_millis(250));
            ui.horizontal(|ui| {
                ui.add(
                    ProgressBar::new(progress.fraction())
                        .desired_width(180.0)
                        .desired_height(8.0)
                        .fill(ACCENT),
                );
                if ui.button("Stop checking").clicked() {
                    progress.cancel();
                }
            });
            return None;
        }
        let button = ui
            .button("Check this machine")
            .on_hover_text("Compares the GPU with the CPU, in under a minute");
        if let Some((text, is_well)) = &self.result {
            let report =
                if *is_well { small(text) } else { RichText::new(text).small().color(WARNING) };
            ui.add(Label::new(report).selectable(true));
            if ui.button("Copy the report").clicked() {
                ui.ctx().copy_text(text.clone());
            }
        }
        button.clicked().then(|| {
            let (engine, progress) = (GridEngine::new(gpu.clone()), Progress::default());
            self.running =
                Some((progress.clone(), std::thread::spawn(move || examine(&engine, &progress))));
            // A run would compete with the measuring.
            Command::Pause.into()
        })
    }
}

impl Drop for Checkup {
    /// Drivers may crash if the process exits under a thread that is using them.
    fn drop(&mut self) {
        if let Some((progress, thread)) = self.running.take() {
            progress.cancel();
            _ = thread.join();
        }
    }
}
