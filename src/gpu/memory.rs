//! How much memory there is for grids.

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
pub(crate) struct Limits {
    /// The most that one band's buffer holds. Tests lower it to force many bands.
    pub band: Bytes,
    /// The most that any buffer holds.
    pub buffer: Bytes,
    /// The user's limit on one grid.
    pub max_memory: Option<Bytes>,
}

impl Limits {
    pub(super) fn new(device: &wgpu::Limits, max_memory: Option<Bytes>) -> Self {
        let buffer = Bytes(device.max_storage_buffer_binding_size.min(device.max_buffer_size));
        // Larger bands would gain nothing, and their tiles could overflow one axis of a dispatch.
        Self { band: buffer.min(Bytes::mib(512)), buffer, max_memory }
    }
}
