//! A universe's cells while they are in main memory.

use std::sync::Arc;

use super::{Density, Soup};
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Rule, Surface, Topology, WALL};

/// All that it takes to make a universe again, held in main memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub rule: Rule,
    pub generation: u64,
    /// A soup under the cells, kept as its recipe.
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
        let rule = rule.on(torus).expect("every rule runs on a torus");
        Self::of_soup(rule, Rect::centred(Point::splat(side.into())), Soup::new(Density::HALF, 1))
    }

    /// The live cells under the plain rule, unless there are walls, which they would miss.
    pub fn without_idle_marks(&self) -> Self {
        let mut has_walls = false;
        if self.rule.marks().is_some() {
            self.cells.for_each_state(|state| has_walls |= state == WALL);
        }
        match self.rule.marks() {
            Some(_) if !has_walls => Self {
                rule: self.rule.unmarked(),
                cells: self.cells.odd_cells().into(),
                ..self.clone()
            },
            _ => self.clone(),
        }
    }

    /// The area of the soup, and of the chunks or the squares that have cells.
    pub(super) fn occupied_area(&self) -> u64 {
        self.soup.map_or(0, |(area, _)| area.area()).saturating_add(self.cells.occupied_area())
    }

    /// A rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.soup.iter().map(|&(area, _)| area).chain(self.cells.bounds()).reduce(Rect::union)
    }
}

impl From<Pattern> for Snapshot {
    fn from(pattern: Pattern) -> Self {
        Self::of_cells(pattern.rule, pattern.generation, pattern.cells)
    }
}
