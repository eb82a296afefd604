//! Tells small objects apart on the CPU, by running each on its own.

use std::collections::HashMap;

use super::cycle::Cycle;
use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::Rule;

/// The longest period that a census looks for.
const MAX_PERIOD: u64 = 64;
/// A larger group of cells is taken for unsettled soup without running it.
pub(super) const MAX_GROUP: usize = 600;
/// How far an object's phases may reach beyond its first, in multiples of the rule's range.
const MAX_SWING: i64 = 24;
/// How many ways of parting a group are tried before it counts as one object.
const MAX_PARTINGS: usize = 300;

/// Cells with their states, in reading order.
pub(super) type Group = Vec<(Point, u8)>;

/// One object of a group: its apgcode, or failing that a description, and its bounds.
pub(super) type Object = (String, Rect);

pub(super) struct Classifier {
    /// On an unbounded plane.
    rule: Rule,
    generation: u64,
    /// Ash has few shapes and many copies of each. The keys start at (0, 0).
    known: HashMap<Group, Option<Vec<Object>>>,
}

impl Classifier {
    pub fn new(rule: Rule, generation: u64) -> Self {
        Self { rule, generation, known: HashMap::new() }
    }

    /// The objects that make up `group`, if on its own it repeats from this generation on.
    pub fn objects(&mut self, group: &[(Point, u8)]) -> Option<Vec<Object>> {
        if group.len() > MAX_GROUP {
            return None;
        }
        let corner = group.iter().map(|cell| cell.0).reduce(Point::min)?;
        // Triangles must go on pointing the same way.
        let corner = corner - Point::X * i64::from(!self.rule.lattice().repeats_after(corner));
        let mut shape: Group = group.iter().map(|&(cell, state)| (cell - corner, state)).collect();
        shape.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        if !self.known.contains_key(&shape) {
            let objects =
                self.cycle(&shape).map(|(cycle, phases)| self.part(&shape, cycle, &phases));
            self.known.insert(shape.clone(), objects);
        }
        let objects = self.known[&shape].as_ref()?;
        Some(
            objects
                .iter()
                .map(|(code, bounds)| (code.clone(), bounds.translated(corner)))
                .collect(),
        )
    }

    fn cycle(&self, group: &[(Point, u8)]) -> Option<(Cycle, Vec<Cells>)> {
        let mut phases: Vec<Cells> = vec![group.iter().copied().collect()];
        let largest = phases[0].bounds()?.size() + MAX_SWING * i64::from(self.rule.range());
        for period in 1..=MAX_PERIOD {
            let last = &phases[phases.len() - 1];
            let next = reference::step(last, &self.rule, self.generation.wrapping_add(period - 1));
            if let Some(cycle) = Cycle::between(&phases[0], &next, period, &self.rule) {
                return Some((cycle, phases));
            } else if next == *last || next.bounds()?.size().cmpgt(largest).any() {
                return None;
            }
            phases.push(next);
        }
        None
    }

    /// Splits a group that repeats into the smallest parts that would do the same alone.
    fn part(&mut self, group: &Group, cycle: Cycle, phases: &[Cells]) -> Vec<Object> {
        let islands = islands(group, self.rule.range().into());
        for chosen in choices(islands.len()).take(MAX_PARTINGS) {
            let side = |wanted: bool| -> Group {
                let on_side =
                    islands.iter().enumerate().filter(|(n, _)| chosen.contains(n) == wanted);
                on_side.flat_map(|(_, island)| island.iter().copied()).collect()
            };
            let (some, rest) = (side(true), side(false));
            if self.are_independent(&some, &rest, phases)
                && let Some((some, rest)) = self.objects(&some).zip(self.objects(&rest))
            {
                return [some, rest].concat();
            }
        }
        let code = cycle.apgcode(phases, &self.rule).unwrap_or_else(|| {
            let fewest = phases.iter().map(Cells::population).min().unwrap_or(0);
            format!("{} of {fewest} cells, period {}", cycle.kind().name(), cycle.period)
        });
        phases[0].bounds().map(|bounds| (code, bounds)).into_iter().collect()
    }

    /// Whether two parts, each run alone, add up to the whole in every phase.
    fn are_independent(&self, a: &Group, b: &Group, phases: &[Cells]) -> bool {
        let mut parts: [Cells; 2] = [a, b].map(|part| part.iter().copied().collect());
        (1..).zip(&phases[1..]).all(|(elapsed, whole)| {
            let generation = self.generation.wrapping_add(elapsed - 1);
            parts = parts.each_ref().map(|part| reference::step(part, &self.rule, generation));
            *whole == parts.iter().flat_map(Cells::to_vec).collect()
        })
    }
}

/// Splits cells into groups that are more than `reach` apart.
pub(super) fn islands(group: &[(Point, u8)], reach: i64) -> Vec<Group> {
    let mut left = group.to_vec();
    let mut islands = Vec::new();
    while let Some(seed) = left.pop() {
        let (mut island, mut next) = (vec![seed], 0);
        while let Some(&(cell, _)) = island.get(next) {
            island
                .extend(left.extract_if(.., |other| (other.0 - cell).abs().max_element() <= reach));
            next += 1;
        }
        islands.push(island);
    }
    islands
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
