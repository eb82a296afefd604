//! Commands that read and write the current layer's cells.

use crate::geometry::{Point, Rect};
use crate::numbers::with_separator;
use crate::pattern::Pattern;
use crate::script::cell_array::{Affine, CellArray};
use crate::script::error::{Result, fail};
use crate::script::session::Session;
use crate::script::workspace::LayerView;

pub(super) fn new(session: &mut Session, title: String) -> Result {
    let (contents, progress) = session.contents();
    let rule = contents.cells.rule().clone();
    contents.load(Pattern { rule, ..Pattern::default() }, progress)?;
    session.cursor = "Draw";
    let layer = session.layers.layer();
    layer.set_view(LayerView::default());
    if !title.is_empty() {
        layer.name = title;
    }
    Ok(())
}

#[inline]
pub(super) fn set_cell(session: &mut Session, x: i64, y: i64, state: i64) -> Result {
    let (cells, progress) = session.cells();
    let state = cells.check_state(state)?;
    cells.update(Point::new(x, y), |_| state, progress)
}

#[inline]
pub(super) fn get_cell(session: &mut Session, x: i64, y: i64) -> Result<i64> {
    let (cells, progress) = session.cells();
    Ok(cells.get(Point::new(x, y), progress)?.into())
}

/// How a new cell is combined with the one that is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combination {
    And,
    Copy,
    Not,
    Or,
    Xor,
}

impl Combination {
    pub fn named(mode: &str) -> Result<Self> {
        Ok(match mode.to_ascii_lowercase().as_str() {
            "and" => Self::And,
            "copy" => Self::Copy,
            "not" => Self::Not,
            "or" => Self::Or,
            "xor" => Self::Xor,
            _ => return fail(format!("there is no mode named {mode:?}")),
        })
    }

    /// The state of a cell in state `old` that is given `new`, if the rule has none above `highest`.
    #[inline]
    pub fn apply(self, old: u8, new: u8, highest: u8) -> u8 {
        match self {
            Self::And if new == old => old,
            Self::And => 0,
            Self::Or if new == 0 => old,
            Self::Copy | Self::Or => new.min(highest),
            Self::Not => highest - new,
            Self::Xor if old ^ new > highest => old,
            Self::Xor => old ^ new,
        }
    }
}

#[expect(clippy::too_many_arguments, reason = "these are the parameters of Golly's command")]
pub(super) fn put(
    session: &mut Session,
    list: CellArray,
    x0: i64,
    y0: i64,
    axx: i64,
    axy: i64,
    ayx: i64,
    ayy: i64,
    mode: String,
) -> Result {
    let combination = Combination::named(&mode)?;
    let list = list.transformed(Affine([x0, y0, axx, axy, ayx, ayy]))?;
    let (cells, progress) = session.cells();
    let highest = (cells.rule().states() - 1) as u8;
    if combination == Combination::And && cells.population(progress)? == 0 {
        return Ok(());
    }
    // As in Golly, the cells before a faulty one stay where they were put.
    for (cell, state) in list.cells() {
        let state = match combination {
            // The cells of a one-state list are erased, whatever the number of states.
            Combination::Not if !list.is_multistate => highest,
            // These two never give a cell a state that the rule lacks.
            Combination::And | Combination::Xor if (0..=255).contains(&state) => state as u8,
            _ => cells.check_state(state)?,
        };
        if combination == Combination::Xor && !list.is_multistate && highest > 1 {
            // A one-state list can toggle only states 0 and 1.
            let old = cells.get(cell, progress)?;
            cells.check_state(1 - i64::from(old))?;
        }
        cells.update(cell, |old| combination.apply(old, state, highest), progress)?;
    }
    Ok(())
}

pub(super) fn list(session: &mut Session, rect: Vec<i64>) -> Result<CellArray> {
    let (cells, progress) = session.cells();
    let Some(rect) = cells.check_rect(&rect)? else { return Ok(CellArray::new(false)) };
    CellArray::of_cells(&cells.list(rect, progress)?, cells.rule().states())
}

pub(super) fn bounds(session: &mut Session) -> Result<Option<Rect>> {
    let (cells, progress) = session.cells();
    cells.bounds(progress)
}

pub(super) fn population(session: &mut Session, separator: String) -> Result<String> {
    let (cells, progress) = session.cells();
    Ok(with_separator(cells.population(progress)?, separator_in(&separator)))
}

/// The character that a script wants between a number's thousands. Its default is the null one.
pub(super) fn separator_in(text: &str) -> Option<char> {
    text.chars().next().filter(|&separator| separator != '\0')
}

pub(super) fn is_empty(session: &mut Session) -> Result<bool> {
    let (cells, progress) = session.cells();
    Ok(cells.population(progress)? == 0)
}

/// Golly's own hash, since people keep databases of its numbers.
pub(super) fn hash(session: &mut Session, rect: Vec<i64>) -> Result<i64> {
    const SEED: i32 = 31_415_962;
    const MULTIPLIER: i32 = 1_000_003;
    let (cells, progress) = session.cells();
    let Some(rect) = cells.check_rect(&rect)? else { return fail("the rectangle is empty") };
    let is_multistate = cells.rule().states() > 2;
    let mut hash = SEED;
    let mut mix = |number: i64| hash = hash.wrapping_mul(MULTIPLIER) ^ number as i32;
    cells.list(rect, progress)?.for_each_run(|run| {
        let start = run.start - rect.min();
        for x in start.x..start.x + run.length {
            mix(start.y);
            mix(x);
            if is_multistate {
                mix(run.state.into());
            }
        }
    });
    Ok(hash.into())
}
