//! The cells that the user holds over the pattern, and the preview of putting them down.

use std::sync::Arc;

use super::floating::FloatingCells;
use super::{Ghost, PasteMode, Pen};
use crate::analysis::preview::{Alternatives, Neighbourhood, Preview, preview};
use crate::cells::{Cells, Region};
use crate::editor::selection::Selection;
use crate::engine::{EngineError, Extent, Observer};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

/// How far around the held cells the pattern is read. A crowded pattern is previewed with each in
/// turn, so that a first answer comes quickly.
const RADII: [i64; 3] = [96, 384, 1536];
/// A pattern with no more cells than this is read with the largest radius at once.
const SMALL_POPULATION: u128 = 20_000;
/// The most cells around the held ones that a preview runs.
const MAX_POPULATION: u64 = 150_000;
/// The most cells that may be held, and the longest side of their bounding box.
const MAX_HELD_CELLS: u128 = 20_000;
const MAX_HELD_SIDE: i64 = 2048;

#[derive(Clone, PartialEq)]
pub(crate) enum HeldCells {
    Ghost {
        ghost: Ghost,
        pointer: Point,
        mode: PasteMode,
    },
    /// The selected cells, which are in the pattern already, and would move `by` some cells.
    Selection {
        selection: Selection,
        floating: Option<FloatingCells>,
        by: Point,
    },
    /// A click of the pen on a cell.
    Pen {
        pen: Pen,
        cell: Point,
    },
    /// Cells to be added where they are, such as the piece of a collision.
    Placed(Arc<Cells>),
}

/// Puts `cells` down on `pattern`. They wrap around a torus, and end at any other edge.
fn stamp(pattern: &mut Cells, cells: &Cells, rule: &Rule, mode: PasteMode) {
    let topology = rule.topology();
    for (cell, state) in cells.to_vec() {
        let cell = topology.plain_torus().map_or(cell, |torus| torus.wrap(cell));
        let cancels = mode == PasteMode::Xor && pattern.get(cell) != 0;
        if topology.extent().contains(cell) {
            pattern.set(cell, if cancels { 0 } else { state });
        }
    }
}

impl HeldCells {
    /// A rectangle around all cells that would change, unless too many are held.
    fn area(&self) -> Option<Rect> {
        let area = match self {
            Self::Ghost { ghost, .. } if ghost.cells.population() > MAX_HELD_CELLS => None,
            Self::Ghost { ghost, pointer, .. } => Some(ghost.rect_at(*pointer)),
            Self::Selection { selection, by, .. } => {
                Some(selection.bounds().union(selection.bounds().translated(*by)))
            }
            Self::Pen { pen, cell } => Some(pen.footprint(*cell)),
            Self::Placed(cells) => cells.bounds(),
        };
        area.filter(|area| area.size().max_element() <= MAX_HELD_SIDE)
    }

    /// The `pattern` without the held cells, and with them put down.
    pub(in crate::editor) fn without_and_with(
        &self,
        pattern: Cells,
        rule: &Rule,
        progress: &Progress,
    ) -> Result<[Cells; 2], EngineError> {
        let topology = rule.topology();
        let listed = |cells: &Region, by: Point| -> Result<Cells, EngineError> {
            let mut cells = cells.listed(progress)?.into_owned();
            cells.translate(by);
            Ok(cells)
        };
        let mut without = pattern;
        let mut with = without.clone();
        match self {
            Self::Ghost { ghost, pointer, mode } => {
                let rect = ghost.rect_at(*pointer);
                if *mode == PasteMode::Copy {
                    Selection::from(rect)
                        .rects_on(topology)
                        .into_iter()
                        .for_each(|rect| with.clear(rect));
                }
                stamp(&mut with, &listed(&ghost.cells_under(rule), rect.min())?, rule, *mode);
            }
            Self::Selection { selection, floating, by } => {
                let mut own = Cells::default();
                for piece in selection.pieces(topology) {
                    let mut part = without.part(piece.cells);
                    part.translate(piece.seen_at.min() - piece.cells.min() + by);
                    own.overlay(&part);
                    without.clear(piece.cells);
                }
                if let Some(floating) = floating {
                    without.overlay(&listed(&floating.covered, Point::ZERO)?);
                    own = listed(&floating.own, selection.bounds().min() + by)?;
                }
                with = without.clone();
                stamp(&mut with, &own, rule, PasteMode::Or);
            }
            Self::Pen { pen, cell } => {
                let pen = Pen { state: rule.state_or_alive(pen.state), ..*pen };
                let erases = pen.size == 1 && with.get(*cell) == pen.state;
                let mode = if erases { PasteMode::Xor } else { PasteMode::Or };
                pen.line(*cell, *cell).iter().for_each(|tip| stamp(&mut with, tip, rule, mode));
            }
            Self::Placed(cells) => stamp(&mut with, cells, rule, PasteMode::Or),
        }
        Ok([without, with])
    }

    /// Previews putting the cells down on the pattern that `observer` sees, which lies within
    /// `extent`. Each preview that goes to `send` looks further than the last. There is none if no
    /// cell would change, if too many would, or if the observer has expired.
    pub fn preview(
        &self,
        observer: &Observer,
        extent: Extent,
        progress: &Progress,
        send: &dyn Fn(Preview),
    ) -> Result<(), EngineError> {
        let rule = &observer.rule;
        let grid = rule.topology().extent();
        let Some(held) = self.area() else { return Ok(()) };
        let radii =
            if extent.population <= SMALL_POPULATION { &RADII[RADII.len() - 1..] } else { &RADII };
        for &radius in radii {
            let Some(area) = held.expanded(Point::splat(radius)).intersection(grid) else { break };
            let is_all = extent.bounds.is_none_or(|bounds| area.encloses(bounds));
            let cells = observer.read(area)?.filter(|cells| cells.population() <= MAX_POPULATION);
            let Some(cells) = cells else { break };
            let [without, with] = self.without_and_with(cells, rule, progress)?;
            let known =
                if is_all { Neighbourhood::Everything } else { Neighbourhood::Within(area) };
            let alternatives = Alternatives {
                rule: rule.clone(),
                generation: observer.generation,
                known,
                without,
                with,
            };
            let Some(preview) = preview(alternatives, progress)? else { break };
            let is_final = is_all || preview.horizon.is_final();
            send(preview);
            if is_final {
                break;
            }
        }
        Ok(())
    }
}
