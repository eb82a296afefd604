//! Pictures of an atlas, without a window.

use egui::Context;

use super::sheet::Sheet;
use crate::analysis::Sample;
use crate::app::widgets::theme;
use crate::engine::{AtlasGrid, EngineError};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::view::{Image, ImageSize, Look, Offscreen, Painter, UiShapes};

/// Generations from one report of progress to the next.
const PORTION: u64 = 256;

pub(crate) struct AtlasCamera {
    gpu: Gpu,
    grid: AtlasGrid,
    sheet: Sheet,
    look: Look,
    size: ImageSize,
    context: Context,
    painter: Painter,
}

impl AtlasCamera {
    pub fn new(
        gpu: &Gpu,
        rules: Vec<Rule>,
        sample: &Sample,
        size: ImageSize,
        look: Look,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let grid = AtlasGrid::new(gpu, &rules, &sample.cells, sample.generation)?;
        let mut sheet = Sheet::new(rules);
        let context = Context::default();
        for (done, rule) in (0..).zip(&sheet.rules) {
            progress.report(done, sheet.rules.len() as u64)?;
            sheet.characters.push(sample.character(rule, &progress.unseen())?);
        }
        theme::install(&context);
        let painter = Painter::new(gpu, Offscreen::FORMAT);
        Ok(Self { gpu: gpu.clone(), grid, sheet, look, size, context, painter })
    }

    /// Runs on to a generation, and takes its picture.
    pub fn shoot(&mut self, generation: u64, progress: &Progress) -> Result<Image, EngineError> {
        let first = self.grid.generation();
        while self.grid.generation() < generation {
            progress.report(self.grid.generation() - first, generation - first)?;
            self.grid.step((generation - self.grid.generation()).min(PORTION))?;
        }
        self.sheet.set_cells(&self.context, &self.grid.states()?, self.look);

        let shapes =
            UiShapes::of_picture(&self.context, self.size, self.size.pixels_per_point(), |ui| {
                ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
                self.sheet.show(ui);
            });
        let target = Offscreen::new(&self.gpu, self.size, Offscreen::FORMAT);
        target.paint(&mut self.painter, shapes, self.look.palette, |_| {})?;
        Ok(target.image()?)
    }
}
