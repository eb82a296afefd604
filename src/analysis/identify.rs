//! Finds out whether a pattern repeats, moves or dies.

use std::collections::BTreeMap;
use std::fmt;

use super::cycle::{Cycle, MAX_CODED_SIDE, ObjectKind};
use super::fate::{Fate, Horizon, fate};
use super::objects::orbit;
use super::rotor::Rotor;
use super::run::Run;
use super::shape::Shape;
use super::unwrap::unwrapped;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::geometry::Point;
use crate::library;
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// How long to watch a pattern unless told otherwise.
pub(crate) const USUAL_HORIZON: Horizon = Horizon { generations: 4096, if_quick: 60_000 };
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
        /// For an oscillator that has an apgcode, or would but for its rule.
        rotor: Option<Rotor>,
    },
    Dies {
        generation: u64,
    },
    Unknown {
        generation: u64,
        fate: Option<Fate>,
    },
}

/// A generation that later ones are compared with.
struct Landmark {
    generation: u64,
    population: u64,
    cells: Shape,
}

impl Landmark {
    fn new(run: &Run, progress: &Progress) -> Result<Self, EngineError> {
        Ok(Self {
            generation: run.generation(),
            population: run.population(),
            cells: run.cells(progress)?,
        })
    }

    /// The cycle, if the run has come back to this. Populations only say when to compare cells.
    fn met_again(
        &self,
        run: &Run,
        rule: &Rule,
        progress: &Progress,
    ) -> Result<Option<Cycle>, EngineError> {
        let period = run.generation() - self.generation;
        if run.population() != self.population {
            return Ok(None);
        }
        Ok(Cycle::between(&self.cells, &run.cells(progress)?, period, rule))
    }
}

pub(crate) fn identify(
    engines: &Engines,
    start: &Snapshot,
    horizon: Horizon,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    watch(engines, start, horizon, &mut |_| {}, progress)
}

/// Identifies the pattern, and hands some of the generations that it passes to `keep`.
fn watch(
    engines: &Engines,
    start: &Snapshot,
    horizon: Horizon,
    keep: &mut dyn FnMut(Landmark),
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let start = &start.without_inert_marks();
    let mut run = Run::new(engines, start, progress)?;
    let rule = &start.rule;
    let first = Landmark::new(&run, progress)?;
    // Brent's method: a landmark that moves on at each power of two ends up inside any cycle.
    let mut latest: Option<Landmark> = None;
    for elapsed in 1..=horizon.generations.min(u64::MAX - start.generation) {
        if run.population() == 0 {
            break;
        }
        progress.report(elapsed, horizon.generations)?;
        run.step(progress)?;
        for landmark in [Some(&first), latest.as_ref()].into_iter().flatten() {
            if let Some(cycle) = landmark.met_again(&run, rule, progress)? {
                return describe(engines, start, cycle, keep, progress);
            }
        }
        if elapsed.is_power_of_two() {
            latest.replace(Landmark::new(&run, progress)?).map(&mut *keep);
        }
    }
    let generation = run.generation();
    latest.map(&mut *keep);
    if run.population() == 0 {
        keep(Landmark::new(&run, progress)?);
        return Ok(Identity::Dies { generation });
    }
    drop(run);
    let is_on_plane = rule.topology() == Topology::UNBOUNDED;
    let fate = is_on_plane.then(|| fate(engines, start, horizon, progress)).transpose()?.flatten();
    Ok(Identity::Unknown { generation, fate })
}

