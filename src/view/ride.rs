//! A camera that keeps pace with a spaceship.

use glam::DVec2;

use super::Position;
use crate::analysis::Cycle;
use crate::geometry::{MAX_COORDINATE, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ride(pub Cycle);

impl Ride {
    /// How far it moves from one generation to another. It is exact after whole periods.
    pub fn drift(self, from: u64, to: u64) -> Position {
        let period = i128::from(self.0.period);
        let elapsed = i128::from(to) - i128::from(from);
        let along = self.0.displacement.to_array().map(|cells| elapsed * i128::from(cells));
        let far = i128::from(MAX_COORDINATE);
        let whole = along.map(|parts| parts.div_euclid(period).clamp(-far, far) as i64);
        let rest = along.map(|parts| parts.rem_euclid(period) as f64 / period as f64);
        Position::from(Point::from(whole)) + DVec2::from(rest)
    }
}
