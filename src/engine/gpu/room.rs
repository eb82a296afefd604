//! How an unbounded axis fits a grid: the grid is laid anew before any cell can reach its edge.

use super::layout::BLOCK;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

/// The empty border that a pattern gets, and the least that it may shrink to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Padding {
    /// Enough that laying the grid anew is rare.
    Generous,
    /// Enough for a few steps, for when memory is short.
    Tight,
}

/// The clearance below which a grid is laid anew, in cells.
fn least_clearance(rule: &Rule) -> i64 {
    i64::from(rule.range()).max(64)
}

/// The grid for cells within `bounds`: all of each bounded axis, and padding along the others.
pub(super) fn area_for(rule: &Rule, bounds: Option<Rect>, padding: Padding) -> Rect {
    let bounds = bounds.unwrap_or(Rect::centred(Point::ONE));
    let least = Point::splat(least_clearance(rule));
    let border = match padding {
        // Empty tiles sleep, so a border costs only memory; but Larger than Life computes it all.
        Padding::Generous if rule.ltl().is_none() => (bounds.size() / 16).max(least * 8),
        Padding::Generous => least + (bounds.size() / 16).max(Point::splat(64)),
        Padding::Tight => least + 16,
    };
    // Whole blocks in fixed places keep the zoomed-out picture steady when the grid moves.
    let padded = bounds.expanded(border);
    let min = padded.min().div_euclid(Point::splat(BLOCK)) * BLOCK;
    let end = (padded.end() + BLOCK - 1).div_euclid(Point::splat(BLOCK)) * BLOCK;
    let min = min.max(Rect::PLANE.min());
    let end = end.min(Rect::PLANE.end());
    let fixed = Rect::centred(rule.topology().size());
    let bounded = fixed.size().cmpgt(Point::ZERO);
    Rect::new(
        Point::select(bounded, fixed.min(), min),
        Point::select(bounded, fixed.size(), end - min),
    )
}

/// How many generations cells within `bounds` can run in `area`; none if it is time to move.
pub(super) fn safe_generations(rule: &Rule, area: Rect, bounds: Option<Rect>) -> Option<u64> {
    let Some(bounds) = bounds.filter(|_| rule.topology().bounded().is_none()) else {
        return Some(u64::MAX);
    };
    let gaps = (bounds.min() - area.min()).min(area.end() - bounds.end());
    let unbounded = rule.topology().size().cmpeq(Point::ZERO);
    let clearance = Point::select(unbounded, gaps, Point::MAX).min_element();
    (clearance >= least_clearance(rule)).then(|| clearance as u64 / u64::from(rule.range()))
}
