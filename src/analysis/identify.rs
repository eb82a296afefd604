//! Finds out whether a pattern repeats, moves or dies.

use std::collections::BTreeMap;
use std::fmt;

use super::cell_list::CellList;
use super::cycle::{Cycle, ObjectKind, fits_apgcode};
use super::fate::{Fate, WatchLimit, find_fate};
use super::objects::find_cycle;
use super::rotor::Rotor;
use super::unwrap::unwrapped;
use super::watched_run::WatchedRun;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::geometry::Point;
use crate::library;
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// How long to watch a pattern unless told otherwise.
pub(crate) const DEFAULT_WATCH_LIMIT: WatchLimit =
    WatchLimit { generations: 4096, extra_if_quick: 60_000 };
/// The longest period of an object that gets an apgcode, which needs every phase.
const MAX_CODED_PERIOD: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identity {
    Repeats {
        cycle: Cycle,
        /// The first generation that is part of the cycle.
        from: u64,
        /// Whether `from` is later than the generation that the pattern started at.
        settles_first: bool,
        apgcode: Option<String>,
        name: Option<&'static str>,
        /// The cells' periods, for an oscillator that has an apgcode or would in a two-state rule.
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
struct SavedGeneration {
    generation: u64,
    population: u64,
    cells: CellList,
}

impl SavedGeneration {
    fn new(run: &WatchedRun, progress: &Progress) -> Result<Self, EngineError> {
        let cells = run.cells(progress)?;
        Ok(Self { generation: run.generation(), population: run.population(), cells })
    }

    /// The cycle, if `run` now has these cells again. Equal populations only say when to compare.
    fn cycle_to(
        &self,
        run: &WatchedRun,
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
    limit: WatchLimit,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    watch(engines, start, limit, &mut |_| {}, progress)
}

/// Identifies the pattern, and passes some of the generations that it goes through to `keep`.
fn watch(
    engines: &Engines,
    start: &Snapshot,
    limit: WatchLimit,
    keep: &mut dyn FnMut(SavedGeneration),
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let start = &start.without_inert_marks();
    let mut run = WatchedRun::new(engines, start, progress)?;
    let rule = &start.rule;
    let first = SavedGeneration::new(&run, progress)?;
    // Brent's method: a generation that is saved anew at each power of two ends up in any cycle.
    let mut latest: Option<SavedGeneration> = None;
    for elapsed in 1..=limit.generations.min(u64::MAX - start.generation) {
        if run.population() == 0 {
            break;
        }
        progress.report(elapsed, limit.generations)?;
        run.step(progress)?;
        for saved in [Some(&first), latest.as_ref()].into_iter().flatten() {
            if let Some(cycle) = saved.cycle_to(&run, rule, progress)? {
                return describe(engines, start, cycle, keep, progress);
            }
        }
        if elapsed.is_power_of_two()
            && let Some(previous) = latest.replace(SavedGeneration::new(&run, progress)?)
        {
            keep(previous);
        }
    }
    let generation = run.generation();
    latest.into_iter().for_each(&mut *keep);
    if run.population() == 0 {
        keep(SavedGeneration::new(&run, progress)?);
        return Ok(Identity::Dies { generation });
    }
    drop(run);
    let is_on_plane = rule.topology() == Topology::UNBOUNDED;
    let fate = if is_on_plane { find_fate(engines, start, limit, progress)? } else { None };
    Ok(Identity::Unknown { generation, fate })
}

/// Finds the cycle, of at most `generations`, after which `start` is exactly itself, marks and all.
pub(crate) fn recurrence(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Option<Cycle>, EngineError> {
    let mut run = WatchedRun::with_marks(engines, start, progress)?;
    let first = SavedGeneration::new(&run, progress)?;
    for _ in 0..generations.min(u64::MAX - start.generation) {
        run.step(progress)?;
        if let Some(cycle) = first.cycle_to(&run, &start.rule, progress)? {
            return Ok(Some(cycle));
        } else if run.population() > first.population.saturating_mul(16).max(4096) {
            // The pattern is exploding, and each generation would take longer than the last.
            break;
        }
    }
    Ok(None)
}

pub(crate) struct Settling {
    /// The generation at which the pattern settles, if it does in time.
    pub generation: Option<u64>,
    /// The last snapshot that was saved up to that generation, or else up to the limit. A run that
    /// starts from it need not compute the earlier generations again.
    pub checkpoint: Snapshot,
}

/// Watches whether the pattern settles within a number of `generations`.
pub(crate) fn settling(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Settling, EngineError> {
    // Proving that a pattern has settled takes a while longer than the settling does.
    let longest = generations.saturating_mul(2).max(DEFAULT_WATCH_LIMIT.generations);
    let last = start.generation.saturating_add(generations);
    let mut limit = DEFAULT_WATCH_LIMIT;
    let mut kept = BTreeMap::new();
    // `watch` leaves out the marks of a History or Super rule, so its cells are incomplete there.
    let mut keep = |SavedGeneration { generation, cells, .. }| {
        if start.rule.marks().is_none() && generation <= last {
            kept.insert(generation, cells.to_cells());
        }
    };
    let generation = loop {
        let identity = watch(engines, start, limit, &mut keep, progress)?;
        let has_fate = matches!(identity, Identity::Unknown { fate: Some(_), .. });
        if identity.settles_at().is_some() || has_fate || limit.generations >= longest {
            break identity.settles_at().filter(|&settled| settled <= last);
        }
        limit.generations = limit.generations.saturating_mul(4).min(longest);
    };
    let checkpoint = match kept.into_iter().rfind(|(at, _)| *at <= generation.unwrap_or(last)) {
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
    keep: &mut dyn FnMut(SavedGeneration),
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let mut behind = WatchedRun::new(engines, start, progress)?;
    let mut ahead = WatchedRun::new(engines, start, progress)?;
    (0..cycle.period).try_for_each(|_| ahead.step(progress))?;
    while behind.population() != ahead.population()
        || SavedGeneration::new(&behind, progress)?
            .cycle_to(&ahead, &start.rule, progress)?
            .is_none()
    {
        behind.step(progress)?;
        ahead.step(progress)?;
    }
    let from = behind.generation();
    let plane = start.rule.unbounded();
    let cycle_start = SavedGeneration::new(&behind, progress)?;
    let cells = unwrapped(&cycle_start.cells, start.rule.topology());
    keep(cycle_start);
    // Only an object that would have the same cycle on the unbounded plane gets an apgcode.
    let may_have_code = fits_apgcode(&cells)
        && cycle.period <= MAX_CODED_PERIOD
        && plane.topology() == Topology::UNBOUNDED;
    let on_plane = may_have_code.then(|| find_cycle(&cells, &plane, from, cycle.period)).flatten();
    let on_plane = on_plane.filter(|(plane_cycle, _)| *plane_cycle == cycle);
    let phases = on_plane.as_ref().map(|(_, phases)| &phases[..phases.len() - 1]);
    let apgcode = phases.and_then(|phases| cycle.apgcode(phases, &plane));
    let name = apgcode.as_deref().and_then(|code| library::name_of(code, &start.rule));
    let rotor = phases.filter(|_| cycle.kind() == ObjectKind::Oscillator).and_then(Rotor::of);
    let settles_first = from > start.generation;
    Ok(Identity::Repeats { cycle, from, settles_first, apgcode, name, rotor })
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

    /// The cycle of a pattern that moves: a spaceship, a puffer or a rake.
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

/// Writes one line, such as `glider: spaceship, period 4, c/4 diagonal, moves (1, 1), xq4_153`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dies { generation } => write!(f, "dies at generation {generation}"),
            Self::Unknown { fate: Some(fate), .. } => fate.fmt(f),
            Self::Unknown { generation, .. } => {
                write!(f, "unknown: no repeat by generation {generation}")
            }
            Self::Repeats { cycle, from, settles_first, apgcode, name, rotor } => {
                let Cycle { period, displacement: Point { x, y } } = *cycle;
                let parts = [
                    Some(self.kind().to_owned()),
                    settles_first.then(|| format!("from generation {from}")),
                    (cycle.kind() != ObjectKind::StillLife).then(|| format!("period {period}")),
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
