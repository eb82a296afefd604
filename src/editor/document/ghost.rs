//! The ghost that pasting makes.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::selection;
use crate::cells::Region;
use crate::editor::event::Events;
use crate::editor::history::UndoableUniverse;
use crate::engine::{Edit, EngineError, Fill, StampMode};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Draft;
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// What a ghost does to the cells that it is placed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    /// Its cells are added.
    #[default]
    Or,
    /// Its cells are added, but die with any that they land on.
    Xor,
    /// Its rectangle is emptied first.
    Copy,
}

impl PasteMode {
    pub const ALL: [Self; 3] = [Self::Or, Self::Xor, Self::Copy];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// What to say of cells that come from under one rule to another, unless they are at home there.
fn mismatch(theirs: &Rule, ours: &Rule) -> Option<String> {
    let [theirs, plain, ours] = [theirs, &ours.unmarked(), ours].map(Rule::without_grid);
    // Plain cells are at home under their rule with any marks.
    (theirs != ours && theirs != plain)
        .then(|| format!("That pattern is meant for {theirs}, not {ours}"))
}

/// A pattern under the pointer, waiting to be placed.
#[derive(Clone)]
pub(crate) struct Ghost {
    /// Their bounds start at (0, 0).
    pub cells: Arc<Region>,
    /// The generations that it has been stepped.
    pub phase: u64,
    size: Point,
    /// How far its middle lies from the pointer.
    shift: Point,
    /// Where stepping has taken its corner. Among triangles, that decides which of them point up.
    origin: Point,
    /// The one that their states belong to.
    rule: Rule,
}

impl Ghost {
    fn new(cells: Region, rule: &Rule) -> Self {
        let size = cells.bounds().map_or(Point::ONE, Rect::size);
        Self {
            cells: cells.into(),
            phase: 0,
            size,
            shift: Point::ZERO,
            origin: Point::ZERO,
            rule: rule.clone(),
        }
    }

    /// Where it lies with the pointer on a cell.
    pub fn around(&self, pointer: Point) -> Rect {
        Rect::centred(self.size).translated(pointer + self.shift)
    }

    pub(super) fn nudge(&mut self, by: Point) {
        self.shift += by;
    }

    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        Self {
            phase: self.phase,
            shift: self.shift,
            ..Self::new(self.cells.turned(orientation), &self.rule)
        }
    }

    /// What to say when it comes to a tab with that rule.
    pub(in crate::editor) fn warning_under(&self, rule: &Rule) -> Option<String> {
        mismatch(&self.rule, rule)
    }

    /// Its cells in the states of a rule, which may have lost some since the ghost was made.
    fn cells_under(&self, rule: &Rule) -> Region {
        let mut cells = Region::clone(&self.cells);
        if u16::from(cells.highest_state()) >= rule.states() {
            cells.map_states(|state| rule.convert_state(&self.rule, state));
        }
        cells
    }

    /// It one generation on, where that takes it.
    pub(super) fn stepped(&self, universe: &UndoableUniverse, progress: &Progress) -> Result<Self> {
        let rule = universe.rule();
        let mut cells = self.cells_under(rule);
        cells.translate(self.origin);
        cells = selection::stepped_alone(universe, cells.into(), progress)?;
        let bounds = cells.bounds().context("The next generation of the paste has no cells")?;
        cells.translate(-bounds.min());
        let corner = self.around(Point::ZERO).min() + bounds.min() - self.origin;
        Ok(Self {
            phase: self.phase + 1,
            shift: corner + bounds.size() / 2,
            origin: bounds.min(),
            ..Self::new(cells, rule)
        })
    }

