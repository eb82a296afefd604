//! The bucket, which fills an enclosed area.

use anyhow::{Result, bail};

use crate::cells::Cells;
use crate::editor::history::UndoableUniverse;
use crate::engine::{Edit, StampMode};
use crate::geometry::{Point, Rect};
use crate::numbers::with_commas;
use crate::progress::Progress;
use crate::rule::{Lattice, Neighbourhood};

/// How far from the click a fill may spread, in cells.
const MAX_REACH: i64 = 2048;

/// Gives `state` to `start`, and to all the cells of its old state that it is joined to by sides.
pub(in crate::editor) fn flood_fill(
    universe: &mut UndoableUniverse,
    start: Point,
    state: u8,
    progress: &Progress,
) -> Result<()> {
    let topology = universe.rule().topology();
    let within_reach = Rect::of_cell(start).expanded(Point::splat(MAX_REACH));
    // Where there is no edge, a fill that gets past the pattern would go on for ever.
    let around_pattern =
        universe.extent()?.bounds.unwrap_or(Rect::of_cell(start)).union(Rect::of_cell(start));
    let limits = topology.bounded().unwrap_or(around_pattern.expanded(topology.size()));
    let window =
        within_reach.intersection(limits).and_then(|it| it.intersection(topology.extent()));
    let Some(window) = window.filter(|window| window.contains(start)) else { return Ok(()) };

    let index = |cell: Point| ((cell.y - window.y) * window.width + cell.x - window.x) as usize;
    let mut states = vec![0; window.area() as usize];
    universe
        .read(window, progress)?
        .listed(progress)?
        .for_each_run(|run| states[index(run.start)..][..run.length as usize].fill(run.state));
    let old = std::mem::replace(&mut states[index(start)], state);
    if old == state {
        return Ok(());
    }
    let sides = match universe.rule().lattice() {
        Lattice::Hexagonal => Neighbourhood::Hexagonal,
        _ => Neighbourhood::VonNeumann,
    };
    let sides: Vec<Point> = sides.offsets().collect();
    let mut filled = Cells::default();
    let mut frontier = std::collections::VecDeque::from([start]);
    while let Some(cell) = frontier.pop_front() {
        progress.check()?;
        filled.set(cell, state.max(1));
        for beside in sides.iter().filter_map(|side| topology.resolve(cell + side)) {
            if window.contains(beside) {
                if states[index(beside)] == old {
                    states[index(beside)] = state;
                    frontier.push_back(beside);
                }
            } else if limits.contains(beside) {
                let reach = with_commas(MAX_REACH as u64);
                bail!("That area is not enclosed within {reach} cells; select it to fill it");
            } else if old == 0 {
                bail!("That area is not enclosed; select it to fill it");
            }
        }
    }
    let bounds = filled.bounds().expect("the first cell is filled");
    let mode = if state == 0 { StampMode::Erase } else { StampMode::Draw };
    Ok(universe.edit("fill", &[bounds], &[Edit::Stamp(&filled.into(), mode)], progress)?)
}
