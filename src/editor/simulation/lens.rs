//! Why each cell is about to do what it does.

use super::fate::{Case, CellChange};
use crate::engine::{EngineError, Observer, Version};
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::Rule;

/// The most neighbours that are looked at for one picture.
const MOST_WORK: u64 = 20_000_000;

/// A copy of some cells and of all that can affect them.
pub(crate) struct Lens {
    rule: Rule,
    generation: u64,
    version: Version,
    area: Rect,
    board: reference::Board,
}

impl Lens {
    /// Whether the fates of all of `area` are quick to work out.
    pub fn can_cover(rule: &Rule, area: Rect) -> bool {
        area.area().saturating_mul(u64::from(2 * rule.range() + 1).pow(2)) <= MOST_WORK
    }

    /// None if the observer's cells can no longer be read.
    pub(in crate::editor) fn new(
        observer: &Observer,
        wanted: Rect,
    ) -> Result<Option<Self>, EngineError> {
        let rule = observer.rule.clone();
        let generation = observer.generation;
        let version = observer.version;
        let topology = rule.topology();
        let range = i64::from(rule.range());
        let area = wanted.intersection(topology.extent()).unwrap_or(Rect::centred(Point::ONE));
        let around = area.expanded(Point::splat(range));
        // What is seen across the edges lies in a few far-apart pieces; each is read on its own.
        let mut pieces: Vec<Rect> = Vec::new();
        for cell in around.cells().filter_map(|cell| topology.resolve(cell)) {
            match pieces.iter_mut().find(|piece| piece.expanded(Point::ONE).contains(cell)) {
                Some(piece) => *piece = piece.union(Rect::spanning(cell, cell)),
                None => pieces.push(Rect::spanning(cell, cell)),
            }
        }
        let pieces = pieces.into_iter().map(|piece| observer.read(piece));
        let Some(pieces) = pieces.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(None) };
        let board = reference::Board::new(&rule, around, |cell| {
            pieces.iter().map(|piece| piece.get(cell)).max().unwrap_or(0)
        });
        Ok(Some(Self { rule, generation, version, area: wanted, board }))
    }

    /// Whether it is of these cells, and covers `area`.
    pub(super) fn serves(&self, observer: &Observer, area: Rect) -> bool {
        (self.version, self.generation, &self.rule)
            == (observer.version, observer.generation, &observer.rule)
            && self.area.encloses(area)
    }

    /// None for a cell that is not in the lens's area.
    pub fn fate(&self, cell: Point) -> Option<CellChange> {
        let reach = Rect::spanning(cell, cell).expanded(Point::splat(self.rule.range().into()));
        let state = |cell| self.board.get(cell);
        self.board.area.encloses(reach).then(|| CellChange {
            state: state(cell),
            next: reference::next_state(&self.rule, self.generation, cell, state),
            neighbours: reference::neighbour_count(&self.rule, self.generation, cell, state),
        })
    }

    /// Such as "1 neighbour: dies of underpopulation".
    pub fn explain(&self, cell: Point) -> Option<String> {
        let case = Case { rule: &self.rule, generation: self.generation, fate: self.fate(cell)? };
        Some(case.explain(|offset| self.board.get(cell + offset)))
    }
}
