//! [`Pattern`], the contents of a pattern file.

use std::borrow::Cow;

use super::{Info, PatternError};
use crate::cells::{Cells, Region, check_room_for_list};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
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

/// Fails unless `cell` is on the rule's grid, and `state` is one of its states.
pub(crate) fn check_cell(rule: &Rule, cell: Point, state: u8) -> Result<(), PatternError> {
    if !rule.topology().extent().contains(cell) {
        Err(PatternError::new(format!("the cell {cell} is outside the grid of {rule}")))
    } else if u16::from(state) >= rule.states() {
        Err(PatternError::new(format!("{rule} has no state {state}")))
    } else {
        Ok(())
    }
}

impl Pattern {
    /// Makes a pattern from cells `(x, y, state)`. Fails if one does not fit the rule or its grid.
    ///
    /// ```
    /// use lifescope::{Pattern, Rule};
    ///
    /// let row = Pattern::from_cells(Rule::default(), (0..3).map(|x| (x, 0, 1)))?;
    /// let turned = row.cells()?.into_iter().map(|(x, y, state)| (-y, x, state));
    /// let column = Pattern::from_cells(row.rule().clone(), turned)?;
    /// assert_eq!(column.cells()?, [(0, 0, 1), (0, 1, 1), (0, 2, 1)]);
    /// # Ok::<(), lifescope::PatternError>(())
    /// ```
    pub fn from_cells(
        rule: Rule,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<Self, PatternError> {
        let mut listed = Cells::default();
        for (x, y, state) in cells {
            check_cell(&rule, Point::new(x, y), state)?;
            listed.set(Point::new(x, y), state);
        }
        Ok(Self { cells: listed.into(), rule, ..Self::default() })
    }

    /// Each cell `(x, y, state)` that is not in state 0, in reading order. Fails if they are too
    /// many for the memory.
    pub fn cells(&self) -> Result<Vec<(i64, i64, u8)>, PatternError> {
        check_room_for_list(self.cells.population(), size_of::<(i64, i64, u8)>())?;
        let cells = self.cells.listed(&Progress::default())?.to_vec();
        Ok(cells.into_iter().map(|(cell, state)| (cell.x, cell.y, state)).collect())
    }

    /// The pattern under `rule`, and moved by `shift`. Fails if a cell does not fit.
    pub(crate) fn moved_under(&self, rule: &Rule, shift: Point) -> Result<Self, PatternError> {
        let mut moved = Self { rule: rule.clone(), ..self.clone() };
        if let Some(bounds) = self.cells.bounds() {
            let highest = self.cells.highest_state();
            for corner in [bounds.min(), bounds.end() - 1] {
                check_cell(rule, corner.saturating_add(shift), highest)?;
            }
            moved.cells.translate(shift);
            moved.info = self.info.with_labels_moved(shift);
        }
        Ok(moved)
    }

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

    /// A pattern with this one's rule, generation and description, but with other cells.
    pub(crate) fn with_cells(&self, cells: Region) -> Self {
        let Self { rule, generation, info, .. } = self;
        Self {
            cells,
            rule: rule.clone(),
            generation: *generation,
            info: info.clone(),
            warnings: Vec::new(),
        }
    }

    fn live_cells(&self) -> Cow<'_, Region> {
        match self.rule.marks() {
            Some(_) => Cow::Owned(self.cells.odd_cells()),
            None => Cow::Borrowed(&self.cells),
        }
    }

    /// A copy with only the live cells, under the rule without its History or Super marks.
    pub(super) fn without_marks(&self) -> Self {
        Self { rule: self.rule.unmarked(), ..self.with_cells(self.live_cells().into_owned()) }
    }

    /// Messages about what had to be changed while reading, such as cells clipped by the grid.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
