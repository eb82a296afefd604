//! Commands on the selection and the cells in it.

use rand::RngExt;

use crate::cells::{Cells, Region};
use crate::engine::{Density, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::script::error::{Result, fail};
use crate::script::host::ScriptMessage;
use crate::script::session::Session;

pub(super) fn select(session: &mut Session, rect: Vec<i64>) -> Result {
    let contents = session.layers.contents();
    contents.selection = contents.cells.check_rect(&rect)?;
    Ok(())
}

pub(super) fn selection(session: &mut Session) -> Result<Option<Rect>> {
    Ok(session.layers.contents().selection)
}

pub(super) fn selected(session: &mut Session) -> Result<Rect> {
    session.layers.contents().selection.map_or_else(|| fail("there is no selection"), Ok)
}

pub(super) fn shrink(session: &mut Session, removes_if_empty: bool) -> Result {
    let rect = selected(session)?;
    let (contents, progress) = session.contents();
    let bounds = contents.cells.read(rect, progress)?.bounds();
    if bounds.is_some() || removes_if_empty {
        contents.selection = bounds;
    }
    Ok(())
}

/// Clears the inside of the selection if `place` is 0, and otherwise the outside.
pub(super) fn clear(session: &mut Session, place: i64) -> Result {
    let rect = selected(session)?;
    let (cells, progress) = session.cells();
    if place == 0 {
        return cells.replace(&[rect], &Region::default(), progress);
    }
    let inside = cells.read(rect, progress)?;
    cells.replace(&[cells.grid()], &inside, progress)
}

pub(super) fn fill_at_random(session: &mut Session, percentage: i64) -> Result {
    if !(1..=100).contains(&percentage) {
        return fail("the percentage must be from 1 to 100");
    }
    let rect = selected(session)?;
    let (cells, progress) = session.cells();
    let rule = cells.rule();
    let soup = Soup::new(Density::new(percentage as f64 / 100.0), rand::random());
    let mut filled = soup.cells(rule, rect, progress)?;
    // Our soups of these rules have only live cells, but Golly's have every state.
    if rule.local().is_some() && rule.states() > 2 {
        let mut random = rand::rng();
        let with_any_state = |(cell, _)| (cell, random.random_range(1..rule.states()) as u8);
        filled = filled.to_vec().into_iter().map(with_any_state).collect::<Cells>();
    }
    cells.replace(&[rect], &filled.into(), progress)
}

/// Turns the selection's cells, and makes `to` the selection with them in it.
fn turn(session: &mut Session, from: Rect, orientation: Orientation, to: Rect) -> Result {
    let (contents, progress) = session.contents();
    let turned = contents.cells.read(from, progress)?.moved(from, orientation, to.min());
    contents.cells.replace(&[from, to], &turned, progress)?;
    contents.selection = Some(to);
    Ok(())
}

/// Flips from left to right if `direction` is 0, and otherwise from top to bottom.
pub(super) fn flip(session: &mut Session, direction: i64) -> Result {
    let rect = selected(session)?;
    let orientation = if direction == 0 { Orientation::FLIP_X } else { Orientation::FLIP_Y };
    turn(session, rect, orientation, rect)
}

/// Rotates about the selection's middle cell, clockwise if `direction` is 0.
pub(super) fn rotate(session: &mut Session, direction: i64) -> Result {
    let from = selected(session)?;
    let is_clockwise = direction == 0;
    let orientation = Orientation { transpose: true, flip_x: is_clockwise, flip_y: !is_clockwise };
    let size = orientation.size(from.size());
    let middle = from.min() + (from.size() - Point::ONE) / 2;
    let to = Rect::new(middle - (size - Point::ONE) / 2, size);
    if session.cells().0.grid().encloses(to) {
        return turn(session, from, orientation, to);
    }
    let reason = "The selection was not rotated, since it would leave the grid";
    session.host.tell(ScriptMessage::Error(reason.into()));
    Ok(())
}

/// Advances the inside of the selection if `place` is 0, and otherwise the outside. In each
/// generation that part runs as if alone, and cells that cross into the other part are dropped.
pub(super) fn advance(session: &mut Session, place: i64, generations: i64) -> Result {
    if generations <= 0 {
        return Ok(());
    }
    let rect = selected(session)?;
    let Session { layers, scratch, progress, .. } = session;
    let cells = &mut layers.contents().cells;
    let grid = cells.grid();
    let rule = cells.rule().clone();
    let generation = cells.generation();
    let inside = cells.read(rect, progress)?;
    let mut part = if place == 0 { inside.clone() } else { cells.read(grid, progress)? };
    for _ in 0..generations {
        progress.check()?;
        scratch.load(&rule, generation, part, progress)?;
        if place != 0 {
            scratch.replace(&[rect], &Region::default(), progress)?;
        }
        scratch.run(1, progress)?;
        part = scratch.read(if place == 0 { rect } else { grid }, progress)?;
    }
    if place != 0 {
        cells.replace(&[grid], &part, progress)?;
        part = inside;
    }
    cells.replace(&[rect], &part, progress)
}
