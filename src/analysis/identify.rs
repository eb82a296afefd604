//! Finds out whether a pattern repeats, moves or dies.

use std::fmt;

use super::cycle::{Cycle, Kind, MAX_CODED_SIDE};
use crate::cells::Cells;
use crate::engine::{Engines, Extent, Failure, Snapshot, Universe};
use crate::geometry::Point;
use crate::library;
use crate::progress::Progress;
use crate::rule::{Surface, Topology};

/// How long to watch a pattern unless told otherwise.
pub(crate) const DEFAULT_GENERATIONS: u64 = 4096;
/// The longest period that gets an apgcode, for which every phase must be read back.
const MAX_CODED_PERIOD: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identity {
    Repeats {
        cycle: Cycle,
        /// The first generation that is part of the cycle.
        from: u64,
        /// Whether that is later than the generation that was given.
        settles_first: bool,
        apgcode: Option<String>,
        name: Option<&'static str>,
    },
    Dies {
        generation: u64,
    },
    Unknown {
        generation: u64,
    },
}

/// A generation that later ones are compared with.
struct Landmark {
    generation: u64,
    extent: Extent,
    cells: Cells,
}

fn cells_of(universe: &Universe, progress: &Progress) -> Result<Cells, Failure> {
    universe.cells(&progress.unseen())
}

impl Landmark {
    fn new(universe: &mut Universe, progress: &Progress) -> Result<Self, Failure> {
        Ok(Self {
            generation: universe.generation(),
            extent: universe.extent()?,
            cells: cells_of(universe, progress)?,
        })
    }

    /// The cycle, if the universe has come back to this. Counts only say when to compare cells.
    fn met_again(
        &self,
        universe: &mut Universe,
        progress: &Progress,
    ) -> Result<Option<Cycle>, Failure> {
        let outline =
            |extent: Extent| (extent.population, extent.bounds.map(|bounds| bounds.size()));
        if outline(universe.extent()?) != outline(self.extent) {
            return Ok(None);
        }
        let (rule, period) = (universe.rule(), universe.generation() - self.generation);
        let cycle = Cycle::between(&self.cells, &cells_of(universe, progress)?, period, rule);
        Ok(cycle.filter(|cycle| can_travel(rule.topology(), cycle.displacement)))
    }
}

/// Whether the grid looks the same after this move, so that the move will go on for ever.
fn can_travel(topology: Topology, displacement: Point) -> bool {
    matches!(topology.surface(), Surface::Torus { .. })
        || (displacement * topology.size()) == Point::ZERO
}

/// Runs `start` for up to so many `generations`.
pub(crate) fn identify(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Identity, Failure> {
    let start = &start.without_idle_marks();
    let mut universe = Universe::restore(engines, start, progress)?;
    let first = Landmark::new(&mut universe, progress)?;
    // Brent's method: a landmark that moves on at each power of two ends up inside any cycle.
    let mut latest: Option<Landmark> = None;
    for elapsed in 1..=generations.min(u64::MAX - start.generation) {
        if universe.extents()?.live.population == 0 {
            break;
        }
        progress.report(elapsed, generations)?;
        step(&mut universe, progress)?;
        for landmark in [Some(&first), latest.as_ref()].into_iter().flatten() {
            if let Some(cycle) = landmark.met_again(&mut universe, progress)? {
                return describe(engines, start, cycle, progress);
            }
        }
        if elapsed.is_power_of_two() {
            latest = Some(Landmark::new(&mut universe, progress)?);
        }
    }
    let generation = universe.generation();
    Ok(if universe.extents()?.live.population == 0 {
        Identity::Dies { generation }
    } else {
        Identity::Unknown { generation }
    })
}

fn step(universe: &mut Universe, progress: &Progress) -> Result<(), Failure> {
    universe.run_to(universe.generation() + 1, &progress.unseen())
}

/// Runs two copies a period apart to find where the cycle starts, and names the object.
fn describe(
    engines: &Engines,
    start: &Snapshot,
    cycle: Cycle,
    progress: &Progress,
) -> Result<Identity, Failure> {
    let copy = || Universe::restore(engines, start, &progress.unseen());
    let (mut behind, mut ahead) = (copy()?, copy()?);
    ahead.run_to(start.generation + cycle.period, &progress.unseen())?;
    while Landmark::new(&mut behind, progress)?.met_again(&mut ahead, progress)?.is_none() {
        step(&mut behind, progress)?;
        step(&mut ahead, progress)?;
    }
    let from = behind.generation();
    let is_small =
        behind.extent()?.bounds.is_some_and(|bounds| bounds.size().max_element() <= MAX_CODED_SIDE);
    let mut phases = Vec::new();
    while is_small && cycle.period <= MAX_CODED_PERIOD && (phases.len() as u64) < cycle.period {
        phases.push(cells_of(&behind, progress)?);
        step(&mut behind, progress)?;
    }
    let apgcode = cycle.apgcode(&phases, &start.rule);
    let name = apgcode.as_deref().and_then(|code| library::name_of(code, &start.rule));
    Ok(Identity::Repeats { cycle, from, settles_first: from > start.generation, apgcode, name })
}

impl Identity {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Repeats { cycle, .. } => cycle.kind().name(),
            Self::Dies { .. } => "dies",
            Self::Unknown { .. } => "unknown",
        }
    }
}

/// One line, such as `glider: spaceship, period 4, c/4 diagonal, moves (1, 1), xq4_153`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dies { generation } => write!(f, "dies at generation {generation}"),
            Self::Unknown { generation } => {
                write!(f, "unknown: no repeat by generation {generation}")
            }
            Self::Repeats { cycle, from, settles_first, apgcode, name } => {
                let Point { x, y } = cycle.displacement;
                let parts = [
                    Some(self.kind().to_owned()),
                    settles_first.then(|| format!("from generation {from}")),
                    (cycle.kind() != Kind::StillLife).then(|| format!("period {}", cycle.period)),
                    cycle.speed().map(|speed| format!("{speed}, moves ({x}, {y})")),
                    apgcode.clone(),
                ];
                let name = name.map_or(String::new(), |name| format!("{name}: "));
                write!(f, "{name}{}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
            }
        }
    }
}
