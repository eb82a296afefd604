//! A copy of a universe in main memory, from which any engine can restore it.

use std::sync::Arc;

use super::{Density, Soup};
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Rule, Surface, Topology, WALL};

/// A universe's cells, rule and generation, held in main memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub rule: Rule,
    pub generation: u64,
    /// A soup that lies under `cells`, kept as its rectangle and its parameters.
    pub soup: Option<(Rect, Soup)>,
    pub cells: Arc<Region>,
}

impl Snapshot {
    pub fn of_soup(rule: Rule, area: Rect, soup: Soup) -> Self {
        Self { rule, soup: Some((area, soup)), ..Self::default() }
    }

    pub fn of_cells(rule: Rule, generation: u64, cells: impl Into<Region>) -> Self {
        Self { rule, generation, soup: None, cells: Arc::new(cells.into()) }
    }

    /// A square torus, half of whose cells are alive.
    pub fn dense_torus(rule: &Rule, side: u32) -> Self {
        let torus = Topology::new(Surface::TORUS, side, side).expect("the side is within limits");
        let rule = rule.with_topology(torus).expect("every rule runs on a torus");
        Self::of_soup(rule, Rect::centred(Point::splat(side.into())), Soup::new(Density::HALF, 1))
    }

    /// The live cells alone, under the rule without its History or Super marks. A snapshot that has
    /// walls is returned unchanged, since walls affect the live cells.
    pub fn without_inert_marks(&self) -> Self {
        if self.rule.marks().is_none() {
            return self.clone();
        }
        let mut has_walls = false;
        self.cells.for_each_state(|state| has_walls |= state == WALL);
        if has_walls {
            return self.clone();
        }
        Self { rule: self.rule.unmarked(), cells: self.cells.odd_cells().into(), ..self.clone() }
    }

    /// The area of the soup plus that of the chunks or nodes that are not empty, in cells.
    pub(super) fn occupied_area(&self) -> u64 {
        self.soup.map_or(0, |(area, _)| area.area()).saturating_add(self.cells.occupied_area())
    }

    /// A rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.soup.iter().map(|&(area, _)| area).chain(self.cells.bounds()).reduce(Rect::union)
    }
}

/// The snapshot must have no soup, which only an engine can turn into cells.
impl From<Snapshot> for Pattern {
    fn from(Snapshot { rule, generation, soup, cells }: Snapshot) -> Self {
        assert!(soup.is_none(), "a soup would be lost");
        Self { cells: Arc::unwrap_or_clone(cells), rule, generation, ..Self::default() }
    }
}

impl From<Pattern> for Snapshot {
    fn from(pattern: Pattern) -> Self {
        Self::of_cells(pattern.rule, pattern.generation, pattern.cells)
    }
}
