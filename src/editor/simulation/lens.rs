//! The lens, which tells the window what each visible cell is about to do, and why.

use super::cell_change::{CellChange, Explainer};
use crate::engine::{EngineError, Observer, Version};
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::Rule;

/// The most neighbours that are looked at for one picture.
const MAX_NEIGHBOURS: u64 = 20_000_000;

/// A copy of a rectangle of cells, and of the cells around it that can affect them.
pub(crate) struct Lens {
    rule: Rule,
    generation: u64,
    version: Version,
    area: Rect,
    board: reference::Board,
}

impl Lens {
    /// Whether the next states of all the cells in `area` are quick to work out.
    pub fn can_cover(rule: &Rule, area: Rect) -> bool {
        area.area().saturating_mul(u64::from(2 * rule.range() + 1).pow(2)) <= MAX_NEIGHBOURS
    }

    /// Copies the `wanted` cells. Returns `None` if the observer's cells can no longer be read.
    pub(in crate::editor) fn new(
        observer: &Observer,
        wanted: Rect,
    ) -> Result<Option<Self>, EngineError> {
        let rule = observer.rule.clone();
        let topology = rule.topology();
        let range = i64::from(rule.range());
        let area = wanted.intersection(topology.extent()).unwrap_or(Rect::centred(Point::ONE));
        let around = area.expanded(Point::splat(range));
        // Cells that are seen across the grid's edges lie in a few far-apart rectangles, and each
        // of those is read on its own.
        let mut parts: Vec<Rect> = Vec::new();
        for cell in around.cells().filter_map(|cell| topology.resolve(cell)) {
            match parts.iter_mut().find(|part| part.expanded(Point::ONE).contains(cell)) {
                Some(part) => *part = part.union(Rect::of_cell(cell)),
                None => parts.push(Rect::of_cell(cell)),
            }
        }
        let copies = parts.into_iter().map(|part| observer.read(part));
        let Some(copies) = copies.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(None) };
        let state = |cell| copies.iter().map(|copy| copy.get(cell)).max().unwrap_or(0);
        let board = reference::Board::new(&rule, around, state);
        let Observer { generation, version, .. } = *observer;
        Ok(Some(Self { rule, generation, version, area: wanted, board }))
    }

    /// Whether the lens is a copy of the observer's present cells, and covers `area`.
    pub(super) fn is_valid_for(&self, observer: &Observer, area: Rect) -> bool {
        (self.version, self.generation, &self.rule)
            == (observer.version, observer.generation, &observer.rule)
            && self.area.encloses(area)
    }

    /// What a cell is about to do, or `None` if it is outside the lens's area.
    pub fn cell_change(&self, cell: Point) -> Option<CellChange> {
        let reach = Rect::of_cell(cell).expanded(Point::splat(self.rule.range().into()));
        let state = |cell| self.board.get(cell);
        self.board.area.encloses(reach).then(|| CellChange {
            state: state(cell),
            next: reference::next_state(&self.rule, self.generation, cell, state),
            neighbours: reference::neighbour_count(&self.rule, self.generation, cell, state),
        })
    }

    /// The reason for a cell's next state, such as "1 neighbour: dies of underpopulation".
    pub fn explain(&self, cell: Point) -> Option<String> {
        let change = self.cell_change(cell)?;
        let explainer = Explainer { rule: &self.rule, generation: self.generation, change };
        Some(explainer.explain(|offset| self.board.get(cell + offset)))
    }
}
