//! Counts the objects in a settled pattern.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::identify::{USUAL_HORIZON, recurrence};
use super::objects::{Classifier, MAX_GROUP, MAX_PERIOD, Object, Species, orbit};
use super::shape::Shape;
use super::unwrap::take_group;
use crate::cells::Cells;
use crate::engine::{EngineError, Engines, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::reference;
use crate::rule::{Rule, Topology, WALL};

/// The longest period that is looked for, which is as for `identify`.
const LONGEST_PERIOD: u64 = USUAL_HORIZON.generations;
/// A group that does not repeat is tried in parts only up to so many cells, and so large a bounding box.
const MOST_TO_PART: usize = 16 * MAX_GROUP;
const LARGEST_TO_PART: u64 = 1 << 20;

/// All the objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// None for the groups of cells that are no object.
    pub species: Option<Arc<Species>>,
    pub places: Vec<Rect>,
}

impl Row {
    pub fn label(&self) -> &str {
        self.species.as_deref().map_or("unclassified", Species::label)
    }
}

/// The commonest first; what could not be classified last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Census {
    pub generation: u64,
    pub rows: Vec<Row>,
}

pub(crate) fn census(
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Census, EngineError> {
    let census = census_over(MAX_PERIOD, engines, snapshot, progress)?;
    let is_complete = census.rows.iter().all(|row| row.species.is_some());
    if is_complete || snapshot.soup.is_some() || snapshot.cells.population() > MOST_TO_PART as u128
    {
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

/// A census in which cells are taken together if they come near each other within so many `generations`.
fn census_over(
    generations: u64,
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Census, EngineError> {
    let rule = &snapshot.rule.unmarked();
    let generation = snapshot.generation;
    let mut universe = Universe::restore(engines, snapshot, &progress.unreported())?;
    // Of the marks only walls matter, and what is near one is left unclassified.
    let cells_of = |universe: &Universe| -> Result<Cells, EngineError> {
        let mut cells = universe.cells(&progress.unreported())?;
        if universe.rule().marks().is_some() {
            cells.map_states(|state| if state == WALL { WALL } else { state % 2 });
        }
        Ok(cells)
    };
    let is_of_rule = |&(_, state): &(Point, u8)| u16::from(state) < rule.states();
    let cells = cells_of(&universe)?;
    let mut ground = cells.clone();
    // Cells that come near each other within a period are looked at together. That keeps the
    // far-flung parts of a pentadecathlon or a shuttle in one group.
    for elapsed in 1..=generations {
        progress.report(elapsed, 4 * generations)?;
        universe.run_to(generation.saturating_add(elapsed), &progress.unreported())?;
        let later = cells_of(&universe)?;
        if later == cells || later.population() == 0 {
            break;
        }
        ground.merge(&later);
    }

    // Two cells can share a neighbour if they are this near.
    let reach = 2 * i64::from(rule.range());
    let mut classifier = rule.with_topology(Topology::UNBOUNDED).ok().map(Classifier::new);
    let mut found: BTreeMap<String, Row> = BTreeMap::new();
    let mut unclassified = Vec::new();
    let mut done = 0;
    let total = ground.population();
    let mut visit = || {
        done += 1;
        progress.report(total + 3 * done, 4 * total)
    };
    cells.try_for_each_run(|run| -> Result<(), EngineError> {
        let group = take_group(&mut ground, &cells, run.start, rule.topology(), reach, &mut visit)?;
        let mut classify = |group: &Shape| {
            let classifier = classifier
                .as_mut()
                .filter(|_| group.len() <= MAX_GROUP && group.iter().all(is_of_rule))?;
            let objects = classifier.objects(group, generation, LONGEST_PERIOD)?;
            holds_on_grid(group, &objects, classifier.rule(), rule, generation).then_some(objects)
        };
        // A group that does not repeat may be ash with a glider flying by.
        let objects = classify(&group).or_else(|| {
            let is_small = group.len() <= MOST_TO_PART && group.bounds()?.area() <= LARGEST_TO_PART;
            let parts = is_small.then(|| group.islands(reach))?;
            let objects = parts.iter().map(&mut classify).collect::<Option<Vec<_>>>()?;
            are_independent(parts, &rule.unbounded(), generation).then(|| objects.concat())
        });
        let Some(objects) = objects else {
            unclassified
                .extend(group.iter().copied().filter(is_of_rule).collect::<Shape>().bounds());
            return Ok(());
        };
        for Object { species, bounds, .. } in objects {
            let row = Row { species: Some(species.clone()), places: Vec::new() };
            found.entry(species.key().into()).or_insert(row).places.push(bounds);
        }
        Ok(())
    })?;

    let mut rows: Vec<Row> = found.into_values().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.places.len()));
    rows.extend((!unclassified.is_empty()).then_some(Row { species: None, places: unclassified }));
    Ok(Census { generation, rows })
}

/// Whether for the next [`MAX_PERIOD`] generations the `parts` do together just what each does alone.
fn are_independent(mut parts: Vec<Shape>, rule: &Rule, generation: u64) -> bool {
    let together =
        |parts: &[Shape]| parts.iter().flat_map(|part| part.iter().copied()).collect::<Shape>();
    (0..MAX_PERIOD).all(|elapsed| {
        let now = generation.wrapping_add(elapsed);
        let stepped_together = together(&parts).step(rule, now);
        parts = parts.iter().map(|part| part.step(rule, now)).collect();
        together(&parts) == stepped_together
    })
}

/// Whether a `group` goes through its next period under the `rule`, edges and all, as it would on the `plane`.
fn holds_on_grid(
    group: &Shape,
    objects: &[Object],
    plane: &Rule,
    rule: &Rule,
    generation: u64,
) -> bool {
    let topology = rule.topology();
    let range = Point::splat(rule.range().into());
    if objects.iter().all(|object| topology.extent().encloses(object.sweep.expanded(range))) {
        return true;
    }
    let Some((_, phases)) = orbit(group, plane, generation, LONGEST_PERIOD) else { return false };
    let on_grid = |phase: &Shape| -> Option<Shape> {
        phase.iter().map(|&(cell, state)| Some((topology.resolve(cell)?, state))).collect()
    };
    let Some(placed) = phases.iter().map(on_grid).collect::<Option<Vec<Shape>>>() else {
        return false;
    };
    (0..).zip(placed.windows(2)).zip(&phases).all(|((elapsed, pair), phase)| {
        let state = |cell| topology.resolve(cell).map_or(0, |cell| pair[0].get(cell));
        let near = phase.bounds().into_iter().flat_map(|bounds| bounds.expanded(range).cells());
        let is_right = |cell| {
            reference::next_state(rule, generation.wrapping_add(elapsed), cell, state)
                == pair[1].get(cell)
        };
        near.filter_map(|cell| topology.resolve(cell)).all(is_right)
    })
}
