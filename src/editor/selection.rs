//! The shape of a selection: one rectangle, or the rectangles around some objects.
//!
//! On a torus a selection may reach beyond the right or the bottom edge. It stays one shape in the
//! plane's coordinates, and [`Selection::pieces`] says which cells of the grid it covers.

use std::sync::Arc;

use crate::geometry::{Orientation, Point, Rect};
use crate::rule::{GridPiece, Topology};

/// The most rectangles in a selection. Each costs an edit of its own when the cells change.
const MAX_PARTS: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    /// At least one rectangle. No two overlap.
    parts: Arc<[Rect]>,
    /// Whether the selection was made of objects, and so follows them as they step.
    is_objects: bool,
}

impl From<Rect> for Selection {
    fn from(rect: Rect) -> Self {
        Self { parts: [rect].into(), is_objects: false }
    }
}

/// The cells of `rects` that are in none of the `holes`, as rectangles.
pub(super) fn subtract(mut rects: Vec<Rect>, holes: impl IntoIterator<Item = Rect>) -> Vec<Rect> {
    for hole in holes {
        rects = rects.into_iter().flat_map(|rect| rect.without(hole)).collect();
    }
    rects
}

impl Selection {
    /// The cells of all the `rects`. Returns `None` if there are none, or they are too intricate.
    pub(super) fn of_objects(rects: impl IntoIterator<Item = Rect>) -> Option<Self> {
        let mut parts = Vec::new();
        for rect in rects {
            parts.extend(subtract(vec![rect], parts.clone()));
            if parts.len() > MAX_PARTS {
                return None;
            }
        }
        (!parts.is_empty()).then(|| Self { parts: parts.into(), is_objects: true })
    }

    pub fn parts(&self) -> &[Rect] {
        &self.parts
    }

    /// The rectangle, unless the selection is made of objects.
    pub fn as_rect(&self) -> Option<Rect> {
        (!self.is_objects).then(|| self.parts[0])
    }

    pub fn bounds(&self) -> Rect {
        self.parts.iter().copied().fold(self.parts[0], Rect::union)
    }

    fn map(&self, new: impl Fn(Rect) -> Rect) -> Self {
        Self { parts: self.parts.iter().copied().map(new).collect(), ..*self }
    }

    pub fn translated(&self, by: Point) -> Self {
        self.map(|part| part.translated(by))
    }

