//! The Info page's way to run `lifescope doctor`.

use std::time::Duration;

use egui::{Label, ProgressBar, RichText, Ui};

use crate::app::intent::Intent;
use crate::app::job::Job;
use crate::app::widgets::small;
use crate::doctor::{DoctorReport, run_checks};
use crate::editor::PlaybackCommand;
use crate::engine::GpuEngine;
use crate::gpu::Gpu;
use crate::view::theme::{ACCENT, WARNING};

#[derive(Default)]
pub(super) struct Checkup {
    running: Option<Job<DoctorReport>>,
    /// The last report's text, and whether all was well.
    result: Option<(String, bool)>,
}

impl Checkup {
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu) -> Option<Intent> {
        if let Some(result) = self.running.as_mut().and_then(Job::take_result) {
            self.result = Some(result.map_or_else(
                |failure| (failure.to_string(), false),
                |report| (report.to_string(), report.ok),
            ));
        }
        if let Some(Job { progress, .. }) = self.running.as_ref().filter(|job| job.is_running()) {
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
            let engine = GpuEngine::new(gpu.clone());
            self.running = Some(Job::start(move |progress| run_checks(&engine, progress)));
            // A run would compete with the measuring.
            PlaybackCommand::Pause.into()
        })
    }
}