/// The cycle after which the pattern is exactly itself again, marks and all, within so many `generations`.
pub(crate) fn recurrence(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Option<Cycle>, EngineError> {
    let mut run = Run::with_marks(engines, start, progress)?;
    let first = Landmark::new(&run, progress)?;
    for _ in 0..generations.min(u64::MAX - start.generation) {
        run.step(progress)?;
        if let Some(cycle) = first.met_again(&run, &start.rule, progress)? {
            return Ok(Some(cycle));
        } else if run.population() > first.population.saturating_mul(16).max(4096) {
            // It is exploding, and each generation would take longer than the last.
            break;
        }
    }
    Ok(None)
}

/// What [`settling`] has found.
pub(crate) struct Settling {
    /// The generation at which the pattern settles, if it does in time.
    pub generation: Option<u64>,
    /// The last cells that were kept up to that generation, or else up to the limit. A run that
    /// starts from them need not compute the generations before them again.
    pub checkpoint: Snapshot,
}

/// Watches whether the pattern settles within a number of `generations`.
pub(crate) fn settling(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Settling, EngineError> {
    // To see that it has settled takes a while longer.
    let longest = generations.saturating_mul(2).max(USUAL_HORIZON.generations);
    let limit = start.generation.saturating_add(generations);
    let mut horizon = USUAL_HORIZON;
    let mut kept = BTreeMap::new();
    // The watch leaves out the marks of a History or Super rule, so its cells are not the whole.
    let mut keep = |Landmark { generation, cells, .. }| {
        if start.rule.marks().is_none() && generation <= limit {
            kept.insert(generation, cells.to_cells());
        }
    };
    let generation = loop {
        let identity = watch(engines, start, horizon, &mut keep, progress)?;
        let goes_on = matches!(identity, Identity::Unknown { fate: Some(_), .. });
        if identity.settles_at().is_some() || goes_on || horizon.generations >= longest {
            break identity.settles_at().filter(|&settled| settled <= limit);
        }
        horizon.generations = horizon.generations.saturating_mul(4).min(longest);
    };
    let checkpoint = match kept.into_iter().rfind(|(at, _)| *at <= generation.unwrap_or(limit)) {
        Some((at, cells)) => Snapshot::of_cells(start.rule.clone(), at, cells),
        None => start.clone(),
    };
    Ok(Settling { generation, checkpoint })
}

/// Runs two copies a period apart to find where the cycle starts, and names the object.
fn describe(
    engines: &Engines,
    start: &Snapshot,
    cycle: Cycle,
    keep: &mut dyn FnMut(Landmark),
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let mut behind = Run::new(engines, start, progress)?;
    let mut ahead = Run::new(engines, start, progress)?;
    (0..cycle.period).try_for_each(|_| ahead.step(progress))?;
    while behind.population() != ahead.population()
        || Landmark::new(&behind, progress)?.met_again(&ahead, &start.rule, progress)?.is_none()
    {
        behind.step(progress)?;
        ahead.step(progress)?;
    }
    // Only what would do the same on the plane has an apgcode.
    let from = behind.generation();
    let plane = start.rule.unbounded();
    let entry = Landmark::new(&behind, progress)?;
    let cells = unwrapped(&entry.cells, start.rule.topology());
    keep(entry);
    let is_small =
        cells.bounds().is_some_and(|bounds| bounds.size().max_element() <= MAX_CODED_SIDE);
    let is_worth_it =
        is_small && cycle.period <= MAX_CODED_PERIOD && plane.topology() == Topology::UNBOUNDED;
    let orbit = is_worth_it.then(|| orbit(&cells, &plane, from, cycle.period)).flatten();
    let phases = orbit
        .as_ref()
        .filter(|orbit| orbit.0 == cycle)
        .map(|(_, phases)| &phases[..phases.len() - 1]);
    let apgcode = phases.and_then(|phases| cycle.apgcode(phases, &plane));
    let name = apgcode.as_deref().and_then(|code| library::name_of(code, &start.rule));
    let rotor = phases.filter(|_| cycle.kind() == ObjectKind::Oscillator).and_then(Rotor::of);
    Ok(Identity::Repeats {
        cycle,
        from,
        settles_first: from > start.generation,
        apgcode,
        name,
        rotor,
    })
}

impl Identity {
    /// The generation from which nothing new happens, if there is one.
    pub fn settles_at(&self) -> Option<u64> {
        match *self {
            Self::Repeats { from: generation, .. }
            | Self::Dies { generation }
            | Self::Unknown { fate: Some(Fate::Settles { generation, .. }), .. } => {
                Some(generation)
            }
            Self::Unknown { .. } => None,
        }
    }

    /// The cycle of a spaceship, or of the engine of a puffer or a rake.
    pub fn movement(&self) -> Option<Cycle> {
        match *self {
            Self::Repeats { cycle, .. }
            | Self::Unknown { fate: Some(Fate::Makes { cycle, .. }), .. } => {
                Some(cycle).filter(|cycle| cycle.kind() == ObjectKind::Spaceship)
            }
            _ => None,
        }
    }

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
            Self::Unknown { fate: Some(fate), .. } => fate.fmt(f),
            Self::Unknown { generation, .. } => {
                write!(f, "unknown: no repeat by generation {generation}")
            }
            Self::Repeats { cycle, from, settles_first, apgcode, name, rotor } => {
                let Point { x, y } = cycle.displacement;
                let parts = [
                    Some(self.kind().to_owned()),
                    settles_first.then(|| format!("from generation {from}")),
                    (cycle.kind() != ObjectKind::StillLife)
                        .then(|| format!("period {}", cycle.period)),
                    cycle.speed().map(|speed| format!("{speed}, moves ({x}, {y})")),
                    rotor.as_ref().map(|rotor| {
                        format!("heat {:.1}, volatility {:.2}", rotor.heat(), rotor.volatility())
                    }),
                    apgcode.clone(),
                ];
                let name = name.map_or(String::new(), |name| format!("{name}: "));
                write!(f, "{name}{}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
            }
        }
    }
}
