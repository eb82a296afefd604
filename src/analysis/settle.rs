//! Runs a pattern on the plane until it is made of objects that will never meet.
//!
//! A population that repeats only says when to check. The proof is that each group of cells repeats
//! on its own, and that the spaceships' paths are clear.

use super::objects::{Classifier, Object};
use super::watched_run::WatchedRun;
use crate::engine::EngineError;
use crate::geometry::Point;
use crate::progress::Progress;

/// Before a check, the population must have repeated for this many generations and for two periods.
const MIN_STEADY: usize = 24;
/// The generations between looks at the population.
const LOOK_EVERY: usize = 8;
/// A period that all the common periods divide.
const COMMON_PERIOD: usize = 12;
/// The generations between attempts to find a period other than the common ones.
const OTHER_PERIODS_EVERY: usize = 512;
/// The longest period that the objects may have in common.
const MAX_WINDOW: usize = 2048;
/// The most cells that one check keeps, summed over all its generations.
const MAX_KEPT_CELLS: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub(super) struct SettleLimits {
    pub generations: u64,
    pub population: u64,
    /// The limit on [`WatchedRun::tiles_stepped`], which measures work.
    pub tiles_stepped: u64,
}

/// What is left of a pattern that has settled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ash {
    /// The number of generations after which the population repeats for ever.
    pub lifespan: u64,
    /// The population at the end of the lifespan.
    pub population: u64,
    pub objects: Vec<Object>,
}

/// How a run on the plane has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Settles(Ash),
    /// The population has passed its limit.
    Explodes,
    Unsettled,
}

impl Ending {
    /// A word or two for the caption of an atlas's tile.
    pub fn summary(&self) -> &'static str {
        match self {
            Self::Settles(ash) if ash.objects.is_empty() => "dies",
            Self::Settles(ash) if ash.has_spaceships() => "has spaceships",
            Self::Settles(_) => "settles",
            Self::Explodes => "explodes",
            Self::Unsettled => "stays chaotic",
        }
    }
}

impl Ash {
    pub fn has_spaceships(&self) -> bool {
        self.objects.iter().any(|object| object.displacement != Point::ZERO)
    }
}

enum SettleCheck {
    Settled(Vec<Object>),
    /// Each object repeats, but they repeat together only after this many generations.
    NeedsWindow(usize),
    Unsettled,
}

pub(super) fn lcm(a: usize, b: usize) -> usize {
    (1..=b).map(|times| a * times).find(|multiple| multiple % b == 0).unwrap_or(a)
}

fn repeats(populations: &[u64], period: usize) -> bool {
    let length = MIN_STEADY.max(2 * period);
    let latest = populations.iter().rev();
    populations.len() > length + period
        && latest.clone().zip(latest.skip(period)).take(length).all(|(a, b)| a == b)
}

/// Steps `run` until it has settled, or until it reaches one of the `limits`.
pub(super) fn settle(
    run: &mut WatchedRun,
    classifier: &mut Classifier,
    limits: SettleLimits,
    progress: &Progress,
) -> Result<Ending, EngineError> {
    let mut next_check = 0;
    let mut checks = 0;
    while (run.elapsed() as u64) < limits.generations
        && run.tiles_stepped().is_none_or(|tiles| tiles < limits.tiles_stepped)
    {
        if run.population() > limits.population {
            return Ok(Ending::Explodes);
        }
        let until_look = LOOK_EVERY - run.elapsed() % LOOK_EVERY;
        let until_limit = limits.generations - run.elapsed() as u64;
        run.advance(until_limit.min(until_look as u64) as usize, progress)?;
        let elapsed = run.elapsed();
        let populations = run.populations();
        let period = match elapsed {
            _ if elapsed < next_check || !elapsed.is_multiple_of(LOOK_EVERY) => None,
            _ if repeats(populations, COMMON_PERIOD) => {
                [4, COMMON_PERIOD].into_iter().find(|&period| repeats(populations, period))
            }
            _ if elapsed.is_multiple_of(OTHER_PERIODS_EVERY) => {
                (4..=MAX_WINDOW).step_by(4).find(|&period| repeats(populations, period))
            }
            _ => None,
        };
        let Some(mut window) = period else { continue };
        // An object's period may be longer than its population's, but that is slow to try, so only
        // the fourth and later checks look for periods of up to 256.
        let max_object_period = if checks < 3 { 0 } else { 256 };
        loop {
            match check_settled(run, classifier, window, max_object_period, progress)? {
                SettleCheck::Settled(objects) => {
                    return Ok(Ending::Settles(ash(run.populations(), window, objects)));
                }
                SettleCheck::NeedsWindow(longer) if longer <= MAX_WINDOW => window = longer,
                SettleCheck::NeedsWindow(_) | SettleCheck::Unsettled => break,
            }
        }
        // A check is costly, so each failure lengthens the wait for the next.
        checks += 1;
        next_check = run.elapsed() + (16 << checks.min(16)).min(run.elapsed() / 4).max(4 * window);
    }
    Ok(Ending::Unsettled)
}

