//! Choosing an adapter and opening a device on it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use wgpu::DeviceType;

use super::{Bytes, Gpu, GpuError, Limits};

static SUBGROUPS_MISBEHAVE: AtomicBool = AtomicBool::new(false);

/// What the user has said about the adapter.
#[derive(Clone, Default)]
pub(crate) struct Choice {
    /// A part of the adapter's name or back end, in any case.
    pub name: Option<String>,
    /// The most memory that one grid may take.
    pub max_memory: Option<Bytes>,
}

/// Loads the drivers. OpenGL can draw in a window only if it is told the `display`.
pub(crate) fn instance(
    display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
) -> wgpu::Instance {
    // The default flags check every indirect dispatch with one more dispatch. Ours are in range
    // by construction (`spread` in shaders/lists.wgsl). wgpu's own validation stays on.
    let flags = wgpu::InstanceFlags::empty();
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Refusing a grid early leaves room for the small allocations whose failure loses the device.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, display, ..descriptor }.with_env())
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    let software = if info.device_type == DeviceType::Cpu { ", software" } else { "" };
    format!("{} ({:?}{software})", info.name, info.backend)
}

/// Lower is better: discrete before integrated before software, and OpenGL last of each.
fn rank(info: &wgpu::AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

impl Gpu {
    /// For work without a window.
    pub fn open(choice: &Choice) -> Result<Self, GpuError> {
        Self::open_for(None, &instance(None), choice)
    }

    /// The best of the chosen adapters that can draw on the `surface`.
    pub fn open_for(
        surface: Option<&wgpu::Surface>,
        instance: &wgpu::Instance,
        choice: &Choice,
    ) -> Result<Self, GpuError> {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|adapter| {
            let flags = adapter.get_downlevel_capabilities().flags;
            flags.contains(
                wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION,
            ) && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        });
        adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
        let found: Vec<String> =
            adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
        let wanted = choice.name.as_deref().unwrap_or("");
        match found.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
            Some(index) => Self::on(adapters.swap_remove(index), choice.max_memory),
            None if found.is_empty() => Err(GpuError::NoAdapter),
            None => Err(GpuError::NoSuchAdapter { wanted: wanted.into(), found }),
        }
    }

    /// A second device on the same adapter, whose work does not queue behind this one's.
    pub fn sibling(&self) -> Result<Self, GpuError> {
        let max_memory = self.limits.max_memory;
        match self.adapter.get_info().backend {
            // Devices of one OpenGL adapter share a context, and dropping the newer one deletes the
            // vertex array that the older draws with. Another instance has a context of its own.
            wgpu::Backend::Gl => Self::open(&Choice { name: Some(self.name()), max_memory }),
            _ => Self::on(self.adapter.clone(), max_memory),
        }
    }

    fn on(adapter: wgpu::Adapter, max_memory: Option<Bytes>) -> Result<Self, GpuError> {
        let (features, limits) = (adapter.features() & wgpu::Features::SUBGROUP, adapter.limits());
        Self::with_capabilities(adapter, features, limits, max_memory)
    }

    pub fn with_capabilities(
        adapter: wgpu::Adapter,
        required_features: wgpu::Features,
        required_limits: wgpu::Limits,
        max_memory: Option<Bytes>,
    ) -> Result<Self, GpuError> {
        let limits = Limits::new(&required_limits, max_memory);
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Failed(error.to_string()))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = on_error.set(GpuError::Failed(error.to_string()));
        }));
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(GpuError::Lost(format!("{reason:?} {message}").trim().to_owned()));
        });
        Ok(Self {
            adapter,
            device,
            queue,
            limits,
            fault,
            gate: Arc::default(),
            pipelines: Arc::default(),
        })
    }

    /// The adapter's name and back end, and whether it is software.
    pub fn name(&self) -> String {
        describe(&self.adapter.get_info())
    }

    /// The name with the driver's version, for results that hold only as long as both do.
    pub fn identity(&self) -> String {
        let info = self.adapter.get_info();
        format!("{}, {} {}", describe(&info), info.driver, info.driver_info)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::Cpu
    }

    pub fn is_discrete(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::DiscreteGpu
    }

    /// The fewest lanes that a subgroup has here, if shaders may use subgroups.
    pub fn narrowest_subgroup(&self) -> Option<u32> {
        let allowed = self.device.features().contains(wgpu::Features::SUBGROUP);
        (allowed && !SUBGROUPS_MISBEHAVE.load(Relaxed))
            .then(|| self.adapter.get_info().subgroup_min_size)
    }

    /// Gives the device up because of how it lays out subgroups. The next one will do without them.
    pub fn distrust_subgroups(&self) -> GpuError {
        SUBGROUPS_MISBEHAVE.store(true, Relaxed);
        self.fail(GpuError::Failed("its subgroups are not laid out as expected".into()))
    }
}
