//! Runs a pattern on the plane until it is made of objects that will never meet.
//!
//! A population that repeats only says when to look. The proof is that each group of cells repeats
//! on its own, and that the spaceships' paths are clear.

use super::objects::{Classifier, Object};
use super::run::Run;
use super::shape::Shape;
use crate::engine::EngineError;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// The population must have repeated for so many generations, and for two periods, before a look.
const STEADY: usize = 24;
/// The common periods all divide this. Others are tried at every so many generations.
const COMMON_PERIOD: usize = 12;
const OTHER_PERIODS_EVERY: usize = 512;
/// The longest period that the objects may have in common.
const LONGEST_WINDOW: usize = 2048;
/// The most cells that are kept of all the generations of one look.
const MOST_KEPT: u64 = 1 << 24;

/// When to give up.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub generations: u64,
    pub population: u64,
    /// See [`Run::work`].
    pub work: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ash {
    /// The generations after which the population repeats for ever, and the population then.
    pub lifespan: u64,
    pub population: u64,
    pub objects: Vec<Object>,
}

/// How a run on the plane has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Settles(Ash),
    /// It has passed the limit on the population.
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

enum Look {
    Settled(Vec<Object>),
    /// The objects repeat, but together only after so many generations.
    Needs(usize),
    Unsettled,
}

fn lcm(a: usize, b: usize) -> usize {
    (1..=b).map(|times| a * times).find(|multiple| multiple % b == 0).unwrap_or(a)
}

/// Whether the last populations have this `period`.
fn repeats(populations: &[u64], period: usize) -> bool {
    let length = STEADY.max(2 * period);
    populations.len() > length + period
        && populations
            .iter()
            .rev()
            .zip(populations.iter().rev().skip(period))
            .take(length)
            .all(|(a, b)| a == b)
}

pub(super) fn settle(
    run: &mut Run,
    classifier: &mut Classifier,
    limits: Limits,
    progress: &Progress,
) -> Result<Ending, EngineError> {
    let mut next_look = 0;
    let mut looks = 0;
    while (run.elapsed() as u64) < limits.generations
        && run.work().is_none_or(|work| work < limits.work)
    {
        if run.population() > limits.population {
            return Ok(Ending::Explodes);
        }
        run.step(progress)?;
        let elapsed = run.elapsed();
        let populations = run.populations();
        let period = match elapsed {
            _ if elapsed < next_look || !elapsed.is_multiple_of(8) => None,
            _ if repeats(populations, COMMON_PERIOD) => {
                [4, COMMON_PERIOD].into_iter().find(|&period| repeats(populations, period))
            }
            _ if elapsed.is_multiple_of(OTHER_PERIODS_EVERY) => {
                (4..=LONGEST_WINDOW).step_by(4).find(|&period| repeats(populations, period))
            }
            _ => None,
        };
        let Some(mut window) = period else { continue };
        // An object's period may be longer than its population's, but to try that each time is slow.
        let longest = if looks < 3 { 0 } else { 256 };
        loop {
            match look(run, classifier, window, longest, progress)? {
                Look::Settled(objects) => {
                    return Ok(Ending::Settles(ash(run.populations(), window, objects)));
                }
                Look::Needs(longer) if longer <= LONGEST_WINDOW => window = longer,
                Look::Needs(_) | Look::Unsettled => break,
            }
        }
        looks += 1;
        next_look = run.elapsed() + (16 << looks.min(16)).min(run.elapsed() / 4).max(4 * window);
    }
    Ok(Ending::Unsettled)
}

fn ash(populations: &[u64], period: usize, objects: Vec<Object>) -> Ash {
    let last_change =
        (period..populations.len()).rfind(|&at| populations[at] != populations[at - period]);
    let lifespan = last_change.map_or(0, |at| at - period + 1);
    Ash { lifespan: lifespan as u64, population: populations[lifespan], objects }
}

/// Runs on through a `window` of generations, and sees whether the cells had settled at its start.
fn look(
    run: &mut Run,
    classifier: &mut Classifier,
    window: usize,
    longest: u64,
    progress: &Progress,
) -> Result<Look, EngineError> {
    if run.population().saturating_mul(window as u64) > MOST_KEPT {
        return Ok(Look::Unsettled);
    }
    let generation = run.generation();
    let mut phases = Vec::<Shape>::new();
    for _ in 0..window {
        phases.push(run.cells(progress)?);
        run.step(progress)?;
    }
    let reach = 2 * i64::from(classifier.rule().range());
    let mut objects = Vec::new();
    for group in phases[0].parts_on(&phases, reach) {
        let Some(found) = classifier.objects(&group, generation, longest.max(window as u64)) else {
            return Ok(Look::Unsettled);
        };
        objects.extend(found);
    }
    let periods = objects.iter().map(|object| object.species.cycle.period as usize);
    let needed = periods.fold(window, |needed, period| lcm(needed, period).min(2 * LONGEST_WINDOW));
    let mut ships = objects.iter().filter(|object| object.displacement != Point::ZERO);
    Ok(if ships.any(|ship| objects.iter().any(|other| may_meet(ship, other, reach))) {
        Look::Unsettled
    } else if needed > window {
        Look::Needs(needed)
    } else {
        Look::Settled(objects)
    })
}

/// Whether the boxes that two objects of different velocities sweep ever come within `reach`.
fn may_meet(a: &Object, b: &Object, reach: i64) -> bool {
    let [a_period, b_period] = [a, b].map(|object| object.species.cycle.period as i64);
    let closing = a.displacement * b_period - b.displacement * a_period;
    // An object's box moves evenly if it also holds the period before.
    let [a, b]: [Rect; 2] =
        [a, b].map(|object| object.sweep.union(object.sweep.translated(-object.displacement)));
    let mut from = 0.0;
    let mut until = f64::INFINITY;
    for axis in 0..2 {
        let least = b.min()[axis] - a.end()[axis] - reach;
        let most = b.end()[axis] - a.min()[axis] + reach;
        if closing[axis] != 0 {
            let [first, last] = [least, most].map(|way| way as f64 / closing[axis] as f64);
            from = first.min(last).max(from);
            until = first.max(last).min(until);
        } else if !(least..=most).contains(&0) {
            return false;
        }
    }
    closing != Point::ZERO && from <= until
}
