//! Which generations the activity mode is shown.

/// The generations that the activity mode needs to see.
///
/// To an oscillator whose period divides 30, which is nearly all that soups leave, 30k + 1
/// generations look like one. So the mode can tell periods at any speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sampling {
    pub(super) last: u64,
}

impl Sampling {
    pub const CYCLE: u64 = 30;

    pub(super) fn wants(self, generation: u64) -> bool {
        generation.checked_sub(self.last).is_some_and(|elapsed| elapsed % Self::CYCLE == 1)
    }

    /// The last wanted generation up to `goal`; or, if that is not after `now`, the first that is.
    pub fn round(self, now: u64, goal: u64) -> u64 {
        let phase = |generation: u64| {
            (generation % Self::CYCLE + 2 * Self::CYCLE - self.last % Self::CYCLE - 1) % Self::CYCLE
        };
        let next = now.saturating_add(Self::CYCLE - phase(now));
        goal.saturating_sub(phase(goal)).max(next)
    }
}
