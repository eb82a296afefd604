//! Splits a pattern into parts that each repeat on their own, although the pattern may not.
//!
//! The census needs a pattern that has settled. The gliders of a synthesis have yet to collide, so
//! here cells are grouped by where they are now. Most parts are islands: cells with a wide gap all
//! around them. An island that does not repeat alone is tried in three more ways:
//!
//! 1. With the islands that it will come near, other than spaceships. That joins a shuttle to its
//!    blocks, and the halves of a pentadecathlon to each other.
//! 2. With the spaceships too. That joins a gun to its stream, and to the eater at the end.
//! 3. Split at narrower gaps. That separates a glider from what it is about to hit.

use rustc_hash::FxHashMap;

use super::cell_list::CellList;
use super::cycle::{Cycle, ObjectKind};
use super::objects::{MAX_PERIOD, find_cycle};
use super::recurrence::{LONGEST_PERIOD, recurrence};
use super::watched_run::WatchedRun;
use crate::cells::Cells;
use crate::engine::{EngineChoice, EngineError, Engines, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

type Result<T> = std::result::Result<T, EngineError>;

/// Cells whose bounding box has at most this area are stepped without starting an engine.
const MAX_SMALL_AREA: u64 = 32 * 32;
/// The longest period of a gun that [`object_at`] takes as one object.
const MAX_GUN_PERIOD: u64 = 256;
/// How often a gun must come back. A shuttle that has lost a block still does so once.
const RETURNS: u64 = 3;

/// Cells that repeat on their own.
#[derive(Clone)]
pub(super) struct RepeatingPart {
    pub cells: CellList,
    pub cycle: Cycle,
}

/// Runs groups of cells alone on the plane. It remembers the results, since a pattern has few
/// shapes and many copies of each.
pub(super) struct LoneRuns<'a> {
    engines: Engines,
    rule: Rule,
    generation: u64,
    progress: &'a Progress,
    /// The cycle of each shape, which was looked for within a number of generations.
    cycles: FxHashMap<(CellList, u64), Option<Cycle>>,
    /// What each shape becomes after a number of generations.
    futures: FxHashMap<(CellList, u64), CellList>,
}

fn is_small(cells: &CellList) -> bool {
    cells.bounds().is_none_or(|bounds| bounds.area() <= MAX_SMALL_AREA)
}

impl<'a> LoneRuns<'a> {
    /// Prepares to run cells of `present`, without the marks of a History or Super rule.
    pub fn new(engines: &Engines, present: &Snapshot, progress: &'a Progress) -> Self {
        Self {
            engines: engines.with_choice(EngineChoice::Cpu),
            rule: present.rule.unmarked().unbounded(),
            generation: present.generation % 2,
            progress,
            cycles: FxHashMap::default(),
            futures: FxHashMap::default(),
        }
    }

    fn snapshot(&self, cells: &CellList) -> Snapshot {
        Snapshot::of_cells(self.rule.clone(), self.generation, cells.to_cells())
    }

    /// The displacement that takes a shape at the origin to `cells`.
    fn offset_of(&self, cells: &CellList) -> Point {
        let first = cells.first().map_or(Point::ZERO, |&(cell, _)| cell);
        // On a triangular lattice, the displacement must not flip the triangles.
        first - Point::X * i64::from(!self.rule.lattice().is_invariant_under(first))
    }

    /// The cycle of `cells`, if their period is at most `longest`.
    fn cycle(&mut self, cells: &CellList, longest: u64) -> Result<Option<Cycle>> {
        self.progress.check()?;
        let key = (cells.translated(-self.offset_of(cells)), longest);
        if let Some(&cycle) = self.cycles.get(&key) {
            return Ok(cycle);
        }
        let (shape, _) = &key;
        let cycle = if is_small(shape) && longest <= MAX_PERIOD {
            find_cycle(shape, &self.rule, self.generation, longest).map(|(cycle, _)| cycle)
        } else {
            recurrence(&self.engines, &self.snapshot(shape), longest, self.progress)?
        };
        self.cycles.insert(key, cycle);
        Ok(cycle)
    }

