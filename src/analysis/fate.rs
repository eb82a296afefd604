//! What becomes of a pattern that never repeats as a whole: a gun, a puffer, a rake or ash.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::cycle::{Cycle, ObjectKind};
use super::objects::{Classifier, MAX_GROUP, MAX_PERIOD, Object, Species};
use super::run::Run;
use super::settle::{Ending, Limits, settle};
use super::shape::Shape;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::Topology;

/// Growth is first looked for after so many generations, and then whenever they have doubled.
const FIRST_CHECK: u64 = 256;
/// The period of a gun or a puffer may be up to so many times that of its population's growth.
const MOST_MULTIPLE: usize = 8;
/// A pattern has exploded at so many cells, or at so many times those that it started with.
const EXPLODED: (u64, u64) = (100_000, 16);

/// Kinds of object, each with its count, the commonest first.
pub(crate) type Tally = Vec<(Arc<Species>, u64)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// From this generation on, its population repeats.
    Settles {
        generation: u64,
        objects: Tally,
    },
    /// Its engine comes back with this cycle, having made these objects.
    Makes {
        cycle: Cycle,
        objects: Tally,
    },
    Grows,
}

fn tally(objects: impl IntoIterator<Item = (Arc<Species>, i64)>) -> Option<Tally> {
    let mut counts: BTreeMap<String, (Arc<Species>, i64)> = BTreeMap::new();
    for (species, count) in objects {
        counts.entry(species.key().into()).or_insert((species, 0)).1 += count;
    }
    let counts = counts.into_values().filter(|count| count.1 != 0);
    let mut tally: Tally = counts
        .map(|(species, count)| Some((species, count.try_into().ok()?)))
        .collect::<Option<_>>()?;
    tally.sort_by_key(|count| std::cmp::Reverse(count.1));
    Some(tally)
}

fn each(objects: &[Object], count: i64) -> impl Iterator<Item = (Arc<Species>, i64)> {
    objects.iter().map(move |object| (object.species.clone(), count))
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

    /// Those that it emits, which are `ships`, or else those that it leaves.
    pub fn objects(&self, ships: bool) -> impl Iterator<Item = &(Arc<Species>, u64)> {
        let objects = match self {
            Self::Settles { objects, .. } | Self::Makes { objects, .. } => &objects[..],
            Self::Grows => &[],
        };
        objects
            .iter()
            .filter(move |(species, _)| (species.cycle.kind() == ObjectKind::Spaceship) == ships)
    }
}

/// Such as `gun, period 30; in each it emits 1 glider`.
impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MOST_LISTED: usize = 8;
        match self {
            Self::Grows => return f.write_str("grows, with no period in sight"),
            Self::Settles { generation, .. } => write!(f, "settles at generation {generation}")?,
            Self::Makes { cycle, .. } => {
                let speed = cycle.speed().map_or(String::new(), |speed| format!(", {speed}"));
                write!(f, "{}, period {}{speed}", self.kind(), cycle.period)?;
            }
        }
        for (verb, ships) in [("emits", true), ("leaves", false)] {
            let mut items: Vec<_> = self
                .objects(ships)
                .map(|(species, count)| format!("{count} × {}", species.label()))
                .collect();
            if items.len() > MOST_LISTED {
                items.splice(MOST_LISTED.., ["and more".into()]);
            }
            if !items.is_empty() {
                write!(f, "; {verb} {}", items.join(", "))?;
            }
        }
        Ok(())
    }
}

/// How long to watch.
#[derive(Clone, Copy)]
pub(crate) struct Horizon {
    pub generations: u64,
    /// A small pattern may be watched for so many more, as long as that is quick.
    pub if_quick: u64,
}

impl Horizon {
    pub fn exactly(generations: u64) -> Self {
        Self { generations, if_quick: 0 }
    }
}

