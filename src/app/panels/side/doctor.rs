//! The part of the Info page that runs the checks of `lifescope doctor`.

use std::time::Duration;

use egui::Ui;

use crate::app::intent::Intent;
use crate::app::job::BackgroundJob;
use crate::app::widgets::{copyable, progress_bar, small, small_warning};
use crate::doctor::{DoctorReport, run_checks};
use crate::editor::PlaybackCommand;
use crate::engine::GpuEngine;
use crate::gpu::Gpu;

#[derive(Default)]
pub(super) struct DoctorForm {
    running: Option<BackgroundJob<DoctorReport>>,
    /// The text of the last report, and whether every check passed.
    result: Option<(String, bool)>,
}

impl DoctorForm {
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu) -> Option<Intent> {
        if let Some(result) = self.running.as_mut().and_then(BackgroundJob::take_result) {
            self.result = Some(match result {
                Ok(report) => (report.to_string(), report.ok),
                Err(error) => (error.to_string(), false),
            });
        }
        if let Some(job) = self.running.as_ref().filter(|job| job.is_running()) {
            ui.ctx().request_repaint_after(Duration::from_millis(250));
            ui.horizontal(|ui| {
                progress_bar(ui, job.progress.fraction(), 180.0);
                if ui.button("Stop checking").clicked() {
                    job.progress.cancel();
                }
            });
            return None;
        }
        let tip = "Compares the GPU with the CPU, in under a minute";
        let button = ui.button("Check this machine").on_hover_text(tip);
        if let Some((text, has_passed)) = &self.result {
            copyable(ui, if *has_passed { small(text) } else { small_warning(text) });
            if ui.button("Copy the report").clicked() {
                ui.ctx().copy_text(text.clone());
            }
        }
        button.clicked().then(|| {
            let engine = GpuEngine::new(gpu.clone());
            self.running =
                Some(BackgroundJob::start(move |progress| run_checks(&engine, progress)));
            // A running pattern would disturb the timings.
            PlaybackCommand::Pause.into()
        })
    }
}
