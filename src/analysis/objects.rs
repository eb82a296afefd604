//! Tells small objects apart on the CPU, by running each on its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::shape::Shape;
use crate::geometry::{Point, Rect};
use crate::library;
use crate::rule::{Background, Rule};

/// Nearly all objects have a period of up to this, so longer ones are looked for only where that fails.
pub(super) const MAX_PERIOD: u64 = 64;
/// A census takes a larger group of cells for unsettled soup, and nothing tries to part one.
pub(super) const MAX_GROUP: usize = 600;
/// How far an object's phases may reach beyond its first, in multiples of the rule's range.
const MAX_SWING: i64 = 48;
/// The largest bounding box that is stepped.
const MAX_AREA: u64 = 1 << 22;
/// The most cells that are stepped to find one period, which is about a second's work.
const MAX_WORK: u64 = 1 << 26;
/// How many ways of parting a group are tried before it counts as one object.
const MAX_PARTINGS: usize = 300;
/// The cells of the groups that are remembered.
const MAX_REMEMBERED: usize = 1 << 21;

/// A kind of object.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Species {
    pub apgcode: Option<String>,
    /// The common name; without an apgcode, a description.
    pub name: Option<String>,
    pub cycle: Cycle,
    /// Its smallest phase at an even generation.
    pub cells: Shape,
}

impl Species {
    /// What tells it from other kinds.
    pub fn key(&self) -> &str {
        self.apgcode.as_deref().or(self.name.as_deref()).unwrap_or_default()
    }

    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    pub species: Arc<Species>,
    pub bounds: Rect,
    /// Those of all its phases in the coming period, and the way that it moves in that.
    pub sweep: Rect,
    pub displacement: Point,
}

enum Verdict {
    Objects(Vec<Object>),
    /// It does not repeat within so many generations.
    None(u64),
}

pub(super) struct Classifier {
    /// On an unbounded plane.
    rule: Rule,
    /// Ash has few shapes and many copies of each. The keys start at (0, 0), with their generation's parity.
    known: FxHashMap<(Shape, u64), Verdict>,
    remembered: usize,
}

/// The phases of one period and the first of the next, if a shape repeats within `longest` generations.
pub(super) fn orbit(
    shape: &Shape,
    rule: &Rule,
    generation: u64,
    longest: u64,
) -> Option<(Cycle, Vec<Shape>)> {
    let largest = shape.bounds().filter(|bounds| bounds.area() <= MAX_AREA)?.size()
        + MAX_SWING * i64::from(rule.range());
    let mut phases = vec![shape.clone()];
    let mut work = 0;
    for period in 1..=longest {
        let next = phases[phases.len() - 1].step(rule, generation.wrapping_add(period - 1));
        let cycle = Cycle::between(shape, &next, period, rule);
        let bounds = next.bounds()?;
        // It has become something else that repeats. The last power of two ends up inside any cycle.
        let is_again = |earlier: usize| earlier > 0 && phases.get(earlier) == Some(&next);
        let has_settled = is_again(phases.len().saturating_sub(2))
            || is_again(phases.len().next_power_of_two() / 2);
        work += bounds.area();
        phases.push(next);
        if let Some(cycle) = cycle {
            return Some((cycle, phases));
        } else if has_settled
            || bounds.size().cmpgt(largest).any()
            || bounds.area() > MAX_AREA
            || (period >= MAX_PERIOD && work > MAX_WORK)
        {
            return None;
        }
    }
    None
}