/// None if it has done nothing that can be named within the `horizon`. The rule must be on the plane.
pub(super) fn fate(
    engines: &Engines,
    start: &Snapshot,
    horizon: Horizon,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    /// About a tenth of a second.
    const QUICK_WORK: u64 = 4_000_000;
    assert_eq!(start.rule.topology(), Topology::UNBOUNDED);
    let mut run = Run::new(engines, start, progress)?;
    let mut classifier = Classifier::new(start.rule.clone());
    let more = if run.work().is_some() { horizon.if_quick } else { 0 };
    let last = horizon.generations.saturating_add(more).min(u64::MAX - start.generation);
    let population = EXPLODED.0.max(run.population().saturating_mul(EXPLODED.1));
    loop {
        let elapsed = run.elapsed() as u64;
        progress.report(elapsed, last)?;
        let (end, work) = if elapsed < horizon.generations {
            (horizon.generations, u64::MAX)
        } else {
            (last, QUICK_WORK)
        };
        let generations = FIRST_CHECK.max(2 * elapsed).min(end).min(last);
        match settle(&mut run, &mut classifier, Limits { generations, population, work }, progress)?
        {
            Ending::Settles(mut ash) => {
                ash.objects.retain(|object| !object.species.cells.is_only_walls(&start.rule));
                let objects = tally(each(&ash.objects, 1)).unwrap_or_default();
                return Ok(Some(Fate::Settles {
                    generation: start.generation + ash.lifespan,
                    objects,
                }));
            }
            Ending::Explodes => return Ok(Some(Fate::Grows)),
            Ending::Unsettled => {}
        }
        let is_over = run.elapsed() as u64 >= last || (run.elapsed() as u64) < generations;
        let period = growth_period(run.populations());
        for period in period
            .into_iter()
            .flat_map(|period| (1..=MOST_MULTIPLE).map(move |times| period * times))
        {
            if let Some(fate) = engine(&mut run, &mut classifier, period, progress)? {
                return Ok(Some(fate));
            }
        }
        if is_over {
            return Ok(
                (period.is_some() || keeps_growing(run.populations())).then_some(Fate::Grows)
            );
        }
    }
}

/// The shortest period with which the population's gains have repeated, for the last half of the time.
///
/// The gain may depend on the phase, as where beacons are left.
fn growth_period(populations: &[u64]) -> Option<usize> {
    let recent = &populations[populations.len() / 2..];
    (1..=recent.len() / 4).filter(|_| recent.len() >= 64).find(|&period| {
        let gain = |at: usize| recent[at + period].wrapping_sub(recent[at]);
        recent[period] > recent[0]
            && (0..recent.len() - 2 * period).all(|at| gain(at) == gain(at + period))
    })
}

fn keeps_growing(populations: &[u64]) -> bool {
    let [early, middle, late] = [4, 2, 1].map(|part| populations[(populations.len() - 1) / part]);
    late >= 5000 && late / 3 > middle / 2 && middle / 3 > early / 2
}

/// Parts the cells into objects and an engine, at three times a `period` apart, and compares those.
fn engine(
    run: &mut Run,
    classifier: &mut Classifier,
    period: usize,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    /// So many generations of cells are laid over each other, to see what hangs together.
    const WINDOW: usize = 4;
    let first = run.generation();
    let mut views = [const { Vec::<Shape>::new() }; 3];
    for elapsed in 0..2 * period + WINDOW {
        for (_, view) in views
            .iter_mut()
            .enumerate()
            .filter(|(n, _)| (n * period..n * period + WINDOW).contains(&elapsed))
        {
            view.push(run.cells(progress)?);
        }
        run.step(progress)?;
    }
    let range = i64::from(classifier.rule().range());
    let [a, b, c] = [0, 1, 2].map(|n| {
        let generation = first + (n * period) as u64;
        let phases = &views[n];
        let mut objects = Vec::new();
        let mut rest = phases[0].clone();
        // What lies close together, such as a row of blinkers, is parted in a second round.
        for reach in [2 * range, range] {
            let mut is_object = |group: &Shape| {
                let found = (group.len() <= MAX_GROUP)
                    .then(|| classifier.objects(group, generation, MAX_PERIOD));
                found.flatten().map(|found| objects.extend(found)).is_some()
            };
            let groups = rest.parts_on(phases, reach);
            rest = groups
                .iter()
                .filter(|group| !is_object(group))
                .flat_map(|group| group.iter().copied())
                .collect();
        }
        (objects, rest)
    });
    let advance = |before: &(Vec<Object>, Shape), after: &(Vec<Object>, Shape)| {
        let cycle = Cycle::between(&before.1, &after.1, period as u64, classifier.rule())?;
        Some((
            cycle,
            tally(each(&after.0, 1).chain(each(&before.0, -1))).filter(|made| !made.is_empty())?,
        ))
    };
    let outline = |(cycle, made): &(Cycle, Tally)| {
        (
            *cycle,
            made.iter()
                .map(|(species, count)| (species.key().to_owned(), *count))
                .collect::<Vec<_>>(),
        )
    };
    let both = advance(&a, &b)
        .zip(advance(&b, &c))
        .filter(|(first, second)| outline(first) == outline(second));
    Ok(both.map(|((cycle, objects), _)| Fate::Makes { cycle, objects }))
}
