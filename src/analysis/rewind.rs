//! Takes spaceships and oscillators back in time, and leaves still lifes where they are.
//!
//! A part that repeats has a past of its own: an earlier phase, whole periods further back along
//! its path. Put together, the parts may meet in that past. So the result is run forward again, and
//! counts only if it gives the same cells.

use super::cell_list::CellList;
use super::cycle::{Cycle, ObjectKind};
use super::parts::{LoneRuns, RepeatingPart, object_cells, repeating_parts};
use super::recurrence::{LONGEST_PERIOD, recurrence};
use super::unwrap::unwrapped;
use crate::cells::{Cells, Region};
use crate::engine::{EngineError, Engines, Snapshot, Universe};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::numbers::{counted, with_commas};
use crate::progress::Progress;
use crate::rule::{Background, Marks, NeighbourStates};

/// The largest population that is rewound, since every cell is listed several times over.
const MAX_CELLS: u128 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RewindError {
    #[error(
        "the cells at {}, {} are not a still life, an oscillator or a spaceship",
        .0.x, .0.y
    )]
    DoesNotRepeat(Rect),
    #[error(
        "the {} at {}, {} would {} on its way back; {} is possible",
        .kind.name(), .place.x, .place.y,
        if *.leaves_grid { "leave the grid" } else { "meet something" },
        if *.possible == 0 { "no rewinding".into() } else { format!("a rewind by {}", counted(*.possible, "generation")) }
    )]
    Blocked { kind: ObjectKind, place: Rect, leaves_grid: bool, possible: u64 },
    #[error("under this rule empty space flashes, so that would need a generation before 0")]
    WrongBackground,
    #[error("at most {} cells can be rewound; select a smaller part", with_commas(MAX_CELLS))]
    TooLarge,
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl RewindError {
    /// The bounding box of the object at fault.
    pub fn place(&self) -> Option<Rect> {
        match *self {
            Self::DoesNotRepeat(place) | Self::Blocked { place, .. } => Some(place),
            _ => None,
        }
    }
}

/// The cells that become those of `present` after a number of `generations`. Their generation is
/// that much lower, but not below 0. The marks of a History or Super rule stay where they are.
pub(crate) fn rewind(
    engines: &Engines,
    present: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Snapshot, RewindError> {
    let shortfall = generations.saturating_sub(present.generation);
    if present.rule.background() == Background::Alternating && shortfall % 2 == 1 {
        return Err(RewindError::WrongBackground);
    } else if present.cells.population() > MAX_CELLS {
        return Err(RewindError::TooLarge);
    }
    let live = object_cells(present, progress)?;
    let runs = LoneRuns::new(engines, present, progress);
    let mut rewinder = Rewinder { engines, present, live, runs, progress };
    let cells = rewinder.rewind(generations)?;
    let generation = present.generation.saturating_sub(generations);
    Ok(Snapshot::of_cells(present.rule.clone(), generation, cells))
}

/// How to get a repeating part's past: the generations to run it forward, and then the displacement.
/// Returns `None` if the displacement is beyond the plane.
fn way_back(cycle: Cycle, generations: u64) -> Option<(u64, Point)> {
    let periods = i128::from(generations.div_ceil(cycle.period));
    let along = |step: i64| {
        let distance = i64::try_from(periods.checked_mul((-step).into())?).ok()?;
        (distance.unsigned_abs() <= 2 * MAX_COORDINATE as u64).then_some(distance)
    };
    let forward = (cycle.period - generations % cycle.period) % cycle.period;
    Some((forward, Point::new(along(cycle.displacement.x)?, along(cycle.displacement.y)?)))
}

/// The result of taking all the parts back by one number of generations.
enum Attempt {
    Succeeded(Cells),
    /// The part with this index is beyond the grid's edge.
    LeftGrid(usize),
    RanDifferently(Cells),
}

struct Rewinder<'a> {
    engines: &'a Engines,
    present: &'a Snapshot,
    /// The cells of `present`, without marks.
    live: CellList,
    runs: LoneRuns<'a>,
    progress: &'a Progress,
}

