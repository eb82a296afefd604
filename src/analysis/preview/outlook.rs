//! The answer of a preview, made from the objects of the two futures.

use rustc_hash::FxHashSet;

use super::horizon::Horizon;
use super::words::Comparison;
use crate::analysis::cell_list::CellList;
use crate::analysis::objects::{Object, Track};
use crate::geometry::{Point, Rect};

/// A spaceship that only the changed pattern has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Escape {
    pub bounds: Rect,
    /// How far it moves in a period.
    pub displacement: Point,
}

/// How the future with a change differs from the future without it.
#[derive(Clone, Debug)]
pub(crate) struct Preview {
    pub horizon: Horizon,
    /// The cells that are at some time occupied only because of the change.
    pub envelope: CellList,
    /// The objects and the active cells that are there in the end only because of the change.
    pub gained: CellList,
    /// Those that would have been there without the change.
    pub lost: CellList,
    pub escapes: Vec<Escape>,
    /// The outcome in words, as in "settles at 34: 1 block; the eater survives".
    pub summary: String,
}

/// What one future has at the horizon.
#[derive(Default)]
pub(super) struct Outlook {
    pub objects: Vec<Object>,
    /// The cells that belong to no object, and that the other future lacks.
    pub active: CellList,
}

fn tracks(objects: &[Object]) -> FxHashSet<Track> {
    objects.iter().map(|object| object.track).collect()
}

impl Preview {
    /// Compares the futures `without` and `with` the change at `generation`. `piece` is the objects
    /// that the change adds, and `reach` is the distance within which cells can share a neighbour.
    pub(super) fn new(
        horizon: Horizon,
        generation: u64,
        envelope: FxHashSet<Point>,
        [without, with]: [Outlook; 2],
        piece: &[Object],
        reach: i64,
    ) -> Self {
        let [before, after, own] = [&without.objects[..], &with.objects, piece].map(tracks);
        let (kept, gained): (Vec<_>, Vec<_>) =
            with.objects.iter().partition(|it| before.contains(&it.track));
        let lost = Vec::from_iter(without.objects.iter().filter(|it| !after.contains(&it.track)));
        let (unharmed, made): (Vec<&Object>, Vec<_>) =
            gained.iter().partition(|it| own.contains(&it.track));
        let is_touched = |object: &&Object| {
            let mut around = object.sweep.expanded(Point::splat(reach)).cells();
            object.displacement == Point::ZERO && around.any(|cell| envelope.contains(&cell))
        };
        let comparison = Comparison {
            horizon,
            is_empty: with.objects.is_empty() && with.active.is_empty(),
            is_piece_whole: !piece.is_empty() && unharmed.len() == piece.len(),
            survivors: kept.into_iter().filter(is_touched).chain(unharmed).collect(),
            made,
            lost,
            active_cells: (with.active.len() + without.active.len()) as u64,
        };
        let cells = |objects: &[&Object], active: CellList| {
            let phases = objects.iter().map(|object| object.cells_from(generation));
            CellList::envelope(&Vec::from_iter(phases.chain([active])))
        };
        let escape = |ship: &&Object| {
            let bounds = ship.cells_from(generation).bounds()?;
            (ship.displacement != Point::ZERO)
                .then_some(Escape { bounds, displacement: ship.displacement })
        };
        Self {
            horizon,
            summary: comparison.in_words(),
            escapes: gained.iter().filter_map(escape).collect(),
            gained: cells(&gained, with.active.clone()),
            lost: cells(&comparison.lost, without.active.clone()),
            envelope: envelope.into_iter().map(|cell| (cell, 1)).collect(),
        }
    }
}
