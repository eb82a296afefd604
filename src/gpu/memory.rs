//! Amounts of memory, and the limits on how much of it a grid may take on the GPU.

use std::fmt;

/// An amount of memory, which prints in MiB or GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(pub u64);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 as f64 / f64::from(1 << 20) {
            mib if mib < 1024.0 => write!(f, "{mib:.0} MiB"),
            mib => write!(f, "{:.1} GiB", mib / 1024.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GpuMemoryLimits {
    /// The largest size of one band's buffer. Tests lower it to force many bands.
    pub band: Bytes,
    /// The largest size of any buffer.
    pub buffer: Bytes,
    /// The user's limit on the memory of one grid.
    pub max_memory: Option<Bytes>,
}

impl GpuMemoryLimits {
    pub(super) fn new(device: &wgpu::Limits, max_memory: Option<Bytes>) -> Self {
        let buffer = Bytes(device.max_storage_buffer_binding_size.min(device.max_buffer_size));
        // Larger bands would gain nothing, and their tiles could overflow one axis of a dispatch.
        Self { band: buffer.min(Bytes::mib(512)), buffer, max_memory }
    }
}

/// The most memory that a grid may ask an adapter for.
///
/// A discrete GPU has no limit here, as its memory is probed once the grid is allocated. Any other
/// adapter takes main memory, where the system grants every request and then kills the process.
/// Metal refuses nothing and fails later, but its `largest_buffer` is a share of what the GPU can
/// keep resident.
pub(super) fn grid_limit(
    backend: wgpu::Backend,
    is_discrete: bool,
    largest_buffer: Bytes,
    free: impl FnOnce() -> Bytes,
) -> Bytes {
    let limit = if is_discrete { Bytes(u64::MAX) } else { free() };
    if backend == wgpu::Backend::Metal { limit.min(largest_buffer) } else { limit }
}

#[cfg(test)]
#[test]
fn only_an_adapter_that_refuses_by_itself_has_no_limit() {
    use wgpu::Backend::{Metal, Vulkan};
    let limit =
        |(backend, is_discrete, free)| grid_limit(backend, is_discrete, Bytes(8), || Bytes(free)).0;
    let cases = [
        (Vulkan, true, 5),
        (Vulkan, false, 20),
        (Metal, true, 5),
        (Metal, false, 20),
        (Metal, false, 5),
    ];
    assert_eq!(cases.map(limit), [u64::MAX, 20, 8, 8, 5]);
}
