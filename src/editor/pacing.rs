//! How many generations are due, whatever the frame rate.

use std::collections::VecDeque;
use std::time::Duration;
use std::{fmt, str::FromStr};

use crate::view::Sampling;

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

/// A slow GPU builds up no more debt than this, so it never races to catch up.
const LONGEST_DEBT: f64 = 0.25;
/// What `max` asks for in one frame. Only a pattern that is wholly asleep gets there.
const MOST_AT_ONCE: f64 = (1 << 20) as f64;

#[derive(Debug, Default)]
pub(super) struct Pacer {
    pub speed: Speed,
    /// Generations that are due and not done.
    owed: f64,
    /// A generation that the view has asked to see, until it is reached.
    pinned: Option<u64>,
    leap: u64,
    /// The time before the first frame of a run was spent paused.
    has_begun: bool,
    clock: Duration,
    done: u64,
    /// The `clock` and `done` of recent advances.
    recent: VecDeque<(Duration, u64)>,
}

impl Pacer {
    /// Starts afresh, with one generation due at once.
    pub fn restart(&mut self) {
        *self = Self { speed: self.speed, owed: 1.0, ..Self::default() };
    }

    pub fn pass(&mut self, elapsed: Duration) {
        let elapsed =
            if std::mem::replace(&mut self.has_begun, true) { elapsed } else { Duration::ZERO };
        self.clock += elapsed;
        let (rate, seconds) = (self.speed.0, elapsed.as_secs_f64());
        self.owed = match self.speed {
            Speed::MAX => MOST_AT_ONCE,
            _ => (self.owed + rate * seconds).min(rate * LONGEST_DEBT + 1.0),
        };
    }

    /// The generation to step to from `now`, if one is due.
    pub fn goal(&mut self, now: u64, stride: u64, sampling: Option<Sampling>) -> Option<u64> {
        let mut due = self.owed as u64;
        if let Some(sampling) = sampling {
            // About a sample a frame, however fast it runs: the leap grows while frames keep up.
            self.pinned = self.pinned.filter(|&goal| goal > now);
            if self.pinned.is_some() {
                self.leap -= self.leap / 4;
            } else if due > 0 {
                self.leap = (2 * self.leap + 32).min(due);
                self.pinned = Some(sampling.round(now, now.saturating_add(self.leap)));
            }
            return self.pinned;
        }
        // Steps of one length let tiles sleep on, and keep blinkers from flickering.
        if self.speed.0 >= 60.0 * stride as f64 {
            due -= due % stride;
        }
        (due > 0).then(|| now.saturating_add(due))
    }

    pub fn advanced(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(-1.0);
        self.done = self.done.saturating_add(generations);
        if generations > 0 {
            self.recent.push_back((self.clock, self.done));
        }
        while self.recent.len() > 2 && self.clock - self.recent[1].0 > Duration::from_secs(1) {
            self.recent.pop_front();
        }
    }

    /// Generations a second over about the last second.
    pub fn reached(&self) -> Option<f64> {
        let ((then, before), (now, after)) = (*self.recent.front()?, *self.recent.back()?);
        (now > then).then(|| (after - before) as f64 / (now - then).as_secs_f64())
    }

    /// How long until the next generation is due.
    pub fn wait(&self) -> Duration {
        Duration::from_secs_f64((1.0 - self.owed).max(0.0) / self.speed.0)
    }
}
