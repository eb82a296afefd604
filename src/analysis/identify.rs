//! Finds out whether a pattern repeats, moves or dies.

use std::collections::BTreeMap;
use std::fmt;

use super::census::{Census, census};
use super::cycle::{Cycle, ObjectKind, fits_apgcode};
use super::fate::{Fate, WatchLimit, find_fate};
use super::objects::find_cycle;
use super::recurrence::{LONGEST_PERIOD, SavedGeneration};
use super::rotor::Rotor;
use super::rule_range::SeenArrangements;
use super::unwrap::unwrapped;
use super::watched_run::WatchedRun;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::geometry::Point;
use crate::library;
use crate::progress::Progress;
use crate::rule::{RuleRange, Topology};

/// How long to watch a pattern unless told otherwise.
pub(crate) const DEFAULT_WATCH_LIMIT: WatchLimit =
    WatchLimit { generations: LONGEST_PERIOD, extra_if_quick: 60_000 };
/// The longest period of an object that gets an apgcode, which needs every phase.
const MAX_CODED_PERIOD: u64 = 4096;
/// The largest population of a repeating pattern whose separate objects are counted.
const MAX_COUNTED_CELLS: u128 = 10_000;
/// The most cells in all of an object's phases for which its range of rules is found.
const MAX_RANGE_CELLS: u128 = 1 << 22;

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
        /// The objects that the pattern consists of, if there are several.
        objects: Option<Box<Census>>,
        /// The isotropic rules in which the pattern goes through the same phases.
        rules: Option<Box<RuleRange>>,
    },
    Dies {
        generation: u64,
    },
    Unknown {
        generation: u64,
        fate: Option<Fate>,
    },
}

pub(crate) fn identify(
    engines: &Engines,
    start: &Snapshot,
    limit: WatchLimit,
    progress: &Progress,
) -> Result<Identity, EngineError> {
    let mut last_kept = None;
    let mut identity = watch(engines, start, limit, &mut |kept| last_kept = Some(kept), progress)?;
    if let Identity::Repeats { cycle, objects, rules, .. } = &mut identity {
        let first = last_kept.expect("the first generation of a cycle is kept last");
        let rule = start.without_inert_marks().rule;
        let first = Snapshot::of_cells(rule, first.generation, first.cells.to_cells());
        *objects = separate_objects(engines, &first, progress)?.map(Box::new);
        *rules = rule_range(engines, &first, cycle.period, progress)?.map(Box::new);
    }
    Ok(identity)
}

/// The census of a repeating pattern, if it is small and has more than one object.
fn separate_objects(
    engines: &Engines,
    start: &Snapshot,
    progress: &Progress,
) -> Result<Option<Census>, EngineError> {
    if start.cells.population() > MAX_COUNTED_CELLS {
        return Ok(None);
    }
    let is_complete = |census: &Census| census.rows.iter().all(|row| row.class.is_some());
    let found = census(engines, start, &progress.unreported())?;
    Ok(Some(found).filter(|census| census.object_count() > 1 && is_complete(census)))
}

/// The range of rules of a pattern that has this `period`. A pattern with walls has none.
fn rule_range(
    engines: &Engines,
    start: &Snapshot,
    period: u64,
    progress: &Progress,
) -> Result<Option<RuleRange>, EngineError> {
    let is_large = start.cells.population().saturating_mul(period.into()) > MAX_RANGE_CELLS;
    if is_large || start.rule.local().is_none() || start.rule.marks().is_some() {
        return Ok(None);
    }
    let mut run = WatchedRun::new(engines, start, progress)?;
    let mut seen = SeenArrangements::new(&start.rule);
    for _ in 0..period {
        seen.add(&run.cells(progress)?, run.generation());
        run.step(progress)?;
    }
    Ok(seen.range())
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
    Ok(Identity::Repeats {
        cycle,
        from,
        settles_first,
        apgcode,
        name,
        rotor,
        objects: None,
        rules: None,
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

    /// The period with which the pattern repeats, or with which it makes objects.
    pub fn period(&self) -> Option<u64> {
        match *self {
            Self::Repeats { cycle, .. }
            | Self::Unknown { fate: Some(Fate::Makes { cycle, .. }), .. } => Some(cycle.period),
            _ => None,
        }
    }

    pub fn rules(&self) -> Option<&RuleRange> {
        if let Self::Repeats { rules, .. } = self { rules.as_deref() } else { None }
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
            Self::Repeats { cycle, from, settles_first, apgcode, name, rotor, objects, .. } => {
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
                let name = match (name, objects.as_deref().map(Census::in_words)) {
                    (Some(name), Some(objects)) => format!("{name} ({objects}): "),
                    (Some(name), None) => format!("{name}: "),
                    (None, Some(objects)) => format!("{objects}: "),
                    (None, None) => String::new(),
                };
                write!(f, "{name}{}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
            }
        }
    }
}
