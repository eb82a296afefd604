//! A few cells as a sorted list, which is quick to step, compare and split into groups.

use std::ops::Range;

use crate::cells::Cells;
use crate::engine::hashed;
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::{LargerThanLife, Marks, Rule, WALL};

/// Cells that are not dead, with their states, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, derive_more::Deref)]
#[deref(forward)]
pub(crate) struct CellList(Vec<(Point, u8)>);

impl FromIterator<(Point, u8)> for CellList {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        Vec::from_iter(cells).into()
    }
}

impl From<Vec<(Point, u8)>> for CellList {
    fn from(mut cells: Vec<(Point, u8)>) -> Self {
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        Self(cells)
    }
}

impl CellList {
    /// All the cells of `parts`, which must not overlap.
    pub(super) fn union<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().flat_map(|part| part.iter().copied()).collect()
    }

    /// Every cell that is occupied in any of `phases`, once.
    pub(super) fn envelope(phases: &[Self]) -> Self {
        let mut envelope = Self::union(phases);
        envelope.0.dedup_by_key(|&mut (cell, _)| cell);
        envelope
    }

    pub fn to_cells(&self) -> Cells {
        self.iter().copied().collect()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let corners = self.iter().map(|&(cell, _)| (cell, cell));
        let (min, max) = corners.reduce(|(min, max), (cell, _)| (min.min(cell), max.max(cell)))?;
        Some(Rect::spanning(min, max))
    }

    pub fn get(&self, cell: Point) -> u8 {
        let place = self.binary_search_by_key(&(cell.y, cell.x), |(cell, _)| (cell.y, cell.x));
        place.map_or(0, |place| self[place].1)
    }

    pub fn translated(&self, by: Point) -> Self {
        Self(self.iter().map(|&(cell, state)| (cell + by, state)).collect())
    }

    /// The displacement from these cells to `later`, if the two differ only in position.
    pub fn displacement_to(&self, later: &Self) -> Option<Point> {
        let displacement = later.first()?.0 - self.first()?.0;
        let moved = self.iter().map(|&(cell, state)| (cell + displacement, state));
        (self.len() == later.len() && moved.eq(later.iter().copied())).then_some(displacement)
    }

    /// A key that orders lists by population and then by shape, whatever their position.
    pub(super) fn sort_key(&self) -> (usize, Vec<(i64, i64, u8)>) {
        let origin = self.first().map_or(Point::ZERO, |&(cell, _)| cell);
        let relative = self.iter().map(|&(at, state)| (at.y - origin.y, at.x - origin.x, state));
        (self.len(), relative.collect())
    }

    /// For a History or Super rule: the live cells, as state 1, and the marks that can affect them.
    pub(super) fn without_inert_marks(&self) -> Self {
        let is_beside_a_wall = |cell: Point| {
            Rect::spanning(cell - 1, cell + 1).cells().any(|near| self.get(near) == WALL)
        };
        let plain = |&(cell, state): &(Point, u8)| match state {
            _ if state % 2 == 1 => Some((cell, 1)),
            WALL => Some((cell, WALL)),
            _ => (Marks::yields_to_walls(state) && is_beside_a_wall(cell)).then_some((cell, state)),
        };
        Self(self.iter().filter_map(plain).collect())
    }

    /// Whether the cells are nothing but walls of a History or Super `rule`.
    pub(super) fn is_only_walls(&self, rule: &Rule) -> bool {
        rule.marks().is_some() && self.iter().all(|&(_, state)| state == WALL)
    }

    /// The next generation on the unbounded plane, without inert marks. Stepping takes memory for
    /// the whole bounding box.
    pub(super) fn step(&self, rule: &Rule, generation: u64) -> Self {
        let Some(bounds) = self.bounds() else { return Self::default() };
        let range = Point::splat(rule.range().into());
        let reached = bounds.expanded(range);
        let area = bounds.expanded(range + 1);
        let index = |cell: Point| ((cell.y - area.y) * area.width + cell.x - area.x) as usize;
        let mut states = vec![0; area.area() as usize];
        self.iter().for_each(|&(cell, state)| states[index(cell)] = state);
        let counts = rule.ltl().map(|ltl| self.ltl_counts(rule, ltl, generation, area, index));
        let next = |cell| match &counts {
            Some(counts) => {
                reference::next_by_count(rule, generation, states[index(cell)], counts[index(cell)])
            }
            None => reference::next_state(rule, generation, cell, |at| states[index(at)]),
        };
        let stepped = reached.cells().map(|cell| (cell, next(cell)));
        let stepped = Self(stepped.filter(|&(_, state)| state != 0).collect());
        if rule.marks().is_some() { stepped.without_inert_marks() } else { stepped }
    }

    /// The neighbour count of each cell of `area`. Each listed cell adds to the counts around it,
    /// since gathering would take the square of the range for every cell within that range.
    fn ltl_counts(
        &self,
        rule: &Rule,
        ltl: &LargerThanLife,
        generation: u64,
        area: Rect,
        index: impl Fn(Point) -> usize,
    ) -> Vec<i64> {
        let stencil = &ltl.stencil;
        let lattice = rule.lattice();
        let background = u8::from(rule.background().is_alive(generation));
        let in_empty_space = [Point::ZERO, Point::X]
            .map(|cell| reference::neighbour_count(rule, generation, cell, |_| 0));
        let mut counts: Vec<i64> =
            area.cells().map(|cell| in_empty_space[((cell.x ^ cell.y) & 1) as usize]).collect();
        for &(cell, state) in self.iter() {
            let gain = stencil.state_weight(state ^ background) - stencil.state_weight(background);
            for offset in stencil.offsets() {
                counts[index(cell - offset)] +=
                    gain * stencil.weight(offset, lattice.points_up(cell - offset));
            }
            if !ltl.counts_centre {
                counts[index(cell)] -= i64::from(state ^ background == 1) - i64::from(background);
            }
        }
        counts
    }

    /// Splits the cells into groups that are more than `reach` apart.
    pub(super) fn islands(&self, reach: i64) -> Vec<Self> {
        self.islands_within(self, reach)
    }

    /// Splits the cells as [`Self::islands`] does, but groups are also joined through any cell of
    /// `envelope`. The envelope must include these cells.
    pub(super) fn islands_within(&self, envelope: &Self, reach: i64) -> Vec<Self> {
        let mut spans = Vec::<Span>::with_capacity(envelope.len());
        for &(cell, _) in envelope.iter() {
            match spans.last_mut() {
                Some(span) if span.y == cell.y && cell.x - span.last <= reach => span.last = cell.x,
                _ => spans.push(Span { y: cell.y, first: cell.x, last: cell.x }),
            }
        }
        let groups = join_spans(&spans, reach);
        let mut parts = Vec::<Self>::new();
        let mut part_of_group = vec![usize::MAX; spans.len()];
        let mut span = 0;
        for &(cell, state) in self.iter() {
            while (spans[span].y, spans[span].last) < (cell.y, cell.x) {
                span += 1;
            }
            let part = &mut part_of_group[groups[span]];
            if *part == usize::MAX {
                *part = parts.len();
                // Most objects of ash fit in this room.
                parts.push(Self(Vec::with_capacity(8)));
            }
            parts[*part].0.push((cell, state));
        }
        parts
    }
}

