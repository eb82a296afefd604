//! Compute pipelines, and dispatches with their buffers bound.

use std::borrow::Cow;

use wgpu::{Buffer, ComputePass};

use super::Gpu;

/// Pipelines kept for reuse. Each rule that is tried adds one, so the cache is emptied when full.
const CACHED_PIPELINES: usize = 96;
const MAX_WORKGROUPS_PER_AXIS: u32 = 65_535;

/// Embeds files of `shaders/`, one after the other.
macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;

#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub name: &'static str,
    pub source: Cow<'static, str>,
}

impl Shader {
    pub const fn fixed(name: &'static str, source: &'static str) -> Self {
        Self { name, source: Cow::Borrowed(source) }
    }
}

impl Gpu {
    pub fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(Cow::Borrowed(&shader.source));
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.name), source })
    }

    pub fn kernel(&self, shader: &Shader, entry: &'static str) -> Kernel {
        let key = (shader.source.to_string(), entry);
        let cache = || self.pipelines.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let cached = cache().get(&key).cloned();
        let pipeline = cached.unwrap_or_else(|| {
            // No shader reads workgroup memory that it has not written.
            let compilation_options = wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            };
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.name),
                layout: None,
                module: &self.module(shader),
                entry_point: Some(entry),
                compilation_options,
                cache: None,
            });
            let mut cache = cache();
            if cache.len() >= CACHED_PIPELINES {
                cache.clear();
            }
            cache.entry(key).or_insert(pipeline).clone()
        });
        Kernel { gpu: self.clone(), pipeline }
    }

    /// Binds each buffer at its place in the list. An entry point's unused places hold `None`.
    pub fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: impl IntoIterator<Item = impl Into<Option<&'a Buffer>>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, buffer): (u32, Option<&'a Buffer>)| {
            Some(wgpu::BindGroupEntry { binding, resource: buffer?.as_entire_binding() })
        };
        let entries: Vec<_> =
            (0..).zip(buffers.into_iter().map(Into::into)).filter_map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

pub(crate) struct Kernel {
    gpu: Gpu,
    pipeline: wgpu::ComputePipeline,
}

impl Kernel {
    /// See [`Gpu::bind_group`].
    pub fn bind<'a>(
        &self,
        buffers: impl IntoIterator<Item = impl Into<Option<&'a Buffer>>>,
    ) -> Call {
        let group = self.gpu.bind_group(&self.pipeline.get_bind_group_layout(0), buffers);
        Call { pipeline: self.pipeline.clone(), group }
    }
}

/// A kernel with its buffers, ready to dispatch.
pub(crate) struct Call {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Call {
    /// Starts at least so many invocations, for `invocation_number` in `shaders/grid.wgsl`.
    pub fn dispatch(&self, pass: &mut ComputePass, invocations: u64) {
        let workgroups = invocations.div_ceil(64) as u32;
        let rows = workgroups / MAX_WORKGROUPS_PER_AXIS + 1;
        self.dispatch_2d(pass, workgroups.div_ceil(rows), rows);
    }

    pub fn dispatch_2d(&self, pass: &mut ComputePass, x: u32, y: u32) {
        self.select(pass);
        pass.dispatch_workgroups(x, y, 1);
    }

    /// Takes the number of workgroups from the `vec4u` at `index` in `dispatches`.
    pub fn dispatch_indirect(&self, pass: &mut ComputePass, dispatches: &Buffer, index: usize) {
        self.select(pass);
        pass.dispatch_workgroups_indirect(dispatches, 16 * index as u64);
    }

    fn select(&self, pass: &mut ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}
