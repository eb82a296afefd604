//! The obvious stepper, one cell at a time. It defines "correct" for every path of every engine.

use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::rule::{Family, Marked, Marks, NeighbourStates, Neighbourhood, Rule};

pub(crate) fn run(cells: &Cells, rule: &Rule, generation: u64, generations: u64) -> Cells {
    let mut cells = cells.clone();
    for elapsed in 0..generations {
        cells = step(&cells, rule, generation + elapsed);
    }
    cells
}

pub(crate) fn step(cells: &Cells, rule: &Rule, generation: u64) -> Cells {
    let area = area_to_step(cells, rule);
    let with_neighbours = area.expanded(Point::splat(rule.range().into()));
    let board = Board::new(rule, with_neighbours, |cell| cells.get(cell));
    let next = |cell| next_state(rule, generation, cell, |at| board.get(at));
    area.cells().map(|cell| (cell, next(cell))).collect()
}

/// The next state of one cell, given the `state` of any cell near it.
pub(crate) fn next_state(
    rule: &Rule,
    generation: u64,
    cell: Point,
    state: impl Fn(Point) -> u8,
) -> u8 {
    let lives = match rule.family() {
        Family::Local(local) => local.lives_as_stored(arrangement(cell, &state), generation),
        Family::Marked(Marked { base, .. }) => {
            let lives = base.lives_as_stored(arrangement(cell, |at| state(at) % 2), generation);
            let seen = neighbour_states(base.neighbourhood(), cell, &state);
            return Marks::next(state(cell), lives, seen);
        }
        Family::Table(table) => return table.lookup.next(|offset| state(cell + offset)),
        Family::LargerThanLife(_) => {
            let count = neighbour_count(rule, generation, cell, &state);
            return next_by_count(rule, generation, state(cell), count);
        }
    };
    aged(rule, state(cell), lives)
}

/// A cell's next state under Larger than Life, given its `state` and its [`neighbour_count`].
pub(crate) fn next_by_count(rule: &Rule, generation: u64, state: u8, count: i64) -> u8 {
    let ltl = rule.ltl().expect("the rule has a range");
    let background = rule.background();
    let is_alive = (state == 1) != background.is_alive(generation);
    let lives = if is_alive { ltl.survives(count) } else { ltl.is_born(count) };
    aged(rule, state, lives != background.is_alive(generation.wrapping_add(1)))
}

/// The next state under Generations: a live cell that does not survive ages until it is dead.
fn aged(rule: &Rule, state: u8, lives: bool) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        dying => ((u16::from(dying) + 1) % rule.states()) as u8,
    }
}

/// The number of live cells around `cell`, weighted as the rule weighs them.
pub(crate) fn neighbour_count(
    rule: &Rule,
    generation: u64,
    cell: Point,
    state: impl Fn(Point) -> u8,
) -> i64 {
    let ltl = match rule.family() {
        Family::Local(local) => {
            return local.neighbourhood().count(arrangement(cell, state)).into();
        }
        Family::Marked(marked) => {
            return marked.base.neighbourhood().count(arrangement(cell, |at| state(at) % 2)).into();
        }
        Family::Table(table) => {
            let others = table.lookup.inputs().iter().filter(|&&offset| offset != Point::ZERO);
            return others.filter(|&offset| state(cell + offset) != 0).count() as i64;
        }
        Family::LargerThanLife(ltl) => ltl,
    };
    let stencil = &ltl.stencil;
    let background = u8::from(rule.background().is_alive(generation));
    let actual = |cell| state(cell) ^ background;
    let points_up = rule.lattice().points_up(cell);
    let share =
        |offset| stencil.weight(offset, points_up) * stencil.state_weight(actual(cell + offset));
    stencil.offsets().map(share).sum::<i64>() - i64::from(actual(cell) == 1 && !ltl.counts_centre)
}

/// The states among the neighbours of a cell under a History or Super rule.
pub(crate) fn neighbour_states(
    neighbourhood: Neighbourhood,
    cell: Point,
    state: impl Fn(Point) -> u8,
) -> NeighbourStates {
    NeighbourStates::of(neighbourhood.offsets().map(|offset| state(cell + offset)))
}

/// The 3×3 cells around `cell` as nine bits in reading order, the north-west cell's the highest.
fn arrangement(cell: Point, state: impl Fn(Point) -> u8) -> u16 {
    let mut bits = 0;
    for y in -1..=1 {
        for x in -1..=1 {
            bits = bits << 1 | u16::from(state(cell + Point::new(x, y)) == 1);
        }
    }
    bits
}

/// The cells that may be live after a step: all of a bounded axis, or as far as cells can spread.
fn area_to_step(cells: &Cells, rule: &Rule) -> Rect {
    let grid = Rect::centred(rule.topology().size());
    let reach = cells.bounds().unwrap_or(grid).expanded(Point::splat(rule.range().into()));
    let bounded = rule.topology().bounded_axes();
    let min = Point::select(bounded, grid.min(), reach.min());
    Rect::new(min, Point::select(bounded, grid.size(), reach.size()))
}

/// A byte for each cell of a rectangle. Beyond the grid's edges it holds the cells joined to them.
pub(crate) struct Board {
    pub area: Rect,
    states: Vec<u8>,
}

impl Board {
    pub fn new(rule: &Rule, area: Rect, state: impl Fn(Point) -> u8) -> Self {
        let seen = |cell| rule.topology().resolve(cell).map_or(0, &state);
        Self { area, states: area.cells().map(seen).collect() }
    }

    pub fn get(&self, cell: Point) -> u8 {
        let at = cell - self.area.min();
        self.states[(at.y * self.area.width + at.x) as usize]
    }
}

#[cfg(test)]
mod tests;
