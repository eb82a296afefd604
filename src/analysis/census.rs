//! The census, which splits a settled pattern into objects and counts each class of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cell_list::CellList;
use super::class_counts::counts_in_words;
use super::objects::{Classifier, MAX_GROUP_CELLS, MAX_PERIOD, Object, ObjectClass, find_cycle};
use super::recurrence::{LONGEST_PERIOD, recurrence};
use super::unwrap::take_group;
use crate::cells::Cells;
use crate::engine::{EngineError, Engines, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::reference;
use crate::rule::{Rule, Topology, WALL};

/// The largest population of a group that is split into islands if it does not repeat as a whole.
const MAX_SPLIT_CELLS: usize = 16 * MAX_GROUP_CELLS;
/// The largest bounding box, in cells, of a group that is split into islands.
const MAX_SPLIT_AREA: u64 = 1 << 20;

/// All the objects of one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CensusRow {
    /// The class, or `None` for the groups of cells that could not be classified.
    pub class: Option<Arc<ObjectClass>>,
    /// The bounding box of each object.
    pub places: Vec<Rect>,
}

impl CensusRow {
    pub fn label(&self) -> &str {
        self.class.as_deref().map_or("unclassified", ObjectClass::label)
    }
}

/// The objects of a pattern. The commonest class comes first, and unclassified groups come last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Census {
    pub generation: u64,
    pub rows: Vec<CensusRow>,
}

impl Census {
    /// Lists the objects in words, as in "2 blocks, blinker".
    pub fn in_words(&self) -> String {
        counts_in_words(self.rows.iter().map(|row| (row.label(), row.places.len() as u64)))
    }

    pub fn object_count(&self) -> u64 {
        self.rows.iter().map(|row| row.places.len() as u64).sum()
    }
}

pub(crate) fn census(
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Census, EngineError> {
    let census = census_over(MAX_PERIOD, engines, snapshot, progress)?;
    let is_complete = census.rows.iter().all(|row| row.class.is_some());
    let is_large = snapshot.cells.population() > MAX_SPLIT_CELLS as u128;
    if is_complete || snapshot.soup.is_some() || is_large {
        return Ok(census);
    }
    // The parts of an object with a long period may not have come near each other yet.
    match recurrence(engines, &snapshot.without_inert_marks(), LONGEST_PERIOD, progress)? {
        Some(cycle) if cycle.period > MAX_PERIOD => {
            census_over(cycle.period, engines, snapshot, progress)
        }
        _ => Ok(census),
    }
}

/// Takes a census in which cells form one group if they come near each other within `generations`.
fn census_over(
    generations: u64,
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Census, EngineError> {
    let rule = &snapshot.rule.unmarked();
    let generation = snapshot.generation;
    let mut universe = Universe::restore(engines, snapshot, &progress.unreported())?;
    // Walls are the only marks that matter. A group that includes a wall is left unclassified.
    let cells_of = |universe: &Universe| -> Result<Cells, EngineError> {
        let mut cells = universe.cells(&progress.unreported())?;
        if universe.rule().marks().is_some() {
            cells.map_states(|state| if state == WALL { WALL } else { state % 2 });
        }
        Ok(cells)
    };
    let is_not_wall = |&(_, state): &(Point, u8)| u16::from(state) < rule.states();
    let cells = cells_of(&universe)?;
    // The envelope is every cell that is occupied at some time in a period. Grouping by it keeps
    // the distant parts of a pentadecathlon or a shuttle together.
    let mut envelope = cells.clone();
    for elapsed in 1..=generations {
        progress.report(elapsed, 4 * generations)?;
        universe.run_to(generation.saturating_add(elapsed), &progress.unreported())?;
        let later = cells_of(&universe)?;
        if later == cells || later.population() == 0 {
            break;
        }
        envelope.merge(&later);
    }

    // Two cells can share a neighbour if they are this near.
    let reach = 2 * i64::from(rule.range());
    let mut classifier = rule.with_topology(Topology::UNBOUNDED).ok().map(Classifier::new);
    let mut found: BTreeMap<String, CensusRow> = BTreeMap::new();
    let mut unclassified = Vec::new();
    let mut done = 0;
    let total = envelope.population();
    let mut visit = || {
        done += 1;
        progress.report(total + 3 * done, 4 * total)
    };
    let topology = rule.topology();
    cells.try_for_each_run(|run| -> Result<(), EngineError> {
        let group = take_group(&mut envelope, &cells, run.start, topology, reach, &mut visit)?;
        let mut classify = |group: &CellList| {
            let is_classifiable = group.len() <= MAX_GROUP_CELLS && group.iter().all(is_not_wall);
            let classifier = classifier.as_mut().filter(|_| is_classifiable)?;
            let objects = classifier.objects(group, generation, LONGEST_PERIOD)?;
            is_undisturbed(group, &objects, classifier.rule(), rule, generation).then_some(objects)
        };
        // A group that does not repeat may be ash with a glider flying by.
        let objects = classify(&group).or_else(|| {
            let is_small =
                group.len() <= MAX_SPLIT_CELLS && group.bounds()?.area() <= MAX_SPLIT_AREA;
            let parts = is_small.then(|| group.islands(reach))?;
            let objects = parts.iter().map(&mut classify).collect::<Option<Vec<_>>>()?;
            are_independent(parts, &rule.unbounded(), generation).then(|| objects.concat())
        });
        let Some(objects) = objects else {
            let without_walls: CellList = group.iter().copied().filter(is_not_wall).collect();
            unclassified.extend(without_walls.bounds());
            return Ok(());
        };
        for Object { class, bounds, .. } in objects {
            let row = CensusRow { class: Some(class.clone()), places: Vec::new() };
            found.entry(class.key().into()).or_insert(row).places.push(bounds);
        }
        Ok(())
    })?;

    let mut rows: Vec<CensusRow> = found.into_values().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.places.len()));
    if !unclassified.is_empty() {
        rows.push(CensusRow { class: None, places: unclassified });
    }
    Ok(Census { generation, rows })
}

