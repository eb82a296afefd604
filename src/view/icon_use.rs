//! When cells are drawn as icons.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum IconUse {
    /// Under a rule that has icons
    #[default]
    Auto,
    /// Under any rule, with round or hexagonal icons if it has none
    On,
    Off,
}

impl IconUse {
    pub const ALL: [Self; 3] = [Self::Auto, Self::On, Self::Off];
}
