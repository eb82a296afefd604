//! Why a sweep cannot be made.

use crate::engine::EngineError;
use crate::numbers::with_commas;
use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SweepError {
    #[error("collisions take a two-state or Generations rule on the 3×3 neighbourhood")]
    UnsuitableRule,
    #[error("{0} has no cells")]
    Empty(String),
    #[error("{name} has more than {} cells, which is the limit", with_commas(*limit))]
    TooManyCells { name: String, limit: u64 },
    #[error("{name} is more than {} cells across, which is the limit", with_commas(*limit))]
    TooWide { name: String, limit: u64 },
    #[error(
        "{name} is not periodic: it must be a still life, an oscillator or a spaceship, with a period of at most {limit}"
    )]
    NotPeriodic { name: String, limit: u64 },
    #[error(
        "there are too many placements: the limit is {}; take a smaller target or fewer pieces, or let them meet within fewer generations",
        with_commas(*limit)
    )]
    TooManyPlacements { limit: u64 },
    #[error(
        "there are too many placements to go through: the limit is {} cells of the target, added up over the generations in which they may meet; take a smaller target or piece, or let them meet within fewer generations",
        with_commas(*limit)
    )]
    TooLong { limit: u64 },
    #[error(
        "there are too many placements to go through: the periods of the target and the pieces make too many pairs of phases, over the limit of {} million pairs of cells; take fewer pieces, or ones with shorter periods",
        limit / 1_000_000
    )]
    TooManyPhases { limit: u64 },
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl From<Cancelled> for SweepError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Engine(cancelled.into())
    }
}
