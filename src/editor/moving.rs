//! Moving the selected cells, in space or in time, without harm to those that they pass over.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Event;
use super::budget::Held;
use super::document::Document;
use crate::engine::{Failure, Fill, Ink, Snapshot, Universe};
use crate::geometry::{Orientation, Rect};
use crate::pattern::Cells;
use crate::progress::Progress;
use crate::rule::Background;

/// The cells under a selection may take this part of the budget. More are simply replaced.
const COVERED_PART: u64 = 16;

/// A selection that has been moved, and may move on.
#[derive(Clone)]
pub(super) struct Afloat {
    pub rect: Rect,
    /// The cells of `rect` that were there before it came.
    covered: Arc<Held>,
    /// Its own cells, if the covered ones show among them.
    own: Option<Arc<Held>>,
}

impl Document {
    /// The selection that the last edit moved, while the cells are as that edit left them.
    pub(super) fn afloat(&self) -> Option<&Afloat> {
        let is_as_left = self.universe.generation() == self.context.timeline.first();
        self.context.afloat.as_ref().filter(|_| is_as_left)
    }

    /// What lies under the selection `rect`, and its own cells if the grid does not show just those.
    fn layers(&self, rect: Rect) -> (Arc<Cells>, Option<Arc<Cells>>) {
        let afloat = self.afloat().filter(|afloat| afloat.rect == rect);
        afloat.map_or_else(Default::default, |Afloat { covered, own, .. }| {
            (covered.cells.clone(), own.as_ref().map(|own| own.cells.clone()))
        })
    }

    /// What the selection would cover if it went `from` one place `onto` another.
    fn cells_under(
        &mut self,
        from: Rect,
        onto: Rect,
        progress: &Progress,
    ) -> Result<Cells, Failure> {
        let mut covered = match self.can_afford(onto, COVERED_PART)? {
            true => self.universe.read(onto, progress)?,
            false => Cells::default(),
        };
        covered.clear(from);
        covered.overlay(&self.layers(from).0);
        covered.crop(onto);
        Ok(covered)
    }

    /// Notes that the edit just made took the selection `from` one place to `rect`.
    fn land(&mut self, from: Rect, rect: Rect, covered: Cells, own: Option<Cells>) {
        let hold = |cells: Cells| {
            self.budget.hold(Snapshot { cells: cells.into(), ..Snapshot::default() })
        };
        self.context.afloat = Some(Afloat { rect, covered: hold(covered), own: own.map(hold) });
        if let Some(entry) = self.history.undo.back_mut() {
            entry.selection = Some([from, rect]);
        }
        self.trim();
    }

    /// Turns the cells of `from`, and puts them down over all that is at `onto`.
    pub(super) fn transplant(
        &mut self,
        from: Rect,
        orientation: Orientation,
        onto: Rect,
        progress: &Progress,
    ) -> Result<()> {
        let covered = self.cells_under(from, onto, progress)?;
        let (under, own) = self.layers(from);
        let mut uncovered = Cells::clone(&under);
        uncovered.clear(onto);

        let label = if orientation == Orientation::IDENTITY { "move" } else { "turn" };
        self.edit(label, &[from, onto], progress, |universe| {
            match own {
                None => universe.transplant(from, orientation, onto.min(), progress)?,
                Some(own) => {
                    let place = |(cell, state)| {
                        (onto.min() + orientation.apply(cell - from.min(), from.size()), state)
                    };
                    let moved: Cells = own.to_vec().into_iter().map(place).collect();
                    universe.make_room(onto, progress)?;
                    [from, onto]
                        .into_iter()
                        .try_for_each(|rect| universe.fill(rect, Fill::Clear, progress))?;
                    universe.stamp(&moved, Ink::Draw, progress)?;
                }
            }
            universe.stamp(&uncovered, Ink::Draw, progress)
        })?;
        self.land(from, onto, covered, None);
        Ok(())
    }

    /// Steps the cells of `rect` once, as if they were alone, and selects all that they become.
    pub(super) fn advance_selection(&mut self, rect: Rect, progress: &Progress) -> Result<()> {
        let (rule, (under, own)) = (self.universe.rule(), self.layers(rect));
        ensure!(
            rule.background() != Background::Alternating,
            "Under this rule empty space flashes, so a selection cannot step alone"
        );
        let mut start = Snapshot::from(self.excerpt(Some(rect), progress)?);
        start.cells = own.unwrap_or(start.cells);
        let mut alone = Universe::restore(self.universe.engine(), &start, progress)?;
        alone.run_to(alone.generation().saturating_add(1), progress)?;
        let cells = alone.pattern(progress)?.cells;
        let reach = cells.bounds().map_or(rect, |bounds| bounds.union(rect));
        ensure!(
            rule.topology().extent().encloses(reach),
            "The selection would step out of the grid"
        );

        let covered = self.cells_under(rect, reach, progress)?;
        self.edit("step of the selection", &[reach], progress, |universe| {
            universe.make_room(reach, progress)?;
            universe.fill(rect, Fill::Clear, progress)?;
            universe.stamp(&under, Ink::Draw, progress)?;
            universe.stamp(&cells, Ink::Draw, progress)
        })?;
        let is_mingled = covered.population() > 0;
        self.land(rect, reach, covered, is_mingled.then_some(cells));
        self.events.push(Event::Selected(Some(reach)));
        Ok(())
    }
}
