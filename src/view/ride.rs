//! The motion of a camera that keeps pace with a spaceship.

use glam::DVec2;

use super::Position;
use crate::analysis::Cycle;
use crate::geometry::{MAX_COORDINATE, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ride(pub Cycle);

impl Ride {
    /// The camera's displacement between two generations. It is exact after whole periods.
    pub fn displacement(self, from: u64, to: u64) -> Position {
        let Self(cycle) = self;
        let period = i128::from(cycle.period);
        let elapsed = i128::from(to) - i128::from(from);
        let numerators = cycle.displacement.to_array().map(|cells| elapsed * i128::from(cells));
        let limit = i128::from(MAX_COORDINATE);
        let whole = numerators.map(|n| n.div_euclid(period).clamp(-limit, limit) as i64);
        let fraction = numerators.map(|n| n.rem_euclid(period) as f64 / period as f64);
        Position::from(Point::from(whole)) + DVec2::from(fraction)
    }
}
