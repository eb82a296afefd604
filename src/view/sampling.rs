//! Chooses the generations that the activity mode samples.

/// The generations that the activity mode needs to see: 30k + 1 after its last sample.
///
/// Nearly every oscillator that soups leave has a period that divides 30, so 30k + 1 generations
/// change it just as one generation does. The mode can therefore recognise periods at any speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActivitySampling {
    /// The generation of the last sample.
    pub(super) last: u64,
}

impl ActivitySampling {
    pub const CYCLE: u64 = 30;

    pub(super) fn wants(self, generation: u64) -> bool {
        generation.checked_sub(self.last).is_some_and(|elapsed| elapsed % Self::CYCLE == 1)
    }

    /// Rounds `goal` down to a wanted generation, but to no less than the first one after `now`.
    pub fn round_goal(self, now: u64, goal: u64) -> u64 {
        let phase = |generation: u64| {
            (generation % Self::CYCLE + 2 * Self::CYCLE - self.last % Self::CYCLE - 1) % Self::CYCLE
        };
        let next = now.saturating_add(Self::CYCLE - phase(now));
        goal.saturating_sub(phase(goal)).max(next)
    }
}
