//! Loads the graphics drivers, and picks the best adapter among those that the user allows.

use wgpu::DeviceType;

use super::{Bytes, GpuError};

/// The user's options for which adapter to use, and how much of its memory.
#[derive(Clone, Default)]
pub(crate) struct AdapterChoice {
    /// A part of the adapter's name or back end, in upper or lower case.
    pub name: Option<String>,
    /// The most memory that one grid may take.
    pub max_memory: Option<Bytes>,
}

/// Loads the drivers. OpenGL can draw in a window only if it is told the `display`.
pub(crate) fn instance(
    display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor { display, ..instance_settings() })
}

pub(super) fn instance_settings() -> wgpu::InstanceDescriptor {
    // The default flags check every indirect dispatch with one more dispatch. Ours are in range
    // by construction (`spread` in shaders/step/lists.wgsl). wgpu's own validation stays on.
    let flags = wgpu::InstanceFlags::empty();
    let usual = wgpu::InstanceDescriptor::new_without_display_handle();
    wgpu::InstanceDescriptor { flags, ..usual }.with_env()
}

pub(super) fn narrowest_subgroup(info: &wgpu::AdapterInfo) -> u32 {
    // wgpu says 4 for every Metal adapter. Apple's own GPUs have 32, which the step kernel checks.
    if info.name.starts_with("Apple") { 32 } else { info.subgroup_min_size }
}

/// The adapter's name and back end, and whether it is software.
pub(super) fn describe(info: &wgpu::AdapterInfo) -> String {
    let software = if info.device_type == DeviceType::Cpu { ", software" } else { "" };
    format!("{} ({:?}{software})", info.name, info.backend)
}

/// A sort key, best first: discrete, integrated, software, and within each kind OpenGL last.
fn rank(info: &wgpu::AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

/// The best of the chosen adapters that can draw on the `surface`, skipping those whose names are
/// in `failed`.
pub(super) fn choose(
    surface: Option<&wgpu::Surface>,
    instance: &wgpu::Instance,
    choice: &AdapterChoice,
    failed: &[String],
) -> Result<wgpu::Adapter, GpuError> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(needed)
            && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
            && !failed.contains(&describe(&adapter.get_info()))
    });
    adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
    let found: Vec<String> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    let wanted = choice.name.as_deref().unwrap_or("");
    match found.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None if found.is_empty() => Err(GpuError::NoAdapter),
        None => Err(GpuError::NoSuchAdapter { wanted: wanted.into(), found }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Gpu;

    #[test]
    fn the_main_device_has_no_memory_budget() {
        assert_eq!(instance_settings().memory_budget_thresholds.for_resource_creation, None);
    }

    #[test]
    fn an_adapter_that_has_failed_is_passed_over() {
        let failed = [Gpu::for_tests().name()];
        let next = choose(None, &instance(None), &AdapterChoice::default(), &failed).ok();
        assert_ne!(next.map(|adapter| describe(&adapter.get_info())).as_ref(), failed.first());
    }

    #[test]
    fn apples_subgroups_are_32_wide_whatever_wgpu_says() {
        let on_metal = |name: &str| {
            let mut info = Gpu::for_tests().adapter.get_info();
            info.name = name.into();
            info.subgroup_min_size = 4;
            narrowest_subgroup(&info)
        };
        assert_eq!([on_metal("Apple M2 Pro"), on_metal("Intel Iris Plus")], [32, 4]);
    }
}
