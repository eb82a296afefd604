//! The ghost: a pattern that follows the pointer until it is pasted.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::alone::TimeShift;
use super::floating;
use crate::cells::Region;
use crate::editor::event::Events;
use crate::editor::history::UndoableUniverse;
use crate::editor::selection::Selection;
use crate::engine::{Edit, EngineError, Fill, StampMode};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Draft, Label};
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// What a ghost does to the cells that it is placed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    /// The ghost's cells are added.
    #[default]
    Or,
    /// The ghost's cells are added, but cancel out with any cells that they land on.
    Xor,
    /// The ghost's rectangle is emptied first.
    Copy,
}

impl PasteMode {
    pub const ALL: [Self; 3] = [Self::Or, Self::Xor, Self::Copy];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// A warning for cells that are made for the rule `source` and pasted under another, `target`.
pub(in crate::editor) fn rule_mismatch(source: &Rule, target: &Rule) -> Option<String> {
    let [source, unmarked, target] = [source, &target.unmarked(), target].map(Rule::without_grid);
    // Cells behave the same under the History and Super forms of their rule.
    (source != target && source != unmarked)
        .then(|| format!("That pattern is meant for {source}, not {target}"))
}

/// A pattern under the pointer, waiting to be placed.
#[derive(Clone)]
pub(crate) struct Ghost {
    /// The cells, whose bounding box starts at (0, 0).
    pub cells: Arc<Region>,
    /// The number of generations that the ghost has been stepped, less those it has been rewound.
    pub phase: i128,
    /// The labels that come with the cells, in the same coordinates.
    labels: Arc<[Label]>,
    size: Point,
    /// The displacement of the ghost's centre from the pointer, in cells.
    shift: Point,
    /// The displacement that the cells are stepped at. On a triangular grid, it decides which of
    /// them point up.
    origin: Point,
    /// The rule that the states of `cells` belong to.
    rule: Rule,
}

/// Every change to a ghost's cells makes new ones, so comparing their addresses is enough.
impl PartialEq for Ghost {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cells, &other.cells) && self.shift == other.shift
    }
}

impl Ghost {
    fn new(cells: Region, rule: Rule) -> Self {
        let size = cells.bounds().map_or(Point::ONE, Rect::size);
        Self {
            cells: cells.into(),
            phase: 0,
            labels: Arc::default(),
            size,
            shift: Point::ZERO,
            origin: Point::ZERO,
            rule,
        }
    }

    /// The ghost's rectangle when the pointer is on the cell `pointer`.
    pub fn rect_at(&self, pointer: Point) -> Rect {
        Rect::centred(self.size).translated(pointer + self.shift)
    }

    /// The cell that the pointer must be on for the ghost to have this top-left `corner`.
    pub fn pointer_for(&self, corner: Point) -> Point {
        corner - self.rect_at(Point::ZERO).min()
    }

