//! Finds out whether a discrete GPU's memory is nearly full.
//!
//! Many drivers grant more memory than the card has, and then become very slow. wgpu knows the
//! card's budget, but reveals it only by refusing allocations. It then refuses its own allocations
//! too, which loses the device. So the budget is switched on for a second device, which is only
//! ever asked for a tiny buffer.

use std::sync::Mutex;

use wgpu::{AdapterInfo, Backend, BufferUsages, Device};

use super::GpuError;
use super::adapter::instance_settings;
use super::staging::allocate;
use crate::sync::lock;

/// How full grids may make the card's memory. The rest is for pictures and for the driver.
const FULL_PERCENT: u8 = 95;

/// The second device, which the first check opens.
#[derive(Default)]
pub(super) struct MemoryProbe(Mutex<Option<Device>>);

impl MemoryProbe {
    /// Fails if the adapter's memory is nearly full, whichever programs have filled it.
    pub fn check(&self, adapter: &AdapterInfo) -> Result<(), GpuError> {
        if !matches!(adapter.backend, Backend::Vulkan | Backend::Dx12) {
            return Ok(());
        }
        let mut opened = lock(&self.0);
        let device = opened.take().or_else(|| open(adapter)).ok_or(GpuError::OutOfMemory)?;
        allocate(&device, "probe", 4, BufferUsages::STORAGE)?;
        *opened = Some(device);
        Ok(())
    }
}

/// Opens a device with a memory budget. Returns `None` if there is no room even for a device.
fn open(wanted: &AdapterInfo) -> Option<Device> {
    let mut settings = instance_settings();
    settings.backends = wanted.backend.into();
    settings.memory_budget_thresholds.for_resource_creation = Some(FULL_PERCENT);
    let instance = wgpu::Instance::new(settings);
    let adapters = pollster::block_on(instance.enumerate_adapters(wanted.backend.into()));
    let adapter = adapters.into_iter().find(|adapter| adapter.get_info() == *wanted)?;
    let memory_hints = wgpu::MemoryHints::MemoryUsage;
    let descriptor = wgpu::DeviceDescriptor { memory_hints, ..Default::default() };
    pollster::block_on(adapter.request_device(&descriptor)).ok().map(|(device, _queue)| device)
}