/// A hash of some cells in any order. With 128 bits, different cells never share one in practice.
pub(super) fn fingerprint(cells: impl Iterator<Item = (Point, u8)>) -> u128 {
    let hash = |(cell, state): (Point, u8)| {
        bytemuck::cast::<_, u128>(hashed([cell.x as u32, cell.y as u32, state.into(), 0]))
    };
    cells.map(hash).fold(0, u128::wrapping_add)
}

/// A part of a row, from its `first` cell to its `last`, whose cells are in one group.
struct Span {
    y: i64,
    first: i64,
    last: i64,
}

/// For each of `spans`, which are in reading order, the first span that it is joined to through
/// gaps of at most `reach`.
fn join_spans(spans: &[Span], reach: i64) -> Vec<usize> {
    // This is a union-find: each span points to an earlier span of its group, or to itself.
    let mut parents: Vec<usize> = (0..spans.len()).collect();
    let root_of = |parents: &mut [usize], mut span: usize| {
        while parents[span] != span {
            parents[span] = parents[parents[span]];
            span = parents[span];
        }
        span
    };
    let mut rows = Vec::<Range<usize>>::with_capacity(spans.len());
    for row in spans.chunk_by(|a, b| a.y == b.y) {
        let start = rows.last().map_or(0, |above| above.end);
        let is_near = |above: &&Range<usize>| row[0].y - spans[above.start].y <= reach;
        for above in rows.iter().rev().take_while(is_near) {
            let mut first_near = above.start;
            for (own, span) in (start..).zip(row) {
                while first_near < above.end && spans[first_near].last + reach < span.first {
                    first_near += 1;
                }
                let is_near = |&other: &usize| spans[other].first <= span.last + reach;
                for other in (first_near..above.end).take_while(is_near) {
                    let a = root_of(&mut parents, own);
                    let b = root_of(&mut parents, other);
                    parents[a.max(b)] = a.min(b);
                }
            }
        }
        rows.push(start..start + row.len());
    }
    (0..spans.len()).for_each(|span| parents[span] = parents[parents[span]]);
    parents
}
