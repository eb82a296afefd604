//! The colour modes.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// What the colours say about the cells. The numbers match those in `shaders/view/modes.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Alive or dead; zoomed out, how crowded it is
    #[default]
    Plain = 0,
    /// New cells are bright, and dim as they last
    Age = 1,
    /// Dead cells fade away
    Trails = 2,
    /// Still lifes, oscillators and chaos each have a colour
    Activity = 3,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Age, Self::Trails, Self::Activity];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// How many past generations the mode must see, one by one, for its colours to be complete.
    pub fn lead_in(self) -> u64 {
        match self {
            Self::Plain => 0,
            Self::Age => 256,
            Self::Trails => 64,
            Self::Activity => 32,
        }
    }
}
