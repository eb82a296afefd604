//! The obvious stepper, one cell at a time: the definition of "correct" for every GPU path.

use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::rule::{Family, Rule};

/// Runs `cells`, which belong to `generation`, for so many `generations` more.
pub(crate) fn run(cells: &Cells, rule: &Rule, generation: u64, generations: u64) -> Cells {
    let mut cells = cells.clone();
    for elapsed in 0..generations {
        cells = step(&cells, rule, generation + elapsed);
    }
    cells
}

/// The generation after `cells`, which belong to `generation`.
pub(crate) fn step(cells: &Cells, rule: &Rule, generation: u64) -> Cells {
    let area = area_to_step(cells, rule);
    let board = Board::new(cells, rule, area.expanded(Point::splat(rule.range().into())));
    area.cells()
        .map(|cell| (cell, next_state(rule, generation, cell, |at| board.get(at))))
        .collect()
}

/// The next state of one cell, given the `state` of any cell near it.
pub(crate) fn next_state(
    rule: &Rule,
    generation: u64,
    cell: Point,
    state: impl Fn(Point) -> u8,
) -> u8 {
    let alive = |x, y| state(cell + Point::new(x, y)) == 1;
    let lives = match rule.family() {
        Family::Local(local) => {
            let mut arrangement = 0;
            for y in -1..=1 {
                for x in -1..=1 {
                    arrangement = arrangement << 1 | u16::from(alive(x, y));
                }
            }
            local.lives_as_stored(arrangement, generation)
        }
        Family::Ranged(ranged) => {
            let range = i64::from(ranged.range);
            let mut count = 0;
            for y in -range..=range {
                let reach = i64::from(ranged.reach(y as i32));
                count += (-reach..=reach).filter(|&x| alive(x, y)).count() as u32;
            }
            match alive(0, 0) {
                true => ranged.survives(count - u32::from(!ranged.counts_centre)),
                false => ranged.is_born(count),
            }
        }
    };
    match state(cell) {
        0 | 1 if lives => 1,
        0 => 0,
        dying => ((u16::from(dying) + 1) % rule.states()) as u8,
    }
}

/// All of a bounded axis; along an unbounded one, as far as the cells can spread.
fn area_to_step(cells: &Cells, rule: &Rule) -> Rect {
    let grid = Rect::centred(rule.topology().size());
    let reach = cells.bounds().unwrap_or(grid).expanded(Point::splat(rule.range().into()));
    let bounded = grid.size().cmpgt(Point::ZERO);
    Rect::new(
        Point::select(bounded, grid.min(), reach.min()),
        Point::select(bounded, grid.size(), reach.size()),
    )
}

/// A byte for each cell of a rectangle, showing beyond the grid's edges what is joined to them.
struct Board {
    area: Rect,
    states: Vec<u8>,
}

impl Board {
    fn new(cells: &Cells, rule: &Rule, area: Rect) -> Self {
        let seen = |cell| rule.topology().resolve(cell).map_or(0, |cell| cells.get(cell));
        Self { area, states: area.cells().map(seen).collect() }
    }

    fn get(&self, cell: Point) -> u8 {
        let at = cell - self.area.min();
        self.states[(at.y * self.area.width + at.x) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;

    #[test]
    fn a_glider_moves_one_cell_diagonally_in_four_generations() {
        let mut glider: Pattern = "bo$2bo$3o!".parse().unwrap();
        let moved = run(&glider.cells, &glider.rule, 0, 4);
        glider.cells.translate(Point::ONE);
        assert_eq!(moved, glider.cells);
    }

    #[test]
    fn the_r_pentomino_settles_to_116_cells() {
        let start: Pattern = "b2o$2o$bo!".parse().unwrap();
        assert_eq!(run(&start.cells, &start.rule, 0, 1103).population(), 116);
    }
}