    /// The selection after it is turned about its centre.
    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        let from = self.bounds();
        // Halving each size on its own brings four quarter turns back to where they began.
        let corner = from.min() + from.size() / 2 - orientation.size(from.size()) / 2;
        let place = |cell: Point| corner + orientation.apply(cell - from.min(), from.size());
        self.map(|part| Rect::spanning(place(part.min()), place(part.end() - 1)))
    }

    /// Whether the whole selection has room on the grid, which on a torus it has anywhere.
    pub(super) fn fits(&self, topology: Topology) -> bool {
        match topology.plain_torus() {
            Some(torus) => self.bounds().size().cmple(torus.size()).all(),
            None => topology.extent().encloses(self.bounds()),
        }
    }

    /// The selection with its corner wrapped onto a torus, or cut off at any other grid's edges.
    pub fn fitted_to(&self, topology: Topology) -> Option<Self> {
        let Some(torus) = topology.plain_torus() else {
            let inside = self.parts.iter().filter_map(|part| part.intersection(topology.extent()));
            return Some(Self { parts: inside.collect(), ..*self })
                .filter(|it| !it.parts.is_empty());
        };
        let at_most_once_around = self.map(|part| {
            let goes_around = part.size().cmpge(torus.size());
            Rect::new(
                Point::select(goes_around, torus.min(), part.min()),
                part.size().min(torus.size()),
            )
        });
        // A part that has been moved to go around may now overlap others.
        let may_overlap = self.is_objects && at_most_once_around != *self;
        if may_overlap || !at_most_once_around.fits(topology) {
            return Self::of_objects(at_most_once_around.pieces(topology).map(|piece| piece.cells));
        }
        let corner = at_most_once_around.bounds().min();
        Some(at_most_once_around.translated(torus.wrap(corner) - corner))
    }

    /// The rectangles of the grid that the selection covers, each with its place in the selection.
    pub fn pieces(&self, topology: Topology) -> impl Iterator<Item = GridPiece> {
        self.parts.iter().flat_map(move |&part| topology.pieces(part))
    }

    /// The rectangles of the grid that the selection covers.
    pub fn rects_on(&self, topology: Topology) -> Vec<Rect> {
        self.pieces(topology).map(|piece| piece.cells).collect()
    }

    /// Of the copies of the selection that a repeated torus shows, the one nearest to `cell`.
    pub fn copy_near(&self, cell: Point, topology: Topology) -> Self {
        let Some(torus) = topology.plain_torus() else { return self.clone() };
        let bounds = self.bounds();
        let centre = bounds.min() + bounds.size() / 2;
        self.translated(torus.translated(cell).wrap(centre) - centre)
    }

    /// Whether `cell`, a cell of the grid, is selected.
    pub fn contains(&self, cell: Point, topology: Topology) -> bool {
        self.pieces(topology).any(|piece| piece.cells.contains(cell))
    }

    /// The lines between selected cells and others, each from one corner of a cell to another.
    pub fn outline(&self) -> Vec<[Point; 2]> {
        let mut lines = Vec::new();
        for &part in self.parts.iter() {
            let row = Rect { height: 1, ..part };
            let column = Rect { width: 1, ..part };
            // Each side has the strip of cells beyond it, its direction, and its offset in the strip.
            let sides = [
                (row.translated(Point::NEG_Y), Point::X, Point::Y),
                (row.translated(Point::Y * part.height), Point::X, Point::ZERO),
                (column.translated(Point::NEG_X), Point::Y, Point::X),
                (column.translated(Point::X * part.width), Point::Y, Point::ZERO),
            ];
            for (strip, direction, offset) in sides {
                let touching = self.parts.iter().filter_map(|other| other.intersection(strip));
                for open in subtract(vec![strip], touching) {
                    let start = open.min() + offset;
                    lines.push([start, start + direction * open.size()]);
                }
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::engine::tests::rule;
    use crate::rule::strategies::seeded;

    fn rects() -> impl Strategy<Value = Vec<Rect>> {
        let rect = (-12..12_i64, -12..12_i64, 1..14_i64, 1..14_i64);
        prop::collection::vec(
            rect.prop_map(|(x, y, width, height)| Rect { x, y, width, height }),
            1..5,
        )
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn on_a_torus_each_chosen_cell_is_selected_exactly_once(rects in rects()) {
            let topology = rule("B3/S23:T11,8").topology();
            let wrapped = rects.iter().flat_map(|rect| rect.cells()).map(|cell| topology.extent().wrap(cell));
            let expected = Vec::from_iter(BTreeSet::from_iter(wrapped.map(|cell| cell.to_array())));
            let selection = Selection::of_objects(rects).unwrap().fitted_to(topology).unwrap();
            let cells = selection.rects_on(topology).into_iter().flat_map(Rect::cells);
            let mut selected = Vec::from_iter(cells.map(|cell| cell.to_array()));
            selected.sort_unstable();
            prop_assert_eq!(selected, expected);
        }

        #[test]
        fn the_outline_is_as_long_as_the_sides_between_selected_cells_and_others(rects in rects()) {
            let selection = Selection::of_objects(rects).unwrap();
            let cells = selection.parts().iter().flat_map(|part| part.cells());
            let beside = cells.flat_map(|cell| [Point::X, Point::Y].map(|step| [cell + step, cell - step]));
            let sides = beside.flatten().filter(|&cell| !selection.contains(cell, Topology::UNBOUNDED));
            let length: i64 = selection.outline().iter().map(|[from, to]| (to - from).element_sum()).sum();
            prop_assert_eq!(length, sides.count() as i64);
        }
    }
}
