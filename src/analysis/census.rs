//! Counts the objects in a settled pattern.

use std::collections::BTreeMap;

use super::objects::{Classifier, Group, MAX_GROUP, islands};
use crate::cells::Cells;
use crate::engine::{Engines, Failure, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::library;
use crate::pattern::is_apgcode;
use crate::progress::Progress;
use crate::rule::{Topology, WALL};

/// Cells that come near each other within so many generations are looked at together. That keeps
/// the far-flung parts of a pentadecathlon or a queen bee shuttle in one group.
const LOOKAHEAD: u64 = 30;

/// All the objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub apgcode: Option<String>,
    /// The common name; without an apgcode, a description.
    pub name: Option<String>,
    pub places: Vec<Rect>,
}

impl Row {
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.apgcode.as_deref()).unwrap_or_default()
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
) -> Result<Census, Failure> {
    let (rule, generation) = (&snapshot.rule.unmarked(), snapshot.generation);
    let mut universe = Universe::restore(engines, snapshot, &progress.unseen())?;
    // Of the marks only walls matter, and what is near one is left unclassified.
    let cells_of = |universe: &Universe| -> Result<Cells, Failure> {
        let mut cells = universe.cells(&progress.unseen())?;
        if universe.rule().marks().is_some() {
            cells.map_states(|state| if state == WALL { WALL } else { state % 2 });
        }
        Ok(cells)
    };
    let is_of_rule = |&(_, state): &(Point, u8)| u16::from(state) < rule.states();
    let cells = cells_of(&universe)?;
    let mut ground = cells.clone();
    for elapsed in 1..=LOOKAHEAD {
        progress.report(elapsed, 4 * LOOKAHEAD)?;
        universe.run_to(generation.saturating_add(elapsed), &progress.unseen())?;
        ground.merge(&cells_of(&universe)?);
    }

    // Two cells can share a neighbour if they are this near.
    let reach = 2 * i64::from(rule.range());
    let mut classifier =
        rule.on(Topology::UNBOUNDED).ok().map(|rule| Classifier::new(rule, generation));
    let mut found: BTreeMap<String, Vec<Rect>> = BTreeMap::new();
    let mut unclassified = Vec::new();
    let (mut done, total) = (0, ground.population());
    let mut visit = || {
        done += 1;
        progress.report(total + 3 * done, 4 * total)
    };
    cells.try_for_each_run(|run| -> Result<(), Failure> {
        let group = take_group(&mut ground, &cells, run.start, rule.topology(), reach, &mut visit)?;
        let mut classify = |group: &Group| {
            classifier.as_mut().filter(|_| group.iter().all(is_of_rule))?.objects(group)
        };
        // A group that does not repeat may be ash with a glider flying by.
        let parts = match classify(&group) {
            None if group.len() <= 16 * MAX_GROUP => islands(&group, reach),
            _ => vec![group],
        };
        for part in parts {
            match classify(&part) {
                Some(objects) => objects
                    .into_iter()
                    .for_each(|(code, at)| found.entry(code).or_default().push(at)),
                None => unclassified.extend(
                    part.iter()
                        .filter(|cell| is_of_rule(cell))
                        .map(|&(cell, _)| Rect::spanning(cell, cell))
                        .reduce(Rect::union),
                ),
            }
        }
        Ok(())
    })?;

    let row = |(label, places): (String, Vec<Rect>)| match is_apgcode(&label) {
        true => Row {
            name: library::name_of(&label, rule).map(String::from),
            apgcode: Some(label),
            places,
        },
        false => Row { apgcode: None, name: Some(label), places },
    };
    let mut rows: Vec<Row> = found.into_iter().map(row).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.places.len()));
    rows.extend((!unclassified.is_empty()).then(|| row(("unclassified".into(), unclassified))));
    Ok(Census { generation, rows })
}

/// Removes from `ground` all that hangs together with `seed`, and returns the `cells` on it.
///
/// The group's coordinates go on past a joined edge, so an object that lies across it stays whole.
fn take_group<E>(
    ground: &mut Cells,
    cells: &Cells,
    seed: Point,
    topology: Topology,
    reach: i64,
    visit: &mut impl FnMut() -> Result<(), E>,
) -> Result<Group, E> {
    let mut group = Group::new();
    let mut take = |place: Point, frontier: &mut Vec<Point>| {
        if let Some(cell) = topology.resolve(place).filter(|&cell| ground.get(cell) != 0) {
            ground.set(cell, 0);
            frontier.push(place);
            group.extend(Some((place, cells.get(cell))).filter(|cell| cell.1 != 0));
        }
    };
    let mut frontier = Vec::new();
    take(seed, &mut frontier);
    while let Some(place) = frontier.pop() {
        visit()?;
        Rect::spanning(place - reach, place + reach)
            .cells()
            .for_each(|near| take(near, &mut frontier));
    }
    Ok(group)
}
