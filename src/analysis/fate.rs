//! Finds what becomes of a pattern that never repeats as a whole: it is a gun, a puffer or a rake,
//! or it settles into ash, or it just grows.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::cell_list::CellList;
use super::cycle::{Cycle, ObjectKind};
use super::objects::{Classifier, MAX_GROUP_CELLS, MAX_PERIOD, Object, ObjectClass};
use super::settle::{Ending, SettleLimits, settle};
use super::watched_run::WatchedRun;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::Topology;

/// The generations after which growth is first checked for. Each later check waits twice as long.
const FIRST_CHECK: u64 = 256;
/// The largest multiple of the population's growth period that is tried as a pattern's period.
const MAX_PERIOD_MULTIPLE: usize = 8;
/// The population above which a pattern can count as exploded.
const EXPLODED_POPULATION: u64 = 100_000;
/// The factor by which a pattern must also have grown to count as exploded.
const EXPLODED_FACTOR: u64 = 16;

/// Classes of object, each with its count, the commonest first.
pub(crate) type ObjectCounts = Vec<(Arc<ObjectClass>, u64)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// From `generation` on, the population repeats and the pattern consists of `objects`.
    Settles { generation: u64, objects: ObjectCounts },
    /// The pattern is a gun, a puffer or a rake, which makes `objects` in each `cycle`.
    Makes { cycle: Cycle, objects: ObjectCounts },
    /// The population grows, and no cycle was found.
    Grows,
}

/// Counts by class the objects gained from `before` to `after`. Returns `None` if any are lost.
fn count_new(before: &[Object], after: &[Object]) -> Option<ObjectCounts> {
    let mut changes: BTreeMap<&str, (&Arc<ObjectClass>, i64)> = BTreeMap::new();
    for (objects, sign) in [(after, 1), (before, -1)] {
        for Object { class, .. } in objects {
            let (_, change) = changes.entry(class.key()).or_insert((class, 0));
            *change += sign;
        }
    }
    let mut counts = ObjectCounts::new();
    for (class, change) in changes.into_values().filter(|&(_, change)| change != 0) {
        counts.push((class.clone(), change.try_into().ok()?));
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Some(counts)
}

impl Fate {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Settles { .. } => "settles",
            Self::Makes { cycle, .. } if cycle.displacement == Point::ZERO => "gun",
            Self::Makes { .. } if self.objects(false).next().is_none() => "rake",
            Self::Makes { .. } => "puffer",
            Self::Grows => "grows",
        }
    }

    /// The spaceships that the pattern emits if `ships` is true, or else the objects it leaves.
    pub fn objects(&self, ships: bool) -> impl Iterator<Item = &(Arc<ObjectClass>, u64)> {
        let objects = match self {
            Self::Settles { objects, .. } | Self::Makes { objects, .. } => &objects[..],
            Self::Grows => &[],
        };
        let is_ship = |class: &ObjectClass| class.cycle.kind() == ObjectKind::Spaceship;
        objects.iter().filter(move |(class, _)| is_ship(class) == ships)
    }
}

/// Writes one line, such as `gun, period 30; emits 1 × glider`.
impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MAX_LISTED: usize = 8;
        match self {
            Self::Grows => return f.write_str("grows, with no period in sight"),
            Self::Settles { generation, .. } => write!(f, "settles at generation {generation}")?,
            Self::Makes { cycle, .. } => {
                let speed = cycle.speed().map_or(String::new(), |speed| format!(", {speed}"));
                write!(f, "{}, period {}{speed}", self.kind(), cycle.period)?;
            }
        }
        for (verb, ships) in [("emits", true), ("leaves", false)] {
            let item =
                |(class, count): &(Arc<ObjectClass>, u64)| format!("{count} × {}", class.label());
            let mut items: Vec<_> = self.objects(ships).map(item).collect();
            if items.len() > MAX_LISTED {
                items.splice(MAX_LISTED.., ["and more".into()]);
            }
            if !items.is_empty() {
                write!(f, "; {verb} {}", items.join(", "))?;
            }
        }
        Ok(())
    }
}

/// How long to watch a pattern before giving up.
#[derive(Clone, Copy)]
pub(crate) struct WatchLimit {
    pub generations: u64,
    /// The further generations for which a small pattern is watched, as long as that stays quick.
    pub extra_if_quick: u64,
}

impl WatchLimit {
    pub fn exactly(generations: u64) -> Self {
        Self { generations, extra_if_quick: 0 }
    }
}

