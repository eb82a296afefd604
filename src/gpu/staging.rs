//! The buffers that carry results and timestamps back from the GPU, kept for reuse.

use std::sync::Mutex;

use wgpu::{Buffer, BufferUsages, Device, QuerySet};

use super::GpuError;
use crate::sync::lock;

/// The size of a pass's two timestamps, which lie at the start of a staging buffer.
pub(super) const TIMESTAMP_BYTES: u64 = 16;
/// The most buffers that the pool keeps: enough for every ticket that exists at one time.
const MAX_POOLED_BUFFERS: usize = 8;
/// The size of the largest buffer that the pool keeps. Larger readbacks are rare.
const MAX_POOLED_BYTES: u64 = 8 << 20;

/// Makes a buffer. Running out of memory returns an error, and does not mark the device as failed.
pub(super) fn allocate(
    device: &Device,
    label: &str,
    size: u64,
    usage: BufferUsages,
) -> Result<Buffer, GpuError> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let descriptor =
        wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
    let buffer = device.create_buffer(&descriptor);
    pollster::block_on(scope.pop()).map_or(Ok(buffer), |_| Err(GpuError::OutOfMemory))
}

/// A pair of timestamp queries, and the buffer that they are resolved into.
pub(super) struct Timer {
    pub queries: QuerySet,
    pub resolved: Buffer,
}

#[derive(Default)]
pub(super) struct StagingPool {
    buffers: Mutex<Vec<Buffer>>,
    timers: Mutex<Vec<Timer>>,
}

impl StagingPool {
    /// An unmapped buffer of at least `size` bytes.
    pub fn buffer(&self, device: &Device, size: u64) -> Result<Buffer, GpuError> {
        let size = if size <= MAX_POOLED_BYTES { size.max(4096).next_power_of_two() } else { size };
        let kept = lock(&self.buffers).extract_if(.., |buffer| buffer.size() == size).next();
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        kept.map_or_else(|| allocate(device, "staging", size, usage), Ok)
    }

    /// Takes back a buffer for reuse. The buffer must be mapped.
    pub fn recycle_buffer(&self, buffer: Buffer) {
        if buffer.size() <= MAX_POOLED_BYTES {
            buffer.unmap();
            let mut kept = lock(&self.buffers);
            kept.insert(0, buffer);
            kept.truncate(MAX_POOLED_BUFFERS);
        }
    }

    pub fn timer(&self, device: &Device) -> Result<Timer, GpuError> {
        if let Some(timer) = lock(&self.timers).pop() {
            return Ok(timer);
        }
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let resolved = allocate(device, "timestamps", TIMESTAMP_BYTES, usage)?;
        Ok(Timer { queries: device.create_query_set(&descriptor), resolved })
    }

    pub fn recycle_timer(&self, timer: Timer) {
        lock(&self.timers).push(timer);
    }
}
