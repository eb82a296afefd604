//! Render passes that draw one triangle over the whole target, so that a fragment shader does all
//! the work.

use wgpu::{BindingResource, RenderPass, TextureUsages};

use super::{ImageSize, Palette};
use crate::gpu::{Binder, Gpu, Shader};

/// A pipeline whose vertex shader is `shaders/view/cover.wgsl`.
pub(super) struct CoverPipeline {
    pipeline: wgpu::RenderPipeline,
    binder: Binder,
}

impl CoverPipeline {
    pub fn new(gpu: &Gpu, shader: &Shader, format: wgpu::TextureFormat) -> Self {
        let module = &shader.module(&gpu.device);
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(shader.name),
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
        });
        Self { binder: shader.binder(&gpu.device, pipeline.get_bind_group_layout(0)), pipeline }
    }

    pub fn draw<'a>(
        &self,
        pass: &mut RenderPass,
        resources: impl IntoIterator<Item = (&'static str, BindingResource<'a>)>,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.binder.bind(resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

/// Makes a texture that a pass can draw into, and that has one further `usage`.
pub(super) fn target_texture(
    gpu: &Gpu,
    label: &str,
    ImageSize { width, height }: ImageSize,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    })
}

/// Starts a render pass that first clears `target` to the palette's dead colour.
pub(crate) fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    palette: Palette,
) -> RenderPass<'static> {
    let [r, g, b, a] = palette.dead().to_vec4().map(f64::from);
    let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
    };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
