//! Why work on a universe stopped.

use crate::cells::CellsError;
use crate::geometry::Point;
use crate::gpu::GpuError;
use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "a {}×{} grid is too large: {reason}. Up to {fitting_side}×{fitting_side} would fit",
        .size.x, .size.y
    )]
    TooLarge { size: Point, reason: String, fitting_side: i64 },
    #[error("cells cannot lie 2^61 or more from the origin")]
    CoordinateOverflow,
    #[error("generations are counted only up to {}", u64::MAX)]
    GenerationOverflow,
    #[error(
        "stopped at generation {generation} with the pattern whole, as it needs more room: {cause}"
    )]
    Outgrown { generation: u64, cause: Box<EngineError> },
    #[error("{}{}", .0, if matches!(.0, CellsError::TooManyToList { .. }) { "; select a smaller part" } else { "" })]
    Memory(CellsError),
    #[error("the population is over {}; `exact_population` has it", u64::MAX)]
    PopulationOverflow,
    /// A caller of the library has asked for something impossible, for this reason.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<CellsError> for EngineError {
    fn from(error: CellsError) -> Self {
        match error {
            CellsError::Cancelled(cancelled) => cancelled.into(),
            _ => Self::Memory(error),
        }
    }
}

impl EngineError {
    /// Whether the device, and with it every cell on it, can no longer be trusted.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Gpu(GpuError::Lost(_) | GpuError::Failed(_)))
    }

    /// Whether the engine ran out of memory or coordinates, so that another engine might succeed.
    pub(super) fn is_out_of_room(&self) -> bool {
        !self.is_device_fault() && !matches!(self, Self::Cancelled(_) | Self::GenerationOverflow)
    }

    /// Turns running out of room into success, for work that was only meant to save time.
    pub fn ignore_out_of_room(self) -> Result<(), Self> {
        if self.is_out_of_room() { Ok(()) } else { Err(self) }
    }

    /// The error to report when a second engine has failed with `other`: this first error, unless
    /// `other` is something worse than running out of room.
    pub(super) fn or_if_fatal(self, other: Self) -> Self {
        if other.is_out_of_room() { self } else { other }
    }
}