    /// An empty grid takes on the pattern's rule; any other keeps its own.
    pub(in crate::editor) fn pick_up(
        draft: Draft,
        universe: &mut UndoableUniverse,
        events: &Events,
        progress: &Progress,
    ) -> Result<Self> {
        let theirs = draft.rule();
        let ours = universe.rule().clone();
        if let Some(mismatch) = mismatch(&theirs, &ours).filter(|_| draft.names_a_rule()) {
            match theirs.with_topology(ours.topology()) {
                Ok(rule) if universe.extent()?.population == 0 => {
                    universe.set_rule(&rule, progress)?
                }
                _ => events.notice(mismatch),
            }
        }
        if ![Topology::UNBOUNDED, ours.topology()].contains(&theirs.topology()) {
            events.notice(format!(
                "That pattern is meant for {theirs}; open the clipboard to get its grid too"
            ));
        }
        let (cells, warnings) = draft.into_cells_at_origin(universe.rule())?;
        warnings.into_iter().for_each(|warning| events.notice(warning));
        let rule = universe.rule();
        let is_empty = cells.population() == 0;
        ensure!(
            !is_empty || theirs.states() <= rule.states(),
            "That pattern has no cell in a state that {} has",
            rule.without_grid()
        );
        ensure!(!is_empty, "That pattern has no cells");
        Ok(Self::new(cells, universe.rule()))
    }

    /// The parts of the grid that it takes, the largest first, each with its cells. On a torus it goes on
    /// across the edges, if it is no larger and the `pointer` is on the grid.
    fn pieces(&self, pointer: Point, rule: &Rule) -> Vec<(Rect, Region)> {
        let whole = self.around(pointer);
        let grid = rule.topology().extent();
        let torus = rule
            .topology()
            .plain_torus()
            .filter(|torus| torus.contains(pointer) && self.size.cmple(torus.size()).all());
        let corners = torus.map_or(vec![whole.min()], |torus| {
            let copies = Rect::new(Point::ZERO, Point::splat(2)).cells();
            copies.map(|copy| torus.wrap(whole.min()) - copy * torus.size()).collect()
        });
        let piece = |corner: Point| {
            let rect = Rect::new(corner, self.size).intersection(grid)?;
            let mut cells = self.cells_under(rule);
            cells.translate(corner);
            if rect.size() != self.size {
                cells.crop(rect);
            }
            Some((rect, cells))
        };
        let mut pieces: Vec<_> = corners.into_iter().filter_map(piece).collect();
        pieces.sort_by_key(|(rect, _)| std::cmp::Reverse(rect.area()));
        pieces
    }

    /// Stamps it where it lies with the pointer on a cell. Returns the largest part of the grid that it takes, if any.
    pub(super) fn place(
        &self,
        pointer: Point,
        mode: PasteMode,
        universe: &mut UndoableUniverse,
        events: &Events,
        progress: &Progress,
    ) -> Result<Option<Rect>, EngineError> {
        let mut pieces = self.pieces(pointer, universe.rule());
        let rects: Vec<Rect> = pieces.iter().map(|&(rect, _)| rect).collect();
        match rects[..] {
            [] => events.notice("The paste lies wholly outside the grid"),
            [rect] if rect.size() != self.size => {
                events.notice("What lay beyond the grid's edge was left out")
            }
            _ => {}
        }
        let Some(&largest) = rects.first() else { return Ok(None) };
        let ink = if mode == PasteMode::Xor { StampMode::Toggle } else { StampMode::Draw };
        let clears = rects
            .iter()
            .filter(|_| mode == PasteMode::Copy)
            .map(|&rect| Edit::Fill(rect, Fill::Clear));
        let edits: Vec<Edit> =
            clears.chain(pieces.iter().map(|(_, cells)| Edit::Stamp(cells, ink))).collect();
        let covered = selection::cells_to_cover(universe, largest, progress)?;
        universe.edit("paste", &rects, &edits, progress)?;
        let rule = universe.rule();
        if u16::from(self.cells.highest_state()) >= rule.states() {
            events.notice(format!(
                "Some of the paste's states were lost, since {} lacks them",
                rule.without_grid()
            ));
        }
        selection::float(universe, largest, largest, covered, pieces.swap_remove(0).1);
        Ok(Some(largest))
    }
}
