//! What the user has in hand: a stroke, a ghost or a selection.

use std::sync::Arc;

use anyhow::Result;

use super::drawing::Stroke;
use super::{Ghost, PasteMode, Pen, selection};
use crate::editor::event::Events;
use crate::editor::history::World;
use crate::engine::{Edit, EngineError, Fill, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Pattern;
use crate::progress::Progress;

/// Moving, turning and stepping are for the ghost if there is one, and otherwise for the selection.
pub(in crate::editor) struct Tools {
    pub selection: Option<Rect>,
    pub ghost: Option<Ghost>,
    pub(super) stroke: Stroke,
    events: Events,
}

impl Tools {
    pub(super) fn new(events: Events) -> Self {
        Self { selection: None, ghost: None, stroke: Stroke::Nothing, events }
    }

    /// The selection, for a command that needs one.
    fn selected(&self) -> Option<Rect> {
        if self.selection.is_none() {
            self.events.notice("Select some cells first");
        }
        self.selection
    }

    /// The selection, or with none everything, as a pattern of its own.
    pub(super) fn excerpt(
        &self,
        world: &World,
        progress: &Progress,
    ) -> Result<Pattern, EngineError> {
        let Some(rect) = self.selection else { return world.pattern(progress) };
        let Snapshot { rule, generation, cells, .. } =
            selection::excerpt(&world.universe, rect, progress)?;
        Ok(Pattern { cells: Arc::unwrap_or_clone(cells), rule, generation, ..Pattern::default() })
    }

    /// Drops the ghost, or else the selection.
    pub(super) fn cancel(&mut self) {
        if self.ghost.take().is_none() {
            self.selection = None;
        }
    }

    pub(super) fn start_stroke(
        &mut self,
        world: &mut World,
        from: Point,
        to: Point,
        pen: Pen,
        progress: &Progress,
    ) -> Result<()> {
        self.stroke = Stroke::Nothing;
        self.stroke.extend(world, from, to, pen, progress)
    }

    /// Stamps any ghost with the pointer on this cell, and selects it.
    pub(super) fn place(
        &mut self,
        world: &mut World,
        pointer: Point,
        mode: PasteMode,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let Some(ghost) = &self.ghost else { return Ok(()) };
        self.stroke = Stroke::Placed;
        if let Some(rect) = ghost.place(pointer, mode, world, &self.events, progress)? {
            self.selection = Some(rect);
            self.ghost = None;
        }
        Ok(())
    }

    pub(super) fn fill(
        &self,
        world: &mut World,
        label: &'static str,
        fill: Fill,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let Some(rect) = self.selected() else { return Ok(()) };
        world.edit(label, &[rect], &[Edit::Fill(rect, fill)], progress)
    }

    pub(super) fn shift(
        &mut self,
        world: &mut World,
        by: Point,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        match &mut self.ghost {
            Some(ghost) => ghost.nudge(by),
            None => self.transplant(world, Orientation::IDENTITY, by, progress)?,
        }
        Ok(())
    }

    pub(super) fn step(&mut self, world: &mut World, progress: &Progress) -> Result<()> {
        if let Some(ghost) = &mut self.ghost {
            *ghost = ghost.stepped(world, progress)?;
        } else if let Some(rect) = self.selected() {
            self.selection = Some(selection::advance(world, rect, progress)?);
        }
        Ok(())
    }

    pub(super) fn turn(
        &mut self,
        world: &mut World,
        orientation: Orientation,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let rule = world.universe.rule();
        if !rule.is_symmetric(orientation) {
            self.events.notice(match rule.table() {
                Some(_) => "Under this rule the turned cells may behave differently",
                None => {
                    "This rule lacks that symmetry, so the turned cells will behave differently"
                }
            });
        }
        match &mut self.ghost {
            Some(ghost) => *ghost = ghost.turned(orientation),
            None => self.transplant(world, orientation, Point::ZERO, progress)?,
        }
        Ok(())
    }

    /// Turns the selection about its middle, and moves it.
    fn transplant(
        &mut self,
        world: &mut World,
        orientation: Orientation,
        by: Point,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let Some(from) = self.selected() else { return Ok(()) };
        let size = orientation.size(from.size());
        // Halving each size on its own brings four quarter turns back to where they began.
        let onto = Rect::new(from.min() + from.size() / 2 - size / 2 + by, size);
        if world.universe.rule().topology().extent().encloses(onto) {
            selection::transplant(world, from, orientation, onto, progress)?;
            self.selection = Some(onto);
        } else {
            self.events.notice("The selection would not fit in the grid");
        }
        Ok(())
    }
}