    fn as_part(&mut self, cells: &CellList, longest: u64) -> Result<Option<RepeatingPart>> {
        Ok(self.cycle(cells, longest)?.map(|cycle| RepeatingPart { cells: cells.clone(), cycle }))
    }

    /// What `cells` become after a number of `generations`.
    pub fn future(&mut self, cells: &CellList, generations: u64) -> Result<CellList> {
        let offset = self.offset_of(cells);
        let key = (cells.translated(-offset), generations);
        if let Some(future) = self.futures.get(&key) {
            return Ok(future.translated(offset));
        }
        let (shape, _) = &key;
        let goal = self.generation + generations;
        let future = if is_small(shape) && generations <= MAX_PERIOD {
            (self.generation..goal).fold(shape.clone(), |cells, now| cells.step(&self.rule, now))
        } else {
            let progress = &self.progress.unreported();
            let mut universe = Universe::restore(&self.engines, &self.snapshot(shape), progress)?;
            universe.run_to(goal, progress)?;
            universe.cells(progress)?.to_vec().into()
        };
        Ok(self.futures.entry(key).or_insert(future).translated(offset))
    }

    /// Splits `cells` into groups that stay apart for [`MAX_PERIOD`] generations.
    fn groups(&self, cells: &CellList) -> Result<Vec<CellList>> {
        let mut run = WatchedRun::new(&self.engines, &self.snapshot(cells), self.progress)?;
        let envelope = run.envelope(MAX_PERIOD as usize + 1, self.progress)?;
        Ok(cells.islands_within(&envelope, self.reach()))
    }

    /// Whether `cells` keep coming back in their place, perhaps with others added, as a gun's do.
    fn comes_back(&self, cells: &CellList) -> Result<bool> {
        let mut run = WatchedRun::new(&self.engines, &self.snapshot(cells), self.progress)?;
        let mut returns = 0;
        let mut period = MAX_GUN_PERIOD;
        let mut elapsed = 0;
        while returns < RETURNS && elapsed < period * (returns + 1) {
            run.step(self.progress)?;
            elapsed += 1;
            let later = run.cells(self.progress)?;
            if cells.iter().all(|&(cell, state)| later.get(cell) == state) {
                period = period.min(elapsed);
                returns += 1;
            }
        }
        Ok(returns == RETURNS)
    }

    /// The `group` without those `parts` that it can do without, such as the eater of a gun's stream.
    fn essential_cells(&self, mut group: CellList, parts: &[RepeatingPart]) -> Result<CellList> {
        for part in parts {
            if holds(&group, &part.cells) {
                let is_other = |&(cell, _): &(Point, u8)| part.cells.get(cell) == 0;
                let rest = Vec::from_iter(group.iter().copied().filter(is_other)).into();
                if self.comes_back(&rest)? {
                    group = rest;
                }
            }
        }
        Ok(group)
    }

    /// The distance within which two cells can share a neighbour.
    fn reach(&self) -> i64 {
        2 * i64::from(self.rule.range())
    }

    /// Splits an island into cells that touch, if each of those pieces repeats.
    fn split(&mut self, island: &CellList) -> Result<Option<Vec<RepeatingPart>>> {
        let pieces = island.islands(self.reach() / 2);
        pieces.iter().map(|piece| self.as_part(piece, MAX_PERIOD)).collect()
    }
}

fn holds(group: &CellList, island: &CellList) -> bool {
    island.first().is_some_and(|&(cell, _)| group.get(cell) != 0)
}

/// A pattern's islands, by whether they repeat alone.
struct Islands {
    repeating: Vec<RepeatingPart>,
    others: Vec<CellList>,
}

impl Islands {
    fn of(cells: &CellList, runs: &mut LoneRuns) -> Result<Self> {
        let mut islands = Self { repeating: Vec::new(), others: Vec::new() };
        for cells in cells.islands(runs.reach()) {
            match runs.cycle(&cells, MAX_PERIOD)? {
                Some(cycle) => islands.repeating.push(RepeatingPart { cells, cycle }),
                None => islands.others.push(cells),
            }
        }
        Ok(islands)
    }

