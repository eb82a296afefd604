//! Commands on the clipboard.

use super::cells::Combination;
use super::selection::{clear, selected};
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::pattern::{Draft, RawCells, rle_of_rect};
use crate::script::cell_array::CellArray;
use crate::script::error::{Result, fail};
use crate::script::session::Session;
use crate::script::value::Value;

pub(super) fn copy(session: &mut Session) -> Result {
    let rect = selected(session)?;
    let (cells, progress) = session.cells();
    let text = rle_of_rect(&cells.list(rect, progress)?, rect, cells.rule());
    set_text(session, text)
}

pub(super) fn cut(session: &mut Session) -> Result {
    copy(session)?;
    clear(session, 0)
}

pub(super) fn text(session: &mut Session) -> Result<String> {
    Ok(session.host.clipboard())
}

pub(super) fn set_text(session: &mut Session, text: String) -> Result {
    session.host.set_clipboard(text);
    Ok(())
}

fn read_clip(session: &mut Session) -> Result<RawCells> {
    let text = session.host.clipboard();
    if text.trim().is_empty() {
        return fail("the clipboard is empty");
    }
    match Draft::read(text.as_bytes(), &session.tables(), &session.progress) {
        Ok(draft) => Ok(draft.into_raw_cells()),
        Err(error) => fail(format!("the clipboard holds no pattern: {error}")),
    }
}

pub(super) fn cells(session: &mut Session) -> Result<Value> {
    let RawCells { cells, size, states } = read_clip(session)?;
    let list = CellArray::of_cells(&cells.into_listed(&session.progress)?, states)?;
    Ok(Value::SizedCells(size.to_array(), list.into_numbers()))
}

/// Pastes the clipboard's rectangle with its corner at (x, y). What lies beyond the grid is lost.
pub(super) fn paste(session: &mut Session, x: i64, y: i64, mode: String) -> Result {
    let corner = Point::new(x, y);
    session.cells().0.check_cell(corner)?;
    let combination = Combination::named(&mode)?;
    if combination == Combination::Not {
        return fail("only putcells has the mode \"not\"");
    }
    let RawCells { cells: mut new, size, .. } = read_clip(session)?;
    let (cells, progress) = session.cells();
    let Some(rect) = Rect::new(corner, size).intersection(cells.grid()) else { return Ok(()) };
    new.crop(rect.translated(-corner));
    new.translate(corner);
    let highest = (cells.rule().states() - 1) as u8;
    // Golly takes a shortcut where the rectangle misses the pattern's own, and there a state that
    // is too high is lowered even by "xor".
    let is_apart = cells.bounds(progress)?.and_then(|bounds| bounds.intersection(rect)).is_none();
    let visited = match combination {
        Combination::And => cells.read(rect, progress)?,
        Combination::Xor if !is_apart => new.clone(),
        _ => {
            if new.highest_state() > highest {
                new.map_states(|state| state.min(highest));
            }
            let cleared = (combination == Combination::Copy).then_some(rect);
            return cells.replace(cleared.as_slice(), &new, progress);
        }
    };
    combine(session, visited, &new, combination)
}

/// Combines each cell of the layer that is not dead in `visited` with that cell of `new`.
fn combine(session: &mut Session, visited: Region, new: &Region, how: Combination) -> Result {
    let (cells, progress) = session.cells();
    let highest = (cells.rule().states() - 1) as u8;
    let new = new.listed(progress)?;
    visited.into_listed(progress)?.try_for_each_run(|run| {
        let mut run = Rect::new(run.start, Point::new(run.length, 1)).cells();
        run.try_for_each(|cell| {
            cells.update(cell, |old| how.apply(old, new.get(cell), highest), progress)
        })
    })
}
