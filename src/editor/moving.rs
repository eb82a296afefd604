//! Moving the selected cells, in space or in time.

use anyhow::{Result, ensure};

use super::Event;
use super::document::Document;
use crate::engine::{Fill, Ink, Universe};
use crate::geometry::{Orientation, Rect};
use crate::pattern::Cells;
use crate::progress::Progress;
use crate::rule::Background;

/// The cells under a moved selection may take this part of the budget.
const COVERED_PART: u64 = 16;

impl Document {
    /// Turns the cells of `from` and puts them `onto` others, which the next move uncovers again.
    pub(super) fn transplant(
        &mut self,
        from: Rect,
        orientation: Orientation,
        onto: Rect,
        progress: &Progress,
    ) -> Result<()> {
        let mut covered = match self.can_afford(onto, COVERED_PART)? {
            true => self.universe.read(onto, progress)?,
            false => Cells::default(),
        };
        covered.clear(from);
        covered.overlay(&self.covered);
        covered.crop(onto);
        let mut uncovered = self.covered.clone();
        uncovered.clear(onto);

        let label = if orientation == Orientation::IDENTITY { "move" } else { "turn" };
        self.edit(label, &[from, onto], progress, |universe| {
            universe.transplant(from, orientation, onto.min(), progress)?;
            universe.stamp(&uncovered, Ink::Draw, progress)
        })?;
        self.covered = covered;
        Ok(())
    }

    /// Steps the cells of `rect` once, as if they were alone, and selects all that they become.
    pub(super) fn advance_selection(&mut self, rect: Rect, progress: &Progress) -> Result<()> {
        ensure!(
            self.universe.rule().background() != Background::Alternating,
            "Under this rule empty space flashes, so a selection cannot step alone"
        );
        let excerpt = self.excerpt(Some(rect), progress)?.into();
        let mut alone = Universe::restore(self.universe.engine(), &excerpt, progress)?;
        alone.run_to(alone.generation().saturating_add(1), progress)?;
        let cells = alone.pattern(progress)?.cells;
        let reach = cells.bounds().map_or(rect, |bounds| bounds.union(rect));
        self.edit("step of the selection", &[reach], progress, |universe| {
            universe.make_room(reach, progress)?;
            universe.fill(rect, Fill::Clear, progress)?;
            universe.stamp(&cells, Ink::Draw, progress)
        })?;
        self.grown = Some(reach);
        self.events.push(Event::Selected(self.grown));
        Ok(())
    }
}
