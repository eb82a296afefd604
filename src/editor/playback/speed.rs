//! The speeds that a run can have.

use std::{fmt, str::FromStr};

use crate::numbers::parse_count;

/// Steps a second, or as many as the engine can do. A step is one generation, unless the user has
/// chosen another step size.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Speed(f64);

/// The speeds that the keys step through. Then comes `max`, or the [`LEAPS`] if HashLife can run.
const PRESETS: [f64; 18] = [
    0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4,
    1e5,
];
/// The most steps a second that can be typed.
const MAX_RATE: f64 = 1e12;
/// The exponents of the speeds at which each frame advances by one power of two.
const LEAPS: std::ops::RangeInclusive<u32> = 11..=60;

impl Speed {
    pub const MAX: Self = Self(f64::INFINITY);
    /// The frames in a second, for speeds that are counted by the frame.
    pub(super) const FRAME_RATE: f64 = 60.0;
    /// The generations that `max` asks for at once. Only a pattern that is asleep or very regular
    /// gets that far between two pictures.
    pub(super) const MAX_AT_ONCE: f64 = (1 << 20) as f64;

    /// The speed of this many steps a second, or the nearest that can be typed.
    pub(in crate::editor) fn of_rate(rate: f64) -> Self {
        Self(rate.clamp(PRESETS[0], MAX_RATE))
    }

    /// Whether a pattern that has just been opened would be gone before it could be seen.
    pub(super) fn is_very_high(self) -> bool {
        self.0 > 1000.0
    }

    fn leaping(exponent: u32) -> Self {
        Self(Self::FRAME_RATE * (1_u64 << exponent) as f64)
    }

    /// The exponent, if this is a speed at which each frame advances by one power of two.
    pub(super) fn leap_exponent(self) -> Option<u32> {
        LEAPS.into_iter().find(|&exponent| self == Self::leaping(exponent))
    }

    pub(super) fn per_second(self) -> f64 {
        self.0
    }

    /// All the speeds that the keys step through, from the slowest.
    fn presets(can_leap: bool) -> impl DoubleEndedIterator<Item = Self> {
        let leaps = LEAPS.map(Self::leaping).filter(move |_| can_leap);
        PRESETS.map(Self).into_iter().chain(leaps).chain((!can_leap).then_some(Self::MAX))
    }

    /// The speed to compare with the presets. Among leaps, `max` counts as the most it can reach.
    fn among_presets(self, can_leap: bool) -> Self {
        let most = Self(Self::FRAME_RATE * Self::MAX_AT_ONCE);
        if can_leap && self == Self::MAX { most } else { self }
    }

    pub fn faster(self, can_leap: bool) -> Self {
        let speed = self.among_presets(can_leap);
        Self::presets(can_leap).find(|&preset| preset > speed).unwrap_or(self)
    }

    pub fn slower(self, can_leap: bool) -> Self {
        let speed = self.among_presets(can_leap);
        Self::presets(can_leap).rfind(|&preset| preset < speed).unwrap_or(self)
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
        let text = text.trim();
        let count = |text| parse_count(text).ok();
        let number = text.strip_suffix("/s").unwrap_or(text);
        let rate = number.parse().ok().or(count(number).map(|count| count as f64));
        let rate = rate.filter(|rate| (PRESETS[0]..=MAX_RATE).contains(rate));
        let max = text.eq_ignore_ascii_case("max").then_some(Self::MAX);
        let per_frame = text.strip_suffix("/frame").and_then(count);
        let leap =
            LEAPS.into_iter().find(|&exponent| per_frame == Some(1 << exponent)).map(Self::leaping);
        rate.map(Self).or(max).or(leap).ok_or(
            "a speed is max, from 0.5 to 10¹² generations a second, or from 2^11/frame to 2^60/frame",
        )
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.leap_exponent() {
            Some(exponent) => write!(f, "2^{exponent}/frame"),
            None if *self == Self::MAX => f.write_str("max"),
            None => write!(f, "{}/s", self.0),
        }
    }
}
