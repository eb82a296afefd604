//! The state of the editing tools: the current stroke, the ghost and the selection.

use anyhow::{Context, Result};

use super::alone::TimeShift;
use super::drawing::Stroke;
use super::fills::SelectedCells;
use super::object_selection::rects_of_object;
use super::{Ghost, PasteMode, floating};
use crate::analysis::island_bounds;
use crate::editor::event::Events;
use crate::editor::history::{DescriptionEdit, Operation, UndoableUniverse};
use crate::editor::selection::Selection;
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

/// Moving, turning and stepping act on the ghost if there is one, and otherwise on the selection.
pub(in crate::editor) struct Tools {
    pub selection: Option<Selection>,
    /// The generation at which the selection last changed.
    pub selected_at: u64,
    pub ghost: Option<Ghost>,
    pub stroke: Stroke,
    /// The object that has made the last command fail. On a ghost, it counts from its corner.
    pub at_fault: Option<Rect>,
    events: Events,
}

impl Tools {
    pub(super) fn new(events: Events) -> Self {
        Self {
            selection: None,
            selected_at: 0,
            ghost: None,
            stroke: Stroke::Nothing,
            at_fault: None,
            events,
        }
    }

    /// The selection, for a command that needs one. If there is none, the user is told.
    fn require_selection(&self) -> Option<Selection> {
        if self.selection.is_none() {
            self.events.notice("Select some cells first");
        }
        self.selection.clone()
    }

    /// The selected cells, for a command that changes them. If there are none, the user is told.
    pub fn selected<'a>(
        &self,
        universe: &'a mut UndoableUniverse,
        progress: &'a Progress,
    ) -> Option<SelectedCells<'a>> {
        self.require_selection().map(|selection| SelectedCells { universe, selection, progress })
    }

    /// Selects the object at `cell`, in place of the selection unless it `adds` to that.
    pub fn select_object(
        &mut self,
        universe: &UndoableUniverse,
        cell: Point,
        adds: bool,
        progress: &Progress,
    ) -> Result<()> {
        let topology = universe.rule().topology();
        let rects = rects_of_object(universe, cell, progress)?;
        if !rects.is_empty() {
            let kept = self.selection.iter().filter(|_| adds);
            let kept = kept.flat_map(|kept| kept.copy_near(cell, topology).parts().to_vec());
            let selection = Selection::of_objects(kept.chain(rects));
            self.selection = Some(selection.context("That selection would be too intricate")?);
        }
        Ok(())
    }

    /// Shrinks the selection to the bounding box of its cells, or of each of its objects.
    pub fn shrink(&mut self, universe: &UndoableUniverse, progress: &Progress) -> Result<()> {
        let Some(selection) = self.require_selection() else { return Ok(()) };
        let cells = floating::read(universe, &selection, progress)?;
        let Some(bounds) = cells.bounds() else {
            self.events.notice("The selection has no cells to shrink to");
            return Ok(());
        };
        if selection.as_rect().is_some() {
            self.selection = Some(bounds.into());
            return Ok(());
        }
        let islands = island_bounds(&*cells.listed(progress)?, universe.rule());
        let selected =
            |island| selection.parts().iter().filter_map(move |it| it.intersection(island));
        let shrunk = Selection::of_objects(islands.into_iter().flat_map(selected));
        self.selection = shrunk.or(Some(selection));
        Ok(())
    }

    /// Pastes the ghost, if any, as it lies with the pointer on a cell, and selects the result.
    pub fn place(
        &mut self,
        universe: &mut UndoableUniverse,
        pointer: Point,
        mode: PasteMode,
        progress: &Progress,
    ) -> Result<()> {
        let Some(ghost) = &self.ghost else { return Ok(()) };
        self.stroke = Stroke::Placed;
        if let Some(pasted) = ghost.place(pointer, mode, universe, &self.events, progress)? {
            let labels = ghost.labels_at(pointer, universe.rule().topology());
            self.selection = Some(pasted);
            self.ghost = None;
            let revision = universe.state().revision;
            if !labels.is_empty() {
                universe.edit_description(&DescriptionEdit::Labels(labels))?;
            }
            if universe.state().revision != revision
                && universe.would_undo(Operation::Other("label"))
            {
                universe.join_last_edits();
            }
        }
        Ok(())
    }

    pub fn shift(
        &mut self,
        universe: &mut UndoableUniverse,
        by: Point,
        progress: &Progress,
    ) -> Result<()> {
        match &mut self.ghost {
            Some(ghost) => ghost.nudge(by),
            None => self.move_selection(universe, Orientation::IDENTITY, by, progress)?,
        }
        Ok(())
    }

    pub fn shift_in_time(
        &mut self,
        universe: &mut UndoableUniverse,
        shift: TimeShift,
        progress: &Progress,
    ) -> Result<()> {
        if let Some(ghost) = &mut self.ghost {
            *ghost = ghost.shifted_in_time(universe, shift, progress)?;
        } else if let Some(from) = self.require_selection() {
            let cells =
                shift.apply(universe, floating::own_cells(universe, &from, progress)?, progress)?;
            self.selection =
                Some(floating::evolve(universe, shift.name(), &from, cells, progress)?);
        }
        Ok(())
    }

    pub fn turn(
        &mut self,
        universe: &mut UndoableUniverse,
        orientation: Orientation,
        progress: &Progress,
    ) -> Result<()> {
        let rule = universe.rule();
        if !rule.is_symmetric(orientation) {
            self.events.notice(if rule.table().is_some() {
                "Under this rule the turned cells may behave differently"
            } else {
                "This rule lacks that symmetry, so the turned cells will behave differently"
            });
        }
        match &mut self.ghost {
            Some(ghost) => *ghost = ghost.turned(orientation),
            None => self.move_selection(universe, orientation, Point::ZERO, progress)?,
        }
        Ok(())
    }

    /// Turns the selection about its centre, and moves it by `by`.
    fn move_selection(
        &mut self,
        universe: &mut UndoableUniverse,
        orientation: Orientation,
        by: Point,
        progress: &Progress,
    ) -> Result<()> {
        let Some(from) = self.require_selection() else { return Ok(()) };
        match floating::move_cells(universe, &from, orientation, by, progress)? {
            Some(onto) => self.selection = Some(onto),
            None => self.events.notice("The selection would not fit in the grid"),
        }
        Ok(())
    }
}
