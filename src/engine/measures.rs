//! What a universe is told about time, and what it tells about its cells.

use std::time::Duration;

use crate::geometry::Rect;

/// How many cells are not dead, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub population: u128,
    pub bounds: Option<Rect>,
}

/// The two differ only under a History or Super rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extents {
    pub with_marks: Extent,
    /// What is reported as the population and the bounds.
    pub live: Extent,
}

/// Extents that were counted while the universe ran on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub generation: u64,
    pub extents: Extents,
    pub took: Duration,
}

/// How long a portion of work takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkTime {
    pub elapsed: Duration,
    /// The same without the time in which other programs had the processor.
    pub undisturbed: Duration,
}

/// How to portion out the work of advancing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The time that one portion should take. Two may be under way at once.
    pub portion: Duration,
    /// The most generations in one step. Regions that a step leaves unchanged cost nothing, but
    /// only until a step of another length comes.
    pub longest_step: u64,
    /// Steps grow longer only while they take less than this. Nothing new can be seen during one.
    pub patience: Duration,
    /// The generations that are expected to follow the goal, which may make a change of engines pay.
    pub afterwards: u64,
    /// If not, the cells move only for want of room.
    pub may_change_engines: bool,
}

impl Pace {
    /// Portions so long that their overhead cannot be measured, and yet can be cancelled at once.
    pub const FASTEST: Self = Self {
        portion: Duration::from_millis(25),
        longest_step: u64::MAX,
        patience: Duration::MAX,
        afterwards: 0,
        may_change_engines: true,
    };
}
