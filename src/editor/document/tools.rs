//! The state of the editing tools: the current stroke, the ghost and the selection.

use anyhow::Result;

use super::drawing::Stroke;
use super::{Ghost, PasteMode, selection};
use crate::editor::event::Events;
use crate::editor::history::UndoableUniverse;
use crate::engine::{Edit, Fill};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

/// Moving, turning and stepping act on the ghost if there is one, and otherwise on the selection.
pub(in crate::editor) struct Tools {
    pub selection: Option<Rect>,
    pub ghost: Option<Ghost>,
    pub stroke: Stroke,
    events: Events,
}

impl Tools {
    pub(super) fn new(events: Events) -> Self {
        Self { selection: None, ghost: None, stroke: Stroke::Nothing, events }
    }

    /// The selection, for a command that needs one. If there is none, the user is told.
    fn require_selection(&self) -> Option<Rect> {
        if self.selection.is_none() {
            self.events.notice("Select some cells first");
        }
        self.selection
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
        if let Some(rect) = ghost.place(pointer, mode, universe, &self.events, progress)? {
            self.selection = Some(rect);
            self.ghost = None;
        }
        Ok(())
    }

    /// Fills the selection, as a step of undo named `label`.
    pub fn fill(
        &self,
        universe: &mut UndoableUniverse,
        label: &'static str,
        fill: Fill,
        progress: &Progress,
    ) -> Result<()> {
        let Some(rect) = self.require_selection() else { return Ok(()) };
        Ok(universe.edit(label, &[rect], &[Edit::Fill(rect, fill)], progress)?)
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

    pub fn step(&mut self, universe: &mut UndoableUniverse, progress: &Progress) -> Result<()> {
        if let Some(ghost) = &mut self.ghost {
            *ghost = ghost.stepped(universe, progress)?;
        } else if let Some(rect) = self.require_selection() {
            self.selection = Some(selection::advance(universe, rect, progress)?);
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
        let size = orientation.size(from.size());
        // Halving each size on its own brings four quarter turns back to where they began.
        let onto = Rect::new(from.min() + from.size() / 2 - size / 2 + by, size);
        if universe.rule().topology().extent().encloses(onto) {
            selection::move_cells(universe, from, orientation, onto, progress)?;
            self.selection = Some(onto);
        } else {
            self.events.notice("The selection would not fit in the grid");
        }
        Ok(())
    }
}
