//! Shaders, compute pipelines, and dispatches with their buffers bound by name.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use wgpu::{BindGroup, BindGroupLayout, Buffer, ComputePass, Device, naga};

use crate::sync::lock;

/// The most pipelines kept for reuse. Each new rule adds one, so the cache is emptied when full.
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

/// The name of a shader's variable, and the buffer to bind to it.
pub(crate) type Binding<'a> = (&'static str, &'a Buffer);

/// The workgroups of an indirect dispatch along each axis, padded to a `vec4u`.
pub(crate) type DispatchSize = [u32; 4];

impl Shader {
    pub const fn fixed(name: &'static str, source: &'static str) -> Self {
        Self { name, source: Cow::Borrowed(source) }
    }

    pub fn module(&self, device: &Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(Cow::Borrowed(&self.source));
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.name), source })
    }

    pub(super) fn parse(&self) -> naga::Module {
        naga::front::wgsl::parse_str(&self.source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&self.source)))
    }

    /// Makes the binder for a pipeline that was compiled from this shader and has this `layout`.
    pub fn binder(&self, device: &Device, layout: BindGroupLayout) -> Binder {
        let module = self.parse();
        let variables = module.global_variables.iter();
        let numbers = variables
            .filter_map(|(_, variable)| Some((variable.name.clone()?, variable.binding?.binding)));
        Binder { device: device.clone(), layout, binding_numbers: Arc::new(numbers.collect()) }
    }
}

/// Makes bind groups from the names that a shader gives its variables.
#[derive(Clone)]
pub(crate) struct Binder {
    device: Device,
    layout: BindGroupLayout,
    binding_numbers: Arc<HashMap<String, u32>>,
}

impl Binder {
    /// Makes a bind group. The names must be exactly those that the pipeline's entry points use.
    pub fn bind<'a>(
        &self,
        resources: impl IntoIterator<Item = (&'static str, wgpu::BindingResource<'a>)>,
    ) -> BindGroup {
        let entry = |(name, resource)| match self.binding_numbers.get(name) {
            Some(&binding) => wgpu::BindGroupEntry { binding, resource },
            None => panic!("no binding is named {name}"),
        };
        let entries: Vec<_> = resources.into_iter().map(entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }
}

/// One device's compute pipelines, by source and entry point.
#[derive(Default)]
pub(super) struct Pipelines(Mutex<HashMap<(Cow<'static, str>, &'static str), Kernel>>);

impl Pipelines {
    pub fn kernel(&self, device: &Device, shader: &Shader, entry: &'static str) -> Kernel {
        let key = (shader.source.clone(), entry);
        if let Some(kernel) = lock(&self.0).get(&key) {
            return kernel.clone();
        }
        // Compiling can take seconds, in which other threads need the cache.
        let kernel = Kernel::compile(device, shader, entry);
        let mut cache = lock(&self.0);
        if cache.len() >= CACHED_PIPELINES {
            cache.clear();
        }
        cache.entry(key).or_insert(kernel).clone()
    }
}

/// One entry point of a shader, compiled into a compute pipeline.
#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    binder: Binder,
}

impl Kernel {
    pub(super) fn compile(device: &Device, shader: &Shader, entry: &'static str) -> Self {
        // No shader reads workgroup memory that it has not written.
        let compilation_options = wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.name),
            layout: None,
            module: &shader.module(device),
            entry_point: Some(entry),
            compilation_options,
            cache: None,
        });
        Self { binder: shader.binder(device, pipeline.get_bind_group_layout(0)), pipeline }
    }

    /// Binds buffers by name. The names must be exactly those that the entry point uses.
    pub fn bind<'a>(&self, buffers: impl IntoIterator<Item = Binding<'a>>) -> BoundKernel {
        let resources =
            buffers.into_iter().map(|(name, buffer)| (name, buffer.as_entire_binding()));
        BoundKernel { pipeline: self.pipeline.clone(), group: self.binder.bind(resources) }
    }
}

/// A kernel with its buffers, ready to dispatch.
pub(crate) struct BoundKernel {
    pipeline: wgpu::ComputePipeline,
    group: BindGroup,
}

impl BoundKernel {
    /// Starts at least `invocations` invocations, in workgroups of 64. The shader numbers them with
    /// `invocation_number` in `shaders/common/grid.wgsl`.
    pub fn dispatch(&self, pass: &mut ComputePass, invocations: u64) {
        let workgroups = invocations.div_ceil(64) as u32;
        let rows = workgroups / MAX_WORKGROUPS_PER_AXIS + 1;
        self.dispatch_2d(pass, workgroups.div_ceil(rows), rows);
    }

    pub fn dispatch_2d(&self, pass: &mut ComputePass, x: u32, y: u32) {
        self.select(pass);
        pass.dispatch_workgroups(x, y, 1);
    }

    /// Takes the number of workgroups from the [`DispatchSize`] at `index` in `dispatches`.
    pub fn dispatch_indirect(&self, pass: &mut ComputePass, dispatches: &Buffer, index: usize) {
        self.select(pass);
        pass.dispatch_workgroups_indirect(dispatches, (index * size_of::<DispatchSize>()) as u64);
    }

    fn select(&self, pass: &mut ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}
