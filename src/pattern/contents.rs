//! [`Pattern`], the contents of a pattern file.

use std::borrow::Cow;

use super::Info;
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

/// Cells with their rule, generation and description, as a file holds them.
///
/// Coordinates are Golly's: y points down, and a bounded grid is centred on the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) cells: Region,
    pub(crate) rule: Rule,
    pub(crate) generation: u64,
    pub(crate) info: Info,
    pub(crate) warnings: Vec<String>,
}

impl Pattern {
    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The state of a cell: 0 is dead, 1 is alive, and higher states are dying. A rule table has
    /// its own meanings, and under History and Super rules the odd states are alive.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        let cell = Point::new(x, y);
        if Rect::PLANE.contains(cell) { self.cells.get(cell) } else { 0 }
    }

    /// The number of cells that are not dead, or `u64::MAX` if there are more. Marks do not count.
    pub fn population(&self) -> u64 {
        self.exact_population().try_into().unwrap_or(u64::MAX)
    }

    /// The number of cells that are not dead, even beyond `u64::MAX`. Marks do not count.
    pub fn exact_population(&self) -> u128 {
        self.live_cells().population()
    }

    /// The smallest rectangle around the cells that are not dead, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.live_cells().bounds()
    }

    fn live_cells(&self) -> Cow<'_, Region> {
        match self.rule.marks() {
            Some(_) => Cow::Owned(self.cells.odd_cells()),
            None => Cow::Borrowed(&self.cells),
        }
    }

    /// A copy with only the live cells, under the rule without its History or Super marks.
    pub(super) fn without_marks(&self) -> Self {
        Self {
            cells: self.live_cells().into_owned(),
            rule: self.rule.unmarked(),
            generation: self.generation,
            info: self.info.clone(),
            warnings: Vec::new(),
        }
    }

    /// Messages about what had to be changed while reading, such as cells clipped by the grid.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
