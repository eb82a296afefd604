//! Pictures of an atlas, without a window.

use egui::{Context, RawInput};

use super::sheet::Sheet;
use crate::analysis::Sample;
use crate::app::widgets::theme;
use crate::engine::{AtlasGrid, Failure};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::view::{Image, ImageSize, Look, Offscreen, begin_pass};

/// In a picture with more pixels than a square of this side, the lettering grows with the tiles.
const USUAL_SIDE: f32 = 1200.0;
/// Generations from one report of progress to the next.
const PORTION: u64 = 256;

pub(crate) struct AtlasCamera {
    gpu: Gpu,
    grid: AtlasGrid,
    sheet: Sheet,
    look: Look,
    size: ImageSize,
    context: Context,
    painter: egui_wgpu::Renderer,
}

impl AtlasCamera {
    pub fn new(
        gpu: &Gpu,
        rules: Vec<Rule>,
        sample: &Sample,
        size: ImageSize,
        look: Look,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let grid = AtlasGrid::new(gpu, &rules, &sample.cells, sample.generation)?;
        let (mut sheet, context) = (Sheet::new(rules), Context::default());
        for (done, rule) in (0..).zip(&sheet.rules) {
            progress.report(done, sheet.rules.len() as u64)?;
            sheet.characters.push(sample.character(rule, &progress.unseen())?);
        }
        theme::install(&context);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, Offscreen::FORMAT, options);
        Ok(Self { gpu: gpu.clone(), grid, sheet, look, size, context, painter })
    }

    /// Runs on to a generation, and takes its picture.
    pub fn shoot(&mut self, generation: u64, progress: &Progress) -> Result<Image, Failure> {
        let first = self.grid.generation();
        while self.grid.generation() < generation {
            progress.report(self.grid.generation() - first, generation - first)?;
            self.grid.step((generation - self.grid.generation()).min(PORTION))?;
        }
        self.sheet.set_cells(&self.context, &self.grid.states()?, self.look);

        let pixels = egui::vec2(self.size.width as f32, self.size.height as f32);
        let pixels_per_point = ((pixels.x * pixels.y).sqrt() / USUAL_SIDE).max(1.0);
        let screen_rect = egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / pixels_per_point);
        let mut input = RawInput { screen_rect: Some(screen_rect), ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output = self.context.run_ui(input, |ui| {
            ui.painter().rect_filled(screen_rect, 0.0, theme::PANEL);
            self.sheet.show(ui);
        });
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let primitives = self.context.tessellate(output.shapes, pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.size.width, self.size.height],
            pixels_per_point,
        };
        let (target, mut encoder) =
            (Offscreen::new(&self.gpu, self.size, Offscreen::FORMAT), self.gpu.encoder());
        self.painter.update_buffers(device, queue, &mut encoder, &primitives, &screen);
        self.painter.render(
            &mut begin_pass(&mut encoder, &target.view(), self.look.palette),
            &primitives,
            &screen,
        );
        self.gpu.run(encoder)?;
        Ok(target.image()?)
    }
}
