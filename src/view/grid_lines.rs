//! When the lines between cells are drawn.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GridLines {
    /// They fade in from 5 to 12 pixels a cell
    #[default]
    Auto,
    /// From 2 pixels a cell
    On,
    Off,
}

impl GridLines {
    pub const ALL: [Self; 3] = [Self::Auto, Self::On, Self::Off];

    /// The opacity of the lines, from 0 to 1, at `zoom` pixels a cell.
    pub fn opacity(self, zoom: f64) -> f32 {
        let fade = ((zoom as f32 - 5.0) / 7.0).clamp(0.0, 1.0);
        match self {
            Self::Auto => fade * fade * (3.0 - 2.0 * fade),
            Self::On => f32::from(zoom >= 2.0),
            Self::Off => 0.0,
        }
    }
}
