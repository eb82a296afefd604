//! A few cells as a list, which is quick to step, compare and part.

use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::{LargerThanLife, Marks, Rule, WALL};

/// Cells that are not dead, with their states, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<(Point, u8)>);

impl FromIterator<(Point, u8)> for Shape {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        Vec::from_iter(cells).into()
    }
}

impl From<Vec<(Point, u8)>> for Shape {
    fn from(mut cells: Vec<(Point, u8)>) -> Self {
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        Self(cells)
    }
}

impl std::ops::Deref for Shape {
    type Target = [(Point, u8)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Shape {
    pub fn to_cells(&self) -> Cells {
        self.iter().copied().collect()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (min, max) = self
            .iter()
            .map(|&(cell, _)| (cell, cell))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Rect::spanning(min, max))
    }

    pub fn get(&self, cell: Point) -> u8 {
        let place = self.binary_search_by_key(&(cell.y, cell.x), |(cell, _)| (cell.y, cell.x));
        place.map_or(0, |place| self[place].1)
    }

    pub fn translated(&self, by: Point) -> Self {
        Self(self.iter().map(|&(cell, state)| (cell + by, state)).collect())
    }

    /// How far `later` is from this, if it is the same shape.
    pub fn way_to(&self, later: &Self) -> Option<Point> {
        let way = later.first()?.0 - self.first()?.0;
        let moved = self.iter().map(|&(cell, state)| (cell + way, state));
        (self.len() == later.len() && moved.eq(later.iter().copied())).then_some(way)
    }

    /// A key that orders shapes wherever they lie, the smallest first.
    pub(super) fn rank(&self) -> (usize, Vec<(i64, i64, u8)>) {
        let from_first =
            |&(cell, state): &(Point, u8)| (cell.y - self[0].0.y, cell.x - self[0].0.x, state);
        (self.len(), self.iter().map(from_first).collect())
    }

    /// Under a History or Super rule, the live cells as state 1, and those marks that can affect them.
    pub(super) fn without_idle_marks(&self) -> Self {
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

    /// Whether it has nothing but the walls of a History or Super `rule`.
    pub(super) fn is_only_walls(&self, rule: &Rule) -> bool {
        rule.marks().is_some() && self.iter().all(|cell| cell.1 == WALL)
    }

    /// The next generation on the unbounded plane, without idle marks. It takes memory for the whole bounding box.
    pub(super) fn step(&self, rule: &Rule, generation: u64) -> Self {
        let Some(bounds) = self.bounds() else { return Self::default() };
        let range = Point::splat(rule.range().into());
        let reached = bounds.expanded(range);
        let area = bounds.expanded(range + 1);
        let index = |cell: Point| ((cell.y - area.y) * area.width + cell.x - area.x) as usize;
        let mut states = vec![0; area.area() as usize];
        self.iter().for_each(|&(cell, state)| states[index(cell)] = state);
        let counts = rule.ltl().map(|ltl| self.counts(rule, ltl, generation, area, index));
        let next = |cell| match &counts {
            Some(counts) => {
                reference::next_by_count(rule, generation, states[index(cell)], counts[index(cell)])
            }
            None => reference::next_state(rule, generation, cell, |at| states[index(at)]),
        };
        let stepped = Self(
            reached.cells().map(|cell| (cell, next(cell))).filter(|cell| cell.1 != 0).collect(),
        );
        if rule.marks().is_some() { stepped.without_idle_marks() } else { stepped }
    }

    /// The neighbours of each cell of an `area`. They are spread out from the few cells, since
    /// gathering them would take the square of the range for each cell in that range.
    fn counts(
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

    /// Its parts that are more than `reach` apart.
    pub(super) fn islands(&self, reach: i64) -> Vec<Self> {
        self.parts_on(std::slice::from_ref(self), reach)
    }

    /// The same, where the cells of all these `phases` count as ground between the parts.
    pub(super) fn parts_on(&self, phases: &[Self], reach: i64) -> Vec<Self> {
        let mut ground: Vec<(i64, i64)> = phases
            .iter()
            .flat_map(|phase| phase.iter().map(|(cell, _)| (cell.y, cell.x)))
            .collect();
        ground.sort();
        ground.dedup();
        // Each cell points to an earlier one of its part, or else to itself.
        let mut leaders: Vec<usize> = (0..ground.len()).collect();
        let leader_of = |leaders: &mut [usize], mut cell: usize| {
            while leaders[cell] != cell {
                leaders[cell] = leaders[leaders[cell]];
                cell = leaders[cell];
            }
            cell
        };
        for (own, &(y, x)) in ground.iter().enumerate() {
            let mut end = own;
            while end > 0 && ground[end - 1].0 >= y - reach {
                let row = ground[end - 1].0;
                let first = ground[..end].partition_point(|&other| other < (row, x - reach));
                for other in (first..end).take_while(|&other| ground[other].1 <= x + reach) {
                    let [a, b] = [own, other].map(|cell| leader_of(&mut leaders, cell));
                    leaders[a.max(b)] = a.min(b);
                }
                end = ground[..first].partition_point(|other| other.0 < row);
            }
        }
        let mut parts = Vec::<Self>::new();
        let mut places = vec![usize::MAX; ground.len()];
        for &(cell, state) in self.iter() {
            let place = &mut places[leader_of(
                &mut leaders,
                ground.partition_point(|&other| other < (cell.y, cell.x)),
            )];
            if *place == usize::MAX {
                *place = parts.len();
                parts.push(Self::default());
            }
            parts[*place].0.push((cell, state));
        }
        parts
    }
}