/// Finds the fate of `start`, whose rule must be on the unbounded plane. Returns `None` if the
/// pattern has done nothing recognisable within `limit`.
pub(super) fn find_fate(
    engines: &Engines,
    start: &Snapshot,
    limit: WatchLimit,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    /// The tile steps after which a run is no longer quick. They take about a tenth of a second.
    const QUICK_TILES: u64 = 4_000_000;
    assert_eq!(start.rule.topology(), Topology::UNBOUNDED);
    let mut run = WatchedRun::new(engines, start, progress)?;
    let mut classifier = Classifier::new(start.rule.clone());
    let extra = if run.tiles_stepped().is_some() { limit.extra_if_quick } else { 0 };
    let last = limit.generations.saturating_add(extra).min(u64::MAX - start.generation);
    let population = EXPLODED_POPULATION.max(run.population().saturating_mul(EXPLODED_FACTOR));
    loop {
        let elapsed = run.elapsed() as u64;
        progress.report(elapsed, last)?;
        let is_extra = elapsed >= limit.generations;
        let end = if is_extra { last } else { limit.generations };
        let tiles_stepped = if is_extra { QUICK_TILES } else { u64::MAX };
        let generations = FIRST_CHECK.max(2 * elapsed).min(end).min(last);
        let limits = SettleLimits { generations, population, tiles_stepped };
        match settle(&mut run, &mut classifier, limits, progress)? {
            Ending::Settles(mut ash) => {
                ash.objects.retain(|object| !object.class.cells.is_only_walls(&start.rule));
                let generation = start.generation + ash.lifespan;
                let objects = count_new(&[], &ash.objects).unwrap_or_default();
                return Ok(Some(Fate::Settles { generation, objects }));
            }
            Ending::Explodes => return Ok(Some(Fate::Grows)),
            Ending::Unsettled => {}
        }
        let is_over = run.elapsed() as u64 >= last || (run.elapsed() as u64) < generations;
        let growth_period = growth_period(run.populations());
        let multiples = |period| (1..=MAX_PERIOD_MULTIPLE).map(move |times| period * times);
        for period in growth_period.into_iter().flat_map(multiples) {
            if let Some(fate) = find_production(&mut run, &mut classifier, period, progress)? {
                return Ok(Some(fate));
            }
        }
        if is_over {
            let grows = growth_period.is_some() || keeps_growing(run.populations());
            return Ok(grows.then_some(Fate::Grows));
        }
    }
}

/// The shortest period with which the population's gains repeat over the second half of the run.
///
/// The gain in one period may depend on the phase, as it does for a puffer that leaves beacons.
fn growth_period(populations: &[u64]) -> Option<usize> {
    let recent = &populations[populations.len() / 2..];
    (1..=recent.len() / 4).filter(|_| recent.len() >= 64).find(|&period| {
        let gain = |at: usize| recent[at + period].wrapping_sub(recent[at]);
        recent[period] > recent[0]
            && (0..recent.len() - 2 * period).all(|at| gain(at) == gain(at + period))
    })
}

/// Whether the population is large, and grew by half in each of the last two doublings of time.
fn keeps_growing(populations: &[u64]) -> bool {
    let [early, middle, late] = [4, 2, 1].map(|part| populations[(populations.len() - 1) / part]);
    late >= 5000 && late / 3 > middle / 2 && middle / 3 > early / 2
}

/// Tests whether the pattern is a gun, a puffer or a rake with this `period`.
///
/// At three moments a period apart, it splits the cells into known objects and a remainder. The
/// remainder must repeat, and the same new objects must appear in both periods.
fn find_production(
    run: &mut WatchedRun,
    classifier: &mut Classifier,
    period: usize,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    /// The number of generations that are overlaid to see which cells belong together.
    const OVERLAID: usize = 4;
    let first = run.generation();
    let mut moments = [const { Vec::<CellList>::new() }; 3];
    for elapsed in 0..2 * period + OVERLAID {
        for (n, phases) in moments.iter_mut().enumerate() {
            if (n * period..n * period + OVERLAID).contains(&elapsed) {
                phases.push(run.cells(progress)?);
            }
        }
        run.step(progress)?;
    }
    let [early, middle, late] =
        [0, 1, 2].map(|n| SplitCells::new(&moments[n], first + (n * period) as u64, classifier));
    let production = |before: &SplitCells, after: &SplitCells| {
        let cycle = Cycle::between(&before.rest, &after.rest, period as u64, classifier.rule())?;
        let made = count_new(&before.objects, &after.objects).filter(|made| !made.is_empty())?;
        Some((cycle, made))
    };
    let both = production(&early, &middle).zip(production(&middle, &late));
    let Some(((cycle, objects), (next_cycle, next_objects))) = both else { return Ok(None) };
    let [keys, next_keys] = [&objects, &next_objects]
        .map(|made| Vec::from_iter(made.iter().map(|(class, count)| (class.key(), *count))));
    Ok((cycle == next_cycle && keys == next_keys).then_some(Fate::Makes { cycle, objects }))
}

/// The cells of one generation, split into the objects that repeat on their own and the rest.
pub(super) struct SplitCells {
    pub objects: Vec<Object>,
    pub rest: CellList,
}

impl SplitCells {
    /// Splits the first of some consecutive `phases`, which is at `generation`.
    pub fn new(phases: &[CellList], generation: u64, classifier: &mut Classifier) -> Self {
        let range = i64::from(classifier.rule().range());
        let mut objects = Vec::new();
        let mut rest = phases[0].clone();
        let envelope = CellList::envelope(phases);
        // The second round separates objects that lie close together, such as a row of blinkers.
        for reach in [2 * range, range] {
            let mut unclassified = Vec::new();
            for group in rest.islands_within(&envelope, reach) {
                if group.len() <= MAX_GROUP_CELLS
                    && let Some(found) = classifier.objects(&group, generation, MAX_PERIOD)
                {
                    objects.extend(found);
                } else {
                    unclassified.push(group);
                }
            }
            rest = CellList::union(&unclassified);
        }
        Self { objects, rest }
    }
}