fn ash(populations: &[u64], period: usize, objects: Vec<Object>) -> Ash {
    let last_change =
        (period..populations.len()).rfind(|&at| populations[at] != populations[at - period]);
    let lifespan = last_change.map_or(0, |at| at - period + 1);
    Ash { lifespan: lifespan as u64, population: populations[lifespan], objects }
}

/// Runs on for `window` generations, and checks whether the cells had settled at the start of them.
/// Each group may have a period of up to `window` or `longest`, whichever is more.
fn check_settled(
    run: &mut WatchedRun,
    classifier: &mut Classifier,
    window: usize,
    longest: u64,
    progress: &Progress,
) -> Result<SettleCheck, EngineError> {
    if run.population().saturating_mul(window as u64) > MAX_KEPT_CELLS {
        return Ok(SettleCheck::Unsettled);
    }
    let Some(objects) = objects_over(window, run, classifier, longest, progress)? else {
        return Ok(SettleCheck::Unsettled);
    };
    let reach = 2 * i64::from(classifier.rule().range());
    let periods = objects.iter().map(|object| object.class.cycle.period as usize);
    let needed = periods.fold(window, |needed, period| lcm(needed, period).min(2 * MAX_WINDOW));
    let mut ships = objects.iter().filter(|object| object.displacement != Point::ZERO);
    Ok(if ships.any(|ship| objects.iter().any(|other| may_meet(ship, other, reach))) {
        SettleCheck::Unsettled
    } else if needed > window {
        SettleCheck::NeedsWindow(needed)
    } else {
        SettleCheck::Settled(objects)
    })
}

/// Runs on for `window` generations, and returns the objects that were there at the start of them,
/// if each group of cells repeats on its own within `window` or `longest` generations.
pub(super) fn objects_over(
    window: usize,
    run: &mut WatchedRun,
    classifier: &mut Classifier,
    longest: u64,
    progress: &Progress,
) -> Result<Option<Vec<Object>>, EngineError> {
    let generation = run.generation();
    let cells = run.cells(progress)?;
    let envelope = run.envelope(window, progress)?;
    let groups = cells.islands_within(&envelope, 2 * i64::from(classifier.rule().range()));
    let mut objects = Vec::with_capacity(groups.len() + 8);
    for group in &groups {
        let Some(found) = classifier.objects(group, generation, longest.max(window as u64)) else {
            return Ok(None);
        };
        objects.extend(found);
    }
    Ok(Some(objects))
}

/// Whether two objects differ in velocity, and their bounding boxes ever come within `reach`.
fn may_meet(a: &Object, b: &Object, reach: i64) -> bool {
    let [a_period, b_period] = [a, b].map(|object| object.class.cycle.period as i64);
    // This is the velocity of `a` relative to `b`, in cells per product of the two periods.
    let velocity = a.displacement * b_period - b.displacement * a_period;
    if velocity == Point::ZERO {
        return false;
    }
    // A bounding box that also covers the previous period can be taken to move at a steady speed.
    let [a, b] =
        [a, b].map(|object| object.sweep.union(object.sweep.translated(-object.displacement)));
    // Each axis narrows the interval of time in which the two are within reach.
    let mut from = 0.0;
    let mut until = f64::INFINITY;
    for axis in 0..2 {
        let min = b.min()[axis] - a.end()[axis] - reach;
        let max = b.end()[axis] - a.min()[axis] + reach;
        if velocity[axis] != 0 {
            let [first, last] = [min, max].map(|distance| distance as f64 / velocity[axis] as f64);
            from = first.min(last).max(from);
            until = first.max(last).min(until);
        } else if !(min..=max).contains(&0) {
            return false;
        }
    }
    from <= until
}