    pub(super) fn nudge(&mut self, by: Point) {
        self.shift += by;
    }

    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        let turned = Self::new(self.cells.turned(orientation), self.rule.clone());
        let turn = |label: &Label| Label {
            cell: orientation.apply(label.cell, self.size),
            ..label.clone()
        };
        Self {
            phase: self.phase,
            labels: self.labels.iter().map(turn).collect(),
            shift: self.shift,
            ..turned
        }
    }

    /// The warning to show, if any, when the ghost is carried to a tab with this rule.
    pub(in crate::editor) fn warning_under(&self, rule: &Rule) -> Option<String> {
        rule_mismatch(&self.rule, rule)
    }

    /// The ghost's cells in the states of `rule`, which may have fewer than the ghost's own rule.
    pub(super) fn cells_under(&self, rule: &Rule) -> Region {
        let mut cells = Region::clone(&self.cells);
        if u16::from(cells.highest_state()) >= rule.states() {
            cells.map_states(|state| rule.convert_state(&self.rule, state));
        }
        cells
    }

    /// The ghost at another generation, moved by as much as its cells have moved.
    pub(super) fn shifted_in_time(
        &self,
        universe: &UndoableUniverse,
        time_shift: TimeShift,
        progress: &Progress,
    ) -> Result<Self> {
        let rule = universe.rule();
        let mut cells = self.cells_under(rule);
        cells.translate(self.origin);
        cells = time_shift.apply(universe, cells, progress)?;
        let bounds = cells.bounds().context("The next generation of the paste has no cells")?;
        cells.translate(-bounds.min());
        let corner = self.rect_at(Point::ZERO).min() + bounds.min() - self.origin;
        let shift = corner + bounds.size() / 2;
        let stepped = Self::new(cells, rule.clone());
        ensure!(Rect::PLANE.contains(shift), "The paste would be too far from the pointer");
        let origin = Point::X * i64::from(!rule.lattice().is_invariant_under(bounds.min()));
        let labels =
            self.labels.iter().map(|label| label.translated(self.origin - bounds.min())).collect();
        Ok(Self { phase: self.phase + time_shift.generations(), labels, shift, origin, ..stepped })
    }

    /// Makes a ghost of `draft`. If the universe is empty, it switches to the draft's rule.
    pub(in crate::editor) fn pick_up(
        draft: Draft,
        universe: &mut UndoableUniverse,
        events: &Events,
        progress: &Progress,
    ) -> Result<Self> {
        let source = draft.rule();
        let topology = universe.rule().topology();
        if let Some(warning) = rule_mismatch(&source, universe.rule())
            && draft.names_a_rule()
        {
            match source.with_topology(topology) {
                Ok(rule) if universe.extent()?.population == 0 => {
                    universe.set_rule(&rule, progress)?
                }
                _ => events.notice(warning),
            }
        }
        if ![Topology::UNBOUNDED, topology].contains(&source.topology()) {
            events.notice(format!(
                "That pattern is meant for {source}; open the clipboard to get its grid too"
            ));
        }
        let rule = universe.rule();
        let labels = draft.labels_on_cells().into();
        let (cells, warnings) = draft.into_cells_at_origin(rule)?;
        warnings.into_iter().for_each(|warning| events.notice(warning));
        let is_empty = cells.population() == 0;
        ensure!(
            !is_empty || source.states() <= rule.states(),
            "That pattern has no cell in a state that {} has",
            rule.without_grid()
        );
        ensure!(!is_empty, "That pattern has no cells");
        Ok(Self { labels, ..Self::new(cells, rule.clone()) })
    }

    /// The labels as they lie on the grid when the pointer is on the cell `pointer`.
    pub(super) fn labels_at(&self, pointer: Point, topology: Topology) -> Vec<Label> {
        let corner = self.rect_at(pointer).min();
        let place = |label: &Label| {
            Some(Label {
                cell: topology.resolve(
                    label.cell.saturating_add(corner).clamp(Rect::PLANE.min(), Rect::PLANE.end()),
                )?,
                ..label.clone()
            })
        };
        self.labels.iter().filter(|label| !label.text.trim().is_empty()).filter_map(place).collect()
    }

    /// The area that the ghost covers. It wraps around a torus if it is no larger than the torus
    /// and `pointer` is on the grid. Otherwise it ends at the grid's edges.
    fn area(&self, pointer: Point, topology: Topology) -> Option<Selection> {
        let whole = self.rect_at(pointer);
        let wraps = |torus: Rect| torus.contains(pointer) && self.size.cmple(torus.size()).all();
        match topology.plain_torus().is_some_and(wraps) {
            true => Some(whole.into()),
            false => whole.intersection(topology.extent()).map(Selection::from),
        }
    }

    /// Pastes the ghost at `pointer`. Returns the area that it covers, if any.
    pub(super) fn place(
        &self,
        pointer: Point,
        mode: PasteMode,
        universe: &mut UndoableUniverse,
        events: &Events,
        progress: &Progress,
    ) -> Result<Option<Selection>, EngineError> {
        let topology = universe.rule().topology();
        let Some(area) = self.area(pointer, topology) else {
            events.notice("The paste lies wholly outside the grid");
            return Ok(None);
        };
        let mut own = self.cells_under(universe.rule());
        own.translate(self.rect_at(pointer).min());
        if area.bounds().size() != self.size {
            own.crop(area.bounds());
            events.notice("What lay beyond the grid's edge was left out");
        }
        let rects = area.rects_on(topology);
        let pieces = floating::onto_grid(&own, &area, topology);
        let mut edits = Vec::new();
        if mode == PasteMode::Copy {
            edits.extend(rects.iter().map(|&rect| Edit::Fill(rect, Fill::Clear)));
        }
        let stamp_mode = if mode == PasteMode::Xor { StampMode::Toggle } else { StampMode::Draw };
        edits.extend(pieces.iter().map(|cells| Edit::Stamp(cells, stamp_mode)));
        let covered = floating::cells_to_cover(universe, &rects, progress)?;
        universe.edit("paste", &rects, &edits, progress)?;
        let rule = universe.rule();
        if u16::from(self.cells.highest_state()) >= rule.states() {
            let rule = rule.without_grid();
            events.notice(format!("Some of the paste's states were lost, since {rule} lacks them"));
        }
        let pasted = floating::record_landing(universe, &area, own, covered);
        universe.note_selection(pasted.clone(), pasted.clone());
        Ok(Some(pasted))
    }
}