    fn without_spaceships(&self) -> CellList {
        let staying =
            self.repeating.iter().filter(|part| part.cycle.kind() != ObjectKind::Spaceship);
        CellList::union(staying.map(|part| &part.cells).chain(&self.others))
    }
}

/// Splits `cells` into repeating parts. The inner error is an island that belongs to no such part.
pub(super) fn repeating_parts(
    cells: &CellList,
    runs: &mut LoneRuns,
) -> Result<std::result::Result<Vec<RepeatingPart>, CellList>> {
    let mut islands = Islands::of(cells, runs)?;
    if islands.others.is_empty() {
        return Ok(Ok(islands.repeating));
    }
    let groupings = [runs.groups(&islands.without_spaceships())?, runs.groups(cells)?];
    'islands: while let Some(island) = islands.others.pop() {
        for group in groupings.iter().flatten().filter(|group| holds(group, &island)) {
            if let Some(part) = runs.as_part(group, LONGEST_PERIOD)? {
                islands.others.retain(|other| !holds(group, other));
                islands.repeating.retain(|other| !holds(group, &other.cells));
                islands.repeating.push(part);
                continue 'islands;
            }
        }
        match runs.split(&island)? {
            Some(pieces) => islands.repeating.extend(pieces),
            None => return Ok(Err(island)),
        }
    }
    Ok(Ok(islands.repeating))
}

/// The cells of `present` that can be part of an object: under History or Super, the live ones.
pub(super) fn object_cells(present: &Snapshot, progress: &Progress) -> Result<CellList> {
    let cells = match present.rule.marks() {
        Some(_) => present.cells.odd_cells().into_listed(progress)?.to_vec(),
        None => present.cells.listed(progress)?.to_vec(),
    };
    Ok(cells.into())
}

/// The bounding box of each island of `cells`.
pub(crate) fn island_bounds(cells: &Cells, rule: &Rule) -> Vec<Rect> {
    let islands = CellList::from(cells.to_vec()).islands(2 * i64::from(rule.range()));
    islands.iter().filter_map(CellList::bounds).collect()
}

/// The cells of the object that is on or beside `cell`: a still life, an oscillator, a spaceship or
/// a gun, or else just the cells that lie close together there.
pub(crate) fn object_at(
    engines: &Engines,
    present: &Snapshot,
    cell: Point,
    progress: &Progress,
) -> Result<Option<Cells>> {
    let cells = object_cells(present, progress)?;
    let runs = &mut LoneRuns::new(engines, present, progress);
    let distance = |other: &Point| (other - cell).length_squared();
    let nearest = cells.iter().map(|&(other, _)| other).min_by_key(distance);
    let Some(nearest) = nearest.filter(|near| (near - cell).abs().max_element() <= runs.reach())
    else {
        return Ok(None);
    };
    let is_clicked = |part: &CellList| part.get(nearest) != 0;
    let islands = Islands::of(&cells, runs)?;
    let mut groups = runs.groups(&islands.without_spaceships())?.into_iter();
    let is_active = |group: &CellList| islands.others.iter().any(|other| holds(group, other));
    if let Some(group) = groups.find(is_clicked).filter(is_active) {
        let group = runs.essential_cells(group, &islands.repeating)?;
        if is_clicked(&group)
            && (runs.cycle(&group, LONGEST_PERIOD)?.is_some() || runs.comes_back(&group)?)
        {
            return Ok(Some(group.to_cells()));
        }
    }
    let mut candidates = islands.repeating;
    if let Some(island) = islands.others.iter().find(|island| is_clicked(island)) {
        let Some(pieces) = runs.split(island)? else { return Ok(Some(island.to_cells())) };
        candidates = pieces;
    }
    Ok(candidates
        .iter()
        .map(|part| &part.cells)
        .find(|part| is_clicked(part))
        .map(CellList::to_cells))
}
