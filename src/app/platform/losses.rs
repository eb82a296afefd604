//! Keeps count of lost devices, so that an adapter that keeps failing gives way to the next.

use std::time::{Duration, Instant};

/// An adapter has failed once it has been lost so many times in a row, each so soon after the last.
const MOST_IN_A_ROW: u32 = 4;
const SOON: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Losses {
    last: Option<Instant>,
    in_a_row: u32,
    /// The names of the adapters that are not to be opened again.
    pub failed_adapters: Vec<String>,
}

impl Losses {
    pub fn record(&mut self, adapter: String, now: Instant) {
        let is_soon = self.last.replace(now).is_some_and(|last| now - last < SOON);
        self.in_a_row = if is_soon { self.in_a_row + 1 } else { 1 };
        if self.in_a_row == MOST_IN_A_ROW {
            self.failed_adapters.push(adapter);
            self.in_a_row = 0;
        }
    }
}

#[cfg(test)]
#[test]
fn only_an_adapter_that_is_lost_again_and_again_has_failed() {
    let failed_after = |seconds: &[u64]| {
        let start = Instant::now();
        let mut losses = Losses::default();
        for &second in seconds {
            losses.record("card".into(), start + Duration::from_secs(second));
        }
        losses.failed_adapters.len()
    };
    assert_eq!(failed_after(&[0, 1, 2, 60, 61, 62, 120]), 0);
    assert_eq!(failed_after(&[0, 60, 61, 62, 63, 64]), 1);
}
