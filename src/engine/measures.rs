//! Counts of a universe's cells, and the types that pace and time its work.

use std::time::Duration;

use crate::geometry::Rect;

/// The number of cells that are not dead, and their bounding box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub population: u128,
    pub bounds: Option<Rect>,
}

/// The extent with and without marks. The two differ only under a History or Super rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extents {
    pub with_marks: Extent,
    /// The extent of the live cells alone, which is what the user is shown.
    pub live: Extent,
}

/// Extents that were counted in the background while the universe kept running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BackgroundCount {
    pub generation: u64,
    pub extents: Extents,
    pub took: Duration,
}

/// How long a portion of work takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkTime {
    pub elapsed: Duration,
    /// The elapsed time, less the time in which other programs had the processor.
    pub undisturbed: Duration,
}

/// How to divide the work of advancing into portions and steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The time that one portion should take. Two may be under way at once.
    pub portion: Duration,
    /// The most generations in one step. Areas that a step leaves unchanged fall asleep and cost
    /// nothing, but a step of another length wakes them.
    pub longest_step: u64,
    /// The time beyond which HashLife's leaps stop growing, as nothing new can be shown during one.
    pub max_leap_time: Duration,
    /// The generations expected after the goal, which may make a change of engines worth its cost.
    pub generations_after_goal: u64,
    /// Whether the cells may move to a faster engine. If not, they move only when out of room.
    pub may_change_engines: bool,
}

impl Pace {
    /// Full speed: portions long enough to hide their overhead, yet short enough to cancel at once.
    pub const FASTEST: Self = Self {
        portion: Duration::from_millis(25),
        longest_step: u64::MAX,
        max_leap_time: Duration::MAX,
        generations_after_goal: 0,
        may_change_engines: true,
    };
}
