//! Draws images of an atlas of rules as it runs, without a window.

use super::AtlasSheet;
use crate::analysis::AtlasSample;
use crate::engine::{AtlasGrid, EngineError};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::view::{Image, ImageSize, Look, OffscreenUi, theme};

const GENERATIONS_PER_REPORT: u64 = 256;

pub(crate) struct AtlasCapture {
    grid: AtlasGrid,
    sheet: AtlasSheet,
    look: Look,
    size: ImageSize,
    offscreen: OffscreenUi,
}

impl AtlasCapture {
    pub fn new(
        gpu: &Gpu,
        rules: Vec<Rule>,
        sample: &AtlasSample,
        size: ImageSize,
        look: Look,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let grid = AtlasGrid::new(gpu, &rules, &sample.cells, sample.generation)?;
        let mut sheet = AtlasSheet::new(rules);
        for (done, rule) in (0..).zip(&sheet.rules) {
            progress.report(done, sheet.rules.len() as u64)?;
            sheet.endings.push(sample.ending(rule, &progress.unreported())?);
        }
        let offscreen = OffscreenUi::new(gpu, size.pixels_per_point());
        theme::install(&offscreen.context);
        Ok(Self { grid, sheet, look, size, offscreen })
    }

    pub fn image_at(&mut self, generation: u64, progress: &Progress) -> Result<Image, EngineError> {
        let first = self.grid.generation();
        while self.grid.generation() < generation {
            progress.report(self.grid.generation() - first, generation - first)?;
            self.grid.step((generation - self.grid.generation()).min(GENERATIONS_PER_REPORT))?;
        }
        self.sheet.set_cells(&self.offscreen.context, &self.grid.states()?, self.look);
        let contents = |ui: &mut egui::Ui| {
            ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
            self.sheet.show(ui);
        };
        Ok(self.offscreen.image(self.size, self.look.palette, |_| {}, contents)?)
    }
}