impl Rewinder<'_> {
    fn rewind(&mut self, generations: u64) -> Result<Cells, RewindError> {
        let cells = unwrapped(&self.live, self.present.rule.topology());
        let parts = repeating_parts(&cells, &mut self.runs)?;
        if let Ok(parts) = &parts
            && let Attempt::Succeeded(past) = self.attempt(parts, generations)?
        {
            return Ok(past);
        }
        if let Some(past) = self.as_one_object(generations)? {
            return Ok(past);
        }
        Err(match parts {
            Ok(parts) => self.find_fault(&parts, generations)?,
            Err(island) => RewindError::DoesNotRepeat(island.bounds().expect("it has cells")),
        })
    }

    /// Rewinds a pattern that repeats only as a whole, such as a glider in a loop of reflectors.
    fn as_one_object(&self, generations: u64) -> Result<Option<Cells>, EngineError> {
        let start = self.present.without_inert_marks();
        let cycle = recurrence(self.engines, &start, LONGEST_PERIOD, self.progress)?;
        let Some((forward, by)) = cycle.and_then(|cycle| way_back(cycle, generations)) else {
            return Ok(None);
        };
        let phase =
            self.run(Cells::clone(&*self.present.cells.listed(self.progress)?), 0, forward)?;
        let Some(live) = self.on_grid(&phase, by) else { return Ok(None) };
        let past = self.with_marks(&live)?;
        Ok((self.run(past.clone(), generations, generations)? == self.live).then_some(past))
    }

    /// Moves `cells`, and wraps them onto the grid. Returns `None` if any is beyond a dead edge.
    fn on_grid(&self, cells: &CellList, by: Point) -> Option<CellList> {
        let topology = self.present.rule.topology();
        cells.iter().map(|&(cell, state)| Some((topology.resolve(cell + by)?, state))).collect()
    }

    fn past_of(
        &mut self,
        part: &RepeatingPart,
        generations: u64,
    ) -> Result<Option<CellList>, EngineError> {
        let Some((forward, by)) = way_back(part.cycle, generations) else { return Ok(None) };
        let phase = self.runs.future(&part.cells, forward)?;
        Ok(self.on_grid(&phase, by))
    }

    fn attempt(
        &mut self,
        parts: &[RepeatingPart],
        generations: u64,
    ) -> Result<Attempt, EngineError> {
        let mut live = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            match self.past_of(part, generations)? {
                Some(cells) => live.extend_from_slice(&cells),
                None => return Ok(Attempt::LeftGrid(index)),
            }
        }
        let past = self.with_marks(&live.into())?;
        let is_same = self.run(past.clone(), generations, generations)? == self.live;
        Ok(if is_same { Attempt::Succeeded(past) } else { Attempt::RanDifferently(past) })
    }

    /// The `live` cells among the present's marks. A marked cell that dies leaves its mark.
    fn with_marks(&self, live: &CellList) -> Result<Cells, EngineError> {
        if self.present.rule.marks().is_none() {
            return Ok(live.to_cells());
        }
        let mut cells = self.present.cells.listed(self.progress)?.into_owned();
        let next = |state, lives| Marks::next(state, lives, NeighbourStates::default());
        for &(cell, _) in self.live.iter().filter(|&&(cell, _)| live.get(cell) == 0) {
            let dead = next(cells.get(cell), false);
            cells.set(cell, if Marks::is_trail(dead) { 0 } else { dead });
        }
        live.iter().for_each(|&(cell, _)| cells.set(cell, next(cells.get(cell), true)));
        Ok(cells)
    }

    /// Runs `cells` that are from `ago` generations before the present, and returns the live ones.
    fn run(&self, cells: Cells, ago: u64, generations: u64) -> Result<CellList, EngineError> {
        // Only the parity of the generation matters, and a low one leaves the most room to run.
        let first = (self.present.generation ^ ago) % 2;
        let goal = first.checked_add(generations).ok_or(EngineError::GenerationOverflow)?;
        let start = Snapshot::of_cells(self.present.rule.clone(), first, Region::from(cells));
        let mut universe =
            Universe::restore(self.engines, &start.without_inert_marks(), self.progress)?;
        universe.run_to(goal, self.progress)?;
        let mut end = universe.snapshot(self.progress)?;
        // A failed attempt may have grown beyond what can be listed, and any wrong answer will do.
        if end.cells.population() > 16 * MAX_CELLS {
            end.cells = Default::default();
        }
        object_cells(&end, self.progress)
    }

    /// Bisects for a number of generations that fails although one less succeeds, and blames the
    /// part that is nearest to what goes wrong in that one generation.
    fn find_fault(
        &mut self,
        parts: &[RepeatingPart],
        generations: u64,
    ) -> Result<RewindError, EngineError> {
        let mut possible = 0;
        let mut good = self.live.clone();
        let mut impossible = generations;
        while impossible - possible > 1 {
            let middle = possible + (impossible - possible) / 2;
            match self.attempt(parts, middle)? {
                Attempt::Succeeded(past) => {
                    possible = middle;
                    good = self.run(past, middle, 0)?;
                }
                _ => impossible = middle,
            }
        }
        let (index, leaves_grid) = match self.attempt(parts, impossible)? {
            Attempt::LeftGrid(index) => (index, true),
            Attempt::Succeeded(past) | Attempt::RanDifferently(past) => {
                let stepped = self.run(past, impossible, 1)?;
                let wrong = stepped.to_cells().first_difference(&good.to_cells());
                (self.nearest_part(parts, wrong.unwrap_or_default(), impossible)?, false)
            }
        };
        let place = parts[index].cells.bounds().expect("a part has cells");
        Ok(RewindError::Blocked { kind: parts[index].cycle.kind(), place, leaves_grid, possible })
    }

    /// The index of the part that was nearest to `cell` some generations `ago`. Of those that were
    /// beside it, a spaceship is chosen first and a still life last.
    fn nearest_part(
        &mut self,
        parts: &[RepeatingPart],
        cell: Point,
        ago: u64,
    ) -> Result<usize, EngineError> {
        let beside = 2 * i64::from(self.present.rule.range());
        let mut ranks = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let cells = self.past_of(part, ago)?.unwrap_or_default();
            let distances = cells.iter().map(|(other, _)| (other - cell).abs().max_element());
            ranks.push((distances.min().unwrap_or(i64::MAX).max(beside), part.cycle.kind(), index));
        }
        Ok(ranks.into_iter().min().map_or(0, |(.., index)| index))
    }
}
