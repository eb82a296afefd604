//! Commands that make one cell list from another, or from text.

#![expect(clippy::too_many_arguments, reason = "these are the parameters of Golly's commands")]

use crate::cells::Region;
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::script::cell_array::{Affine, CellArray};
use crate::script::error::{Result, fail};
use crate::script::layer::LayerCells;
use crate::script::session::Session;

pub(super) fn parse(
    _: &mut Session,
    text: String,
    x0: i64,
    y0: i64,
    axx: i64,
    axy: i64,
    ayx: i64,
    ayy: i64,
) -> Result<CellArray> {
    let cells = if text.contains('*') { parse_picture(&text) } else { parse_runs(&text)? };
    cells.transformed(Affine([x0, y0, axx, axy, ayx, ayy]))
}

/// Reads rows of `.` and `*`. Other characters take no room, and nor do rows without cells.
fn parse_picture(text: &str) -> CellArray {
    let mut cells = CellArray::new(false);
    let rows = text.split('\n').filter(|line| line.contains(['.', '*']));
    for (y, row) in (0..).zip(rows) {
        let symbols = (0..).zip(row.matches(['.', '*']));
        symbols
            .filter(|&(_, symbol)| symbol == "*")
            .for_each(|(x, _)| cells.push((x, y).into(), 1));
    }
    cells
}

/// Reads the body of an RLE file. This is not the reader of pattern files, since scripts rely on
/// Golly's `parse` never failing: it skips any character that it does not know, with its count.
fn parse_runs(text: &str) -> Result<CellArray> {
    let mut cells = CellArray::new(text.contains(|c| matches!(c, '.' | 'A'..='X' | 'p'..='y')));
    let mut cursor = Point::ZERO;
    let mut count = 0_u32;
    let mut symbols = text.bytes().take_while(|&symbol| symbol != b'!').peekable();
    while let Some(symbol) = symbols.next() {
        if symbol.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add((symbol - b'0').into());
            continue;
        }
        let length = i64::from(std::mem::take(&mut count).max(1));
        let state_of = |letter: u8| i64::from(letter - b'A' + 1);
        let state = match symbol {
            b'$' => {
                cursor = Point::new(0, cursor.y + length);
                continue;
            }
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => state_of(symbol),
            b'p'..=b'y' => match symbols.next_if(|letter| (b'A'..=b'X').contains(letter)) {
                Some(letter) => 24 * i64::from(symbol - b'p' + 1) + state_of(letter),
                None => 1,
            },
            _ => continue,
        };
        if state != 0 {
            cells.reserve(length.cast_unsigned())?;
            (0..length).for_each(|x| cells.push(cursor + Point::X * x, state));
        }
        cursor.x += length;
    }
    Ok(cells)
}

pub(super) fn transform(
    _: &mut Session,
    cells: CellArray,
    x0: i64,
    y0: i64,
    axx: i64,
    axy: i64,
    ayx: i64,
    ayy: i64,
) -> Result<CellArray> {
    cells.transformed(Affine([x0, y0, axx, axy, ayx, ayy]))
}

pub(super) fn join(_: &mut Session, first: CellArray, second: CellArray) -> Result<CellArray> {
    Ok(first.joined(second))
}

/// Makes `cells` the only ones in `target`, under `rule`. Fails if one does not fit the rule.
pub(super) fn load_list(
    target: &mut LayerCells,
    rule: &Rule,
    generation: u64,
    cells: &CellArray,
    progress: &Progress,
) -> Result {
    target.load(rule, generation, Region::default(), progress)?;
    cells.cells().try_for_each(|(cell, state)| {
        let state = target.check_state(state)?;
        target.update(cell, |_| state, progress)
    })
}

pub(super) fn evolve(
    session: &mut Session,
    cells: CellArray,
    generations: i64,
) -> Result<CellArray> {
    let Ok(generations) = u64::try_from(generations) else {
        return fail("the number of generations is negative");
    };
    let Session { layers, scratch, progress, .. } = session;
    let rule = layers.contents().cells.rule();
    load_list(scratch, rule, 0, &cells, progress)?;
    scratch.run(generations, progress)?;
    CellArray::of_cells(&scratch.list(scratch.grid(), progress)?, rule.states())
}
