//! Draws a universe. A frame's cost follows the pixels, not the cells.

use std::collections::HashMap;
use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::history::{History, Sampling};
use super::layer::{Layer, MAX_LEVEL, ints, window_for};
use super::{Camera, Colour, Mode, Palette};
use crate::engine::Universe;
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, wgsl};

/// Still, oscillating and chaotic: blue, green and orange that colour blindness keeps apart.
pub(crate) const ACTIVITY_COLOURS: [Colour; 3] =
    [Colour::hex(0x3f6fb5), Colour::hex(0x1fb58f), Colour::hex(0xff8a1f)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub palette: Palette,
    pub mode: Mode,
}

/// Matches `Picture` in `shaders/draw.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PictureUniform {
    ramp: [[f32; 4]; 4],
    kinds: [[f32; 4]; 3],
    origin: [i32; 2],
    corner: [f32; 2],
    pixel: [f32; 2],
    edge_first: [f32; 2],
    edge_end: [f32; 2],
    decade: [i32; 2],
    skew: f32,
    states: u32,
    mode: u32,
    is_linear: u32,
}

/// What the fragment shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub remembers: bool,
    pub is_hexagonal: bool,
}

impl Variant {
    pub fn shader(self) -> Shader {
        let Self { remembers, is_hexagonal } = self;
        let constants =
            format!("const REMEMBERS = {remembers};\nconst IS_HEXAGONAL = {is_hexagonal};\n");
        Shader { name: "draw", source: (constants + wgsl!("texels", "draw")).into() }
    }
}

pub(crate) struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
    picture: wgpu::Buffer,
    shown: Option<Layer>,
    /// A layer at another level or of another grid. The old one is drawn until it is complete.
    pending: Option<Layer>,
    history: Option<History>,
    /// The states and the extent of the rule that was last seen.
    rule: (u16, Rect),
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            pipelines: HashMap::new(),
            picture: gpu.uniform(&PictureUniform::zeroed()),
            shown: None,
            pending: None,
            history: None,
            rule: (2, Rect::centred(Point::ZERO)),
        }
    }

    /// Copies what the camera sees, until about `deadline`. False if there is more to copy.
    ///
    /// Drawing needs only that copy, so it goes on while the universe is busy elsewhere.
    pub fn refresh(
        &mut self,
        universe: &Universe,
        camera: &Camera,
        mode: Mode,
        deadline: Option<Instant>,
    ) -> Result<bool, GpuError> {
        let (gpu, grid) = (&self.gpu, universe.grid());
        // The finest level whose texels are at least a pixel, and whose memories fit a buffer.
        let finest = (-camera.zoom().log2()).ceil().clamp(0.0, MAX_LEVEL.into()) as u32;
        let capacity_at = |level: u32| {
            let on_screen = camera.visible().size() >> level;
            let most = (on_screen + 2).min(if level == MAX_LEVEL {
                (grid.area().size() >> level) + 1
            } else {
                Point::MAX
            });
            most.map(|side| (side as u64).next_multiple_of(256) as i64)
        };
        let fits =
            |&level: &u32| 16 * capacity_at(level).element_product() as u64 <= gpu.limits.buffer.0;
        let level = (finest..MAX_LEVEL).find(fits).unwrap_or(MAX_LEVEL);
        let window = window_for(grid, camera.visible(), level);

        let serves = |layer: &Layer| layer.serves(grid, level, window);
        let layer = match (
            self.shown.as_mut().filter(|layer| serves(layer)),
            self.pending.take().filter(serves),
        ) {
            (Some(shown), _) => shown,
            (None, Some(pending)) => self.pending.insert(pending),
            (None, None) => self.pending.insert(Layer::new(gpu, grid, level, capacity_at(level))?),
        };
        if !layer.refresh(gpu, grid, window, deadline)? {
            return Ok(false);
        }
        let generation = universe.generation();
        self.history = match self.history.take() {
            _ if mode == Mode::Plain => None,
            Some(history) if history.serves(layer, mode, generation) => Some(history),
            _ => Some(History::new(gpu, layer, mode, generation)?),
        };
        if let Some(history) = &mut self.history {
            history.observe(gpu, layer, generation)?;
        }
        self.shown = self.pending.take().or(self.shown.take());
        self.rule = (universe.rule().states(), universe.rule().topology().extent());
        Ok(true)
    }

    /// The generations that the colour mode needs to see, if it is particular.
    pub fn sampling(&self) -> Option<Sampling> {
        self.history.as_ref()?.sampling()
    }

    /// Drops ages and trails, for when the cells are not those that they were kept for.
    pub fn forget(&mut self) {
        self.history = None;
    }

    /// Fills the camera's viewport, whose top-left corner is the pixel `at` of the target.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        at: DVec2,
        camera: &Camera,
        palette: Palette,
    ) {
        let Some(layer) = &self.shown else { return };
        self.gpu.write(&self.picture, &self.uniform(layer, at, camera, palette));
        let variant = Variant { remembers: self.history.is_some(), is_hexagonal: camera.hexagonal };
        let pipeline = self
            .pipelines
            .entry(variant)
            .or_insert_with(|| pipeline(&self.gpu, self.format, variant));
        let memories = self.history.as_ref().map_or(&layer.texels, |history| &history.memories);
        let buffers = [&self.picture, &layer.uniform, &layer.texels, memories];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.bind_group(&pipeline.get_bind_group_layout(0), buffers),
            &[],
        );
        pass.set_scissor_rect(
            at.x as u32,
            at.y as u32,
            camera.viewport.x as u32,
            camera.viewport.y as u32,
        );
        pass.draw(0..3, 0..1);
    }

    fn uniform(
        &self,
        layer: &Layer,
        at: DVec2,
        camera: &Camera,
        palette: Palette,
    ) -> PictureUniform {
        let side = f64::from(1 << layer.level);
        let texels = |point: DVec2| (point - layer.origin.as_dvec2()) / side;
        let corner = texels(camera.point_at(-at));
        let origin = corner.floor();
        // Far from the grid every texel is empty, so it need not matter how far.
        let near = |texels: DVec2| texels.clamp(DVec2::splat(-1e9), DVec2::splat(1e9));
        let floats = |texels: DVec2| near(texels - origin).as_vec2().to_array();
        let (right, down) = (camera.to_cells(DVec2::X) / side, camera.to_cells(DVec2::Y) / side);
        let (states, extent) = self.rule;
        PictureUniform {
            ramp: palette.0.map(Colour::to_vec4),
            kinds: ACTIVITY_COLOURS.map(Colour::to_vec4),
            origin: near(origin).as_ivec2().to_array(),
            corner: floats(corner),
            pixel: [right.x as f32, down.y as f32],
            edge_first: floats(texels(extent.min().as_dvec2())),
            edge_end: floats(texels(extent.end().as_dvec2())),
            decade: ints((layer.origin + origin.as_i64vec2()).rem_euclid(Point::splat(10))),
            skew: down.x as f32,
            states: states.into(),
            mode: self.history.as_ref().map_or(Mode::Plain, |history| history.mode) as u32,
            is_linear: self.format.is_srgb().into(),
        }
    }
}

fn pipeline(gpu: &Gpu, format: wgpu::TextureFormat, variant: Variant) -> wgpu::RenderPipeline {
    let module = &gpu.module(&variant.shader());
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("draw"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Starts a render pass that first clears `target` to the palette's dead colour.
pub(crate) fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    palette: Palette,
) -> wgpu::RenderPass<'static> {
    let [r, g, b, a] = palette.dead().to_vec4().map(f64::from);
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
        store: wgpu::StoreOp::Store,
    };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
