//! Why each cell is about to do what it does.

use crate::engine::{Failure, Observer, Version};
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::{Background, Family, Rule};

/// The most neighbours that are looked at for one picture.
const MOST_WORK: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fate {
    pub state: u8,
    pub next: u8,
    /// As the rule counts them.
    pub neighbours: i64,
}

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
    ) -> Result<Option<Self>, Failure> {
        let (rule, generation, version) =
            (observer.rule.clone(), observer.generation, observer.version);
        let (topology, range) = (rule.topology(), i64::from(rule.range()));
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
    pub fn fate(&self, cell: Point) -> Option<Fate> {
        let reach = Rect::spanning(cell, cell).expanded(Point::splat(self.rule.range().into()));
        let state = |cell| self.board.get(cell);
        self.board.area.encloses(reach).then(|| Fate {
            state: state(cell),
            next: reference::next_state(&self.rule, self.generation, cell, state),
            neighbours: reference::neighbours(&self.rule, self.generation, cell, state),
        })
    }

    /// Such as "1 neighbour: dies of underpopulation".
    pub fn explain(&self, fate: Fate) -> String {
        let Fate { state, next, neighbours } = fate;
        let outcome = match (state, next) {
            (0, 0) => "stays dead",
            (0, _) => "is born",
            (1, 1) => "survives",
            (1, _) => self.cause_of_death(neighbours),
            (_, 0) => {
                return format!("Dying, in state {state}: dead next, whatever its neighbours");
            }
            _ => {
                return format!(
                    "Dying, in state {state}: goes to state {next}, whatever its neighbours"
                );
            }
        };
        let plural = if neighbours == 1 { "" } else { "s" };
        let how = match self.rule.family() {
            Family::Local(local) if local.counts().is_none() => " in this arrangement",
            Family::Ranged(ranged) if ranged.stencil.has_weights() => " by weight",
            Family::Ranged(ranged) if ranged.counts_centre && state == 1 => ", itself among them",
            _ => "",
        };
        let has_background = self.rule.background() != Background::Dead;
        let note = if has_background { " (shown against this B0 rule's background)" } else { "" };
        format!("{neighbours} neighbour{plural}{how}: {outcome}{note}")
    }

    fn cause_of_death(&self, neighbours: i64) -> &'static str {
        let survivable: Vec<u32> = match self.rule.family() {
            Family::Local(local) => {
                let surviving = (0..512).filter(|&cells| {
                    cells & crate::rule::CENTRE != 0
                        && local.lives_as_stored(cells, self.generation)
                });
                surviving.map(|cells| local.neighbourhood().count(cells)).collect()
            }
            Family::Ranged(_) if self.rule.background() != Background::Dead => return "dies",
            Family::Ranged(ranged) => {
                ranged.survival.iter().flat_map(|counts| [*counts.start(), *counts.end()]).collect()
            }
        };
        match survivable.iter().min().zip(survivable.iter().max()) {
            None => "dies, as every live cell does under this rule",
            Some((&fewest, _)) if neighbours < fewest.into() => "dies of underpopulation",
            Some((_, &most)) if neighbours > most.into() => "dies of overpopulation",
            Some(_) => "dies, as the rule has no survival for that",
        }
    }
}
