//! The pieces of a sweep, with their phases and orientations.

use super::error::SweepError;
use super::evolution::Evolution;
use super::turns::Turn;
use crate::analysis::cell_list::CellList;
use crate::analysis::cycle::Cycle;
use crate::analysis::objects::{Classifier, Object, find_cycle};
use crate::analysis::search::searched_rule;
use crate::cells::Region;
use crate::engine::{EngineError, Snapshot};
use crate::geometry::Point;
use crate::library;
use crate::pattern::is_apgcode;
use crate::progress::Progress;
use crate::rule::Rule;

/// The built-in still lifes that are most often used as catalysts.
const CATALYSTS: [&str; 8] = ["block", "eater", "beehive", "boat", "loaf", "tub", "ship", "snake"];
/// Common groups of objects. The built-in patterns lack them, since each of those is one object.
const CONSTELLATIONS: [(&str, &str); 2] =
    [("honey farm", "xs24_y1696z2552wgw2552zy1343"), ("traffic light", "xp2_s01110szw222")];
const MAX_PIECE: SizeLimit = SizeLimit { cells: 1000, side: 128 };
pub(super) const MAX_PIECE_PERIOD: u64 = 256;

/// The most cells of a target or a piece, and the longest side of its bounding box.
#[derive(Clone, Copy)]
pub(super) struct SizeLimit {
    pub cells: u64,
    pub side: u64,
}

/// A still life, an oscillator or a spaceship, to be tried against a target.
#[derive(Clone)]
pub(crate) struct Piece {
    pub name: String,
    pub pattern: Snapshot,
}

/// The cells of a target or a piece, which `name` describes, moved so that the first is at (0, 0).
/// Also returns where the first cell was.
pub(super) fn listed(
    pattern: &Snapshot,
    name: &str,
    limit: SizeLimit,
    progress: &Progress,
) -> Result<(CellList, Point), SweepError> {
    let live: Region = match pattern.rule.marks() {
        Some(_) => pattern.cells.odd_cells(),
        None => Region::clone(&pattern.cells),
    };
    if live.population() > limit.cells.into() {
        return Err(SweepError::TooManyCells { name: name.into(), limit: limit.cells });
    } else if live.bounds().is_some_and(|bounds| bounds.size().max_element() as u64 > limit.side) {
        return Err(SweepError::TooWide { name: name.into(), limit: limit.side });
    }
    let cells = CellList::from(live.into_listed(progress).map_err(EngineError::from)?.to_vec());
    let &(first, _) = cells.first().ok_or_else(|| SweepError::Empty(name.into()))?;
    Ok((cells.translated(-first), first))
}

/// The apgcode of the constellation with this name, in which a hyphen may stand for the space.
pub(crate) fn constellation_code(name: &str) -> Option<&'static str> {
    let words = name.to_lowercase().replace('-', " ");
    CONSTELLATIONS.into_iter().find(|&(known, _)| known == words).map(|(_, code)| code)
}

impl Piece {
    /// The piece of a built-in name or an apgcode, or the set of pieces that "catalysts" names.
    pub fn named(name: &str) -> Option<Vec<Self>> {
        if name.eq_ignore_ascii_case("catalysts") {
            return Some(CATALYSTS.into_iter().filter_map(Self::named).flatten().collect());
        }
        let code = constellation_code(name).unwrap_or(name);
        let pattern = match library::find(name) {
            Some(entry) => entry.pattern(),
            None => code.parse().ok().filter(|_| is_apgcode(code))?,
        };
        Some(vec![Self { name: name.into(), pattern: pattern.into() }])
    }

    /// The phases of one period under `rule`, starting at a `generation` of 0 or 1.
    pub(super) fn evolution(
        &self,
        rule: &Rule,
        generation: u64,
        progress: &Progress,
    ) -> Result<Evolution, SweepError> {
        let (mut cells, _) = listed(&self.pattern, &self.name, MAX_PIECE, progress)?;
        if self.pattern.generation % rule.background().period() != generation {
            cells = cells.step(rule, self.pattern.generation);
        }
        let not_periodic =
            || SweepError::NotPeriodic { name: self.name.clone(), limit: MAX_PIECE_PERIOD };
        let (cycle, mut phases) =
            find_cycle(&cells, rule, generation, MAX_PIECE_PERIOD).ok_or_else(not_periodic)?;
        phases.pop();
        Ok(Evolution { phases, cycle: Some(cycle) })
    }

    /// The objects that the piece consists of under `rule`.
    pub(super) fn objects(
        &self,
        rule: &Rule,
        progress: &Progress,
    ) -> Result<Vec<Object>, SweepError> {
        let rule = searched_rule(rule).ok_or(SweepError::UnsuitableRule)?;
        let cells = &self.evolution(&rule, 0, progress)?.phases[0];
        Ok(Classifier::new(rule).objects(cells, 0, MAX_PIECE_PERIOD).expect("the piece repeats"))
    }
}

/// The distinct orientations of a piece that `rule` treats alike.
pub(super) fn orientations(piece: &Evolution, rule: &Rule) -> Vec<Evolution> {
    let phase_step = rule.background().period() as usize;
    let mut distinct = Vec::<Evolution>::new();
    for turn in Turn::all_for(rule) {
        let turned = |point: Point| turn.apply(point);
        let turned_phase =
            |phase: &CellList| phase.iter().map(|&(cell, state)| (turned(cell), state)).collect();
        let phases: Vec<CellList> = piece.phases.iter().map(turned_phase).collect();
        let mut known = distinct.iter().flat_map(|known| known.phases.iter().step_by(phase_step));
        if !known.any(|known| known.displacement_to(&phases[0]).is_some()) {
            let cycle = piece.cycle.map(|it| Cycle { displacement: turned(it.displacement), ..it });
            distinct.push(Evolution { phases, cycle });
        }
    }
    distinct
}
