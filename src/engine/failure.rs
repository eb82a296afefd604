//! Why work on a universe stopped.

use crate::geometry::Point;
use crate::gpu::GpuError;
use crate::pattern::MAX_COORDINATE;
use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "a {}×{} grid is too large: {reason}. Up to {fitting_side}×{fitting_side} would fit",
        .size.x, .size.y
    )]
    TooLarge { size: Point, reason: String, fitting_side: i64 },
    #[error("cells cannot lie more than {MAX_COORDINATE} from the origin")]
    TooFar,
    #[error("generations are counted only up to {}", u64::MAX)]
    TooLate,
    #[error(
        "stopped at generation {generation} with the pattern whole, as it needs more room: {cause}"
    )]
    Outgrown { generation: u64, cause: Box<Failure> },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Failure {
    /// Whether the device, and with it every cell on it, can no longer be trusted.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Gpu(GpuError::Lost(_) | GpuError::Failed(_)))
    }
}
