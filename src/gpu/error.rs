//! What can go wrong with a GPU.

use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum GpuError {
    #[error(
        "no graphics adapter was found. Install a driver for your GPU; on Debian or Ubuntu: \
         sudo apt install mesa-vulkan-drivers libvulkan1"
    )]
    NoAdapter,
    #[error("no adapter is named {wanted:?}; there is {}", .found.join(", "))]
    NoSuchAdapter { wanted: String, found: Vec<String> },
    #[error("the GPU is out of memory")]
    OutOfMemory,
    #[error("the GPU was lost: {0}")]
    Lost(String),
    #[error("the GPU failed: {0}")]
    Failed(String),
}

/// A device's first error, after which none of the device's results is trusted. Clones share it.
#[derive(Clone, Default)]
pub(super) struct Fault(Arc<OnceLock<GpuError>>);

impl Fault {
    pub fn check(&self) -> Result<(), GpuError> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }

    /// Marks the device as failed, and returns its first error, which may be older than `error`.
    pub fn raise(&self, error: GpuError) -> GpuError {
        self.0.get_or_init(|| error).clone()
    }
}