/// Whether the `parts` evolve together just as each does alone, for [`MAX_PERIOD`] generations.
fn are_independent(mut parts: Vec<CellList>, rule: &Rule, generation: u64) -> bool {
    (0..MAX_PERIOD).all(|elapsed| {
        let now = generation.wrapping_add(elapsed);
        let stepped_together = CellList::union(&parts).step(rule, now);
        parts = parts.iter().map(|part| part.step(rule, now)).collect();
        CellList::union(&parts) == stepped_together
    })
}

/// Whether the edges of `rule`'s grid leave `group` undisturbed, so that it goes through its next
/// period just as it would under `plane_rule`.
fn is_undisturbed(
    group: &CellList,
    objects: &[Object],
    plane_rule: &Rule,
    rule: &Rule,
    generation: u64,
) -> bool {
    let topology = rule.topology();
    let range = Point::splat(rule.range().into());
    if objects.iter().all(|object| topology.extent().encloses(object.sweep.expanded(range))) {
        return true;
    }
    let Some((_, phases)) = find_cycle(group, plane_rule, generation, LONGEST_PERIOD) else {
        return false;
    };
    let on_grid = |phase: &CellList| -> Option<CellList> {
        phase.iter().map(|&(cell, state)| Some((topology.resolve(cell)?, state))).collect()
    };
    let Some(placed) = phases.iter().map(on_grid).collect::<Option<Vec<CellList>>>() else {
        return false;
    };
    (0..).zip(placed.windows(2)).zip(&phases).all(|((elapsed, pair), phase)| {
        let state = |cell| topology.resolve(cell).map_or(0, |cell| pair[0].get(cell));
        let near = phase.bounds().into_iter().flat_map(|bounds| bounds.expanded(range).cells());
        let now = generation.wrapping_add(elapsed);
        let is_right = |cell| reference::next_state(rule, now, cell, state) == pair[1].get(cell);
        near.filter_map(|cell| topology.resolve(cell)).all(is_right)
    })
}
