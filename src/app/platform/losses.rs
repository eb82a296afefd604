//! Keeps count of lost devices, so that an adapter that keeps failing gives way to the next.

use std::time::{Duration, Instant};

/// An adapter has failed after this many losses in a row, each within [`SOON`] of the previous one.
const MAX_IN_A_ROW: u32 = 4;
const SOON: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct DeviceLosses {
    last: Option<Instant>,
    in_a_row: u32,
    /// The names of the adapters that are not to be opened again.
    pub failed_adapters: Vec<String>,
}

impl DeviceLosses {
    pub fn record(&mut self, adapter: String, now: Instant) {
        let is_soon = self.last.replace(now).is_some_and(|last| now - last < SOON);
        self.in_a_row = if is_soon { self.in_a_row + 1 } else { 1 };
        if self.in_a_row == MAX_IN_A_ROW {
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
        let mut losses = DeviceLosses::default();
        for &second in seconds {
            losses.record("card".into(), start + Duration::from_secs(second));
        }
        losses.failed_adapters.len()
    };
    assert_eq!(failed_after(&[0, 1, 2, 60, 61, 62, 120]), 0);
    assert_eq!(failed_after(&[0, 60, 61, 62, 63, 64]), 1);
}
