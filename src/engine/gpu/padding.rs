//! Fits an unbounded axis into a finite grid. The pattern gets an empty border, and the grid is
//! reallocated before any cell can reach its edge.

use super::layout::BLOCK;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

/// The size of the empty border that a new grid leaves around its pattern.
#[derive(Clone, Copy, Debug)]
pub(super) enum Padding {
    /// A border wide enough that the grid is rarely reallocated.
    Generous,
    /// A border wide enough for a few steps, for when memory is short.
    Tight,
}

/// The gap between pattern and edge, in cells, below which the grid is reallocated.
fn min_clearance(rule: &Rule) -> i64 {
    i64::from(rule.range()).max(64)
}

/// The area of a grid for cells within `bounds`. It spans each bounded axis in full, and has
/// padding along each unbounded one.
pub(super) fn area_for(rule: &Rule, bounds: Option<Rect>, padding: Padding) -> Rect {
    let bounds = bounds.unwrap_or(Rect::centred(Point::ONE));
    let least = Point::splat(min_clearance(rule));
    let border = match padding {
        // Empty tiles sleep, so a border costs only memory; but Larger than Life computes it all.
        Padding::Generous if rule.ltl().is_none() => (bounds.size() / 16).max(least * 8),
        Padding::Generous => least + (bounds.size() / 16).max(Point::splat(64)),
        Padding::Tight => least + 16,
    };
    // Whole blocks in fixed places keep the zoomed-out picture steady when the grid moves.
    let blocks = bounds.expanded(border).coarsened(BLOCK.ilog2());
    let min = (blocks.min() * BLOCK).max(Rect::PLANE.min());
    let end = (blocks.end() * BLOCK).min(Rect::PLANE.end());
    let fixed = rule.topology().extent();
    let bounded = rule.topology().bounded_axes();
    let size = Point::select(bounded, fixed.size(), end - min);
    Rect::new(Point::select(bounded, fixed.min(), min), size)
}

/// The number of generations that cells within `bounds` can run without reaching an edge of `area`
/// on an unbounded axis, or `None` if the grid must be reallocated first.
pub(super) fn safe_generations(rule: &Rule, area: Rect, bounds: Option<Rect>) -> Option<u64> {
    let Some(bounds) = bounds.filter(|_| rule.topology().bounded().is_none()) else {
        return Some(u64::MAX);
    };
    let gaps = (bounds.min() - area.min()).min(area.end() - bounds.end());
    let clearance = Point::select(rule.topology().bounded_axes(), Point::MAX, gaps).min_element();
    (clearance >= min_clearance(rule)).then(|| clearance as u64 / u64::from(rule.range()))
}