impl Classifier {
    pub fn new(rule: Rule) -> Self {
        Self { rule, known: FxHashMap::default(), remembered: 0 }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The objects that make up a `group`, if on its own it repeats from this `generation` on, with
    /// a period of up to `longest`.
    pub fn objects(&mut self, group: &Shape, generation: u64, longest: u64) -> Option<Vec<Object>> {
        // Triangles must go on pointing the same way.
        let first = group.first()?.0;
        let corner = first - Point::X * i64::from(!self.rule.lattice().is_invariant_under(first));
        let parity =
            if self.rule.background() == Background::Alternating { generation % 2 } else { 0 };
        let key = (group.translated(-corner), parity);
        let placed = |objects: &[Object]| {
            let place = |object: &Object| Object {
                bounds: object.bounds.translated(corner),
                sweep: object.sweep.translated(corner),
                ..object.clone()
            };
            objects.iter().map(place).collect()
        };
        match self.known.get(&key) {
            Some(Verdict::Objects(objects)) => return Some(placed(objects)),
            Some(&Verdict::None(tried)) if tried >= longest => return None,
            _ => {}
        }
        let objects = orbit(&key.0, &self.rule, parity, longest).map(|(cycle, phases)| {
            self.part(cycle, &phases, parity)
                .unwrap_or_else(|| vec![self.whole(cycle, &phases, parity)])
        });
        self.remembered += group.len();
        if self.remembered > MAX_REMEMBERED {
            (self.known, self.remembered) = Default::default();
        }
        let result = objects.as_deref().map(placed);
        self.known.insert(key, objects.map_or(Verdict::None(longest), Verdict::Objects));
        result
    }

    /// The smallest phase. It is the same whichever phase the cells were found in.
    fn smallest(&self, phases: &[Shape], parity: u64) -> usize {
        let stride = if self.rule.background() == Background::Alternating { 2 } else { 1 };
        let even = (parity as usize..phases.len() - 1).step_by(stride);
        even.min_by_key(|&phase| phases[phase].rank()).unwrap_or_default()
    }

    fn whole(&self, cycle: Cycle, phases: &[Shape], parity: u64) -> Object {
        let smallest = &phases[self.smallest(phases, parity)];
        let bounds = phases.iter().filter_map(Shape::bounds);
        // Away from walls, an object of a History or Super rule is one of the plain rule.
        let is_plain = smallest.iter().all(|cell| cell.1 == 1);
        let rule = if is_plain { &self.rule.unmarked() } else { &self.rule };
        let apgcode = cycle.apgcode(&phases[..phases.len() - 1], rule);
        let name = match &apgcode {
            Some(code) => library::name_of(code, rule).map(String::from),
            None => {
                let fewest = phases.iter().map(|phase| phase.len()).min().unwrap_or(0);
                Some(format!("{} of {fewest} cells, period {}", cycle.kind().name(), cycle.period))
            }
        };
        let corner = smallest.bounds().map_or(Point::ZERO, Rect::min);
        let species = Species { apgcode, name, cycle, cells: smallest.translated(-corner) }.into();
        let [bounds, sweep] = [bounds.clone().next(), bounds.reduce(Rect::union)]
            .map(|rect| rect.expect("it has cells"));
        Object { species, bounds, sweep, displacement: cycle.displacement }
    }

    /// Splits a group that repeats into the smallest parts that would do the same alone.
    fn part(&mut self, cycle: Cycle, phases: &[Shape], parity: u64) -> Option<Vec<Object>> {
        let start = self.smallest(phases, parity);
        let islands = Some(&phases[start])
            .filter(|phase| phase.len() <= MAX_GROUP)?
            .islands(self.rule.range().into());
        choices(islands.len()).take(MAX_PARTINGS).find_map(|chosen| {
            let side = |wanted: bool| -> Shape {
                let on_side =
                    islands.iter().enumerate().filter(|(n, _)| chosen.contains(n) == wanted);
                on_side.flat_map(|(_, island)| island.iter().copied()).collect()
            };
            let [some, rest] =
                self.independent([side(true), side(false)], cycle, phases, start, parity)?;
            Some(
                [
                    self.objects(&some, parity, cycle.period)?,
                    self.objects(&rest, parity, cycle.period)?,
                ]
                .concat(),
            )
        })
    }

    /// Two `parts` of the phase at `start` as they are in the first phase, if each alone goes through
    /// its share of every phase and comes back. A spark that dies unnoticed does not.
    fn independent(
        &self,
        mut parts: [Shape; 2],
        cycle: Cycle,
        phases: &[Shape],
        start: usize,
        parity: u64,
    ) -> Option<[Shape; 2]> {
        let period = cycle.period as usize;
        let mut in_first = None;
        let at_start = parts.clone();
        for elapsed in start..start + period {
            parts = parts.map(|part| part.step(&self.rule, parity + elapsed as u64));
            let phase = elapsed % period + 1;
            if phases[phase] != parts.iter().flat_map(|part| part.iter().copied()).collect() {
                return None;
            } else if phase == period {
                parts = parts.map(|part| part.translated(-cycle.displacement));
                in_first = Some(parts.clone());
            }
        }
        in_first.filter(|_| parts == at_start)
    }
}

/// The ways to choose up to half of so many things, the smallest first.
fn choices(things: usize) -> impl Iterator<Item = Vec<usize>> {
    let mut queue: std::collections::VecDeque<Vec<usize>> = (0..things).map(|n| vec![n]).collect();
    std::iter::from_fn(move || {
        let chosen = queue.pop_front().filter(|chosen| 2 * chosen.len() <= things)?;
        queue.extend((chosen[chosen.len() - 1] + 1..things).map(|n| [&chosen[..], &[n]].concat()));
        Some(chosen)
    })
}
