//! The speeds that a run can have.

use std::{fmt, str::FromStr};

/// Generations a second, or as many as the GPU can do.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Speed(f64);

/// The speeds that the keys step through.
const LADDER: [f64; 19] = [
    0.5,
    1.0,
    2.0,
    4.0,
    8.0,
    15.0,
    30.0,
    60.0,
    120.0,
    250.0,
    500.0,
    1e3,
    2e3,
    5e3,
    1e4,
    2e4,
    5e4,
    1e5,
    f64::INFINITY,
];

impl Speed {
    pub const MAX: Self = Self(f64::INFINITY);

    pub(super) fn per_second(self) -> f64 {
        self.0
    }

    pub fn faster(self) -> Self {
        LADDER.into_iter().find(|&rate| rate > self.0).map_or(self, Self)
    }

    pub fn slower(self) -> Self {
        LADDER.into_iter().rfind(|&rate| rate < self.0).map_or(self, Self)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(30.0)
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rate = text.parse().ok().filter(|rate| (LADDER[0]..=1e12).contains(rate));
        let max = text.eq_ignore_ascii_case("max").then_some(Self::MAX);
        rate.map(Self).or(max).ok_or("a speed is max, or from 0.5 to 10¹² generations a second")
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::MAX { f.write_str("max") } else { write!(f, "{}/s", self.0) }
    }
}
