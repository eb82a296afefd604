//! Classifies small groups of cells on the CPU, by running each group on its own until it repeats.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell_list::{CellList, fingerprint};
use super::cycle::Cycle;
use crate::geometry::{Point, Rect};
use crate::library;
use crate::rule::Rule;

/// The longest period that is tried at first. Nearly all objects repeat within it.
pub(super) const MAX_PERIOD: u64 = 64;
/// The most cells in a group that is split into objects. A census takes a larger group for
/// unsettled soup.
pub(super) const MAX_GROUP_CELLS: usize = 600;
/// How much wider or taller than its first phase an object may get, in multiples of the range.
const MAX_GROWTH: i64 = 48;
/// The largest bounding box that is stepped, in cells.
const MAX_AREA: u64 = 1 << 22;
/// The most cells that are stepped to find one period, which is about a second's work.
const MAX_WORK: u64 = 1 << 26;
/// How many splits of a group are tried before it counts as one object.
const MAX_SPLITS: usize = 300;
/// The total number of cells in a classifier's cache at which the cache is emptied.
const MAX_CACHED_CELLS: usize = 1 << 21;

/// What all copies of an object have in common, such as being a block or a glider.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ObjectClass {
    pub apgcode: Option<String>,
    /// The common name. An object with no apgcode has a description here.
    pub name: Option<String>,
    pub cycle: Cycle,
    /// The smallest phase. If the background alternates, it is the smallest at an even generation.
    pub cells: CellList,
}

impl ObjectClass {
    /// The text that tells this class from others: the apgcode, or else the name.
    pub fn key(&self) -> &str {
        self.apgcode.as_deref().or(self.name.as_deref()).unwrap_or_default()
    }

    /// The text to show: the name, or else the apgcode.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key())
    }
}

/// One still life, oscillator or spaceship, at a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    pub class: Arc<ObjectClass>,
    pub bounds: Rect,
    /// The bounding box of all the phases in the coming period.
    pub sweep: Rect,
    /// How far this copy moves in a period.
    pub displacement: Point,
    pub track: Track,
}

/// Identifies an object whenever it is looked at: two objects have the same track if they have the
/// same cells in every generation.
///
/// It says where and when the object has the phase [`ObjectClass::cells`], in the first period from
/// generation 0, as if it had always existed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Track {
    /// The [`fingerprint`] of that phase.
    shape: u128,
    generation: u64,
    corner: Point,
}

impl Track {
    pub(super) fn translated(self, by: Point) -> Self {
        Self { corner: self.corner.wrapping_add(by), ..self }
    }

    /// The track of an object with this `cycle` that does the same a number of `generations` later.
    fn delayed(self, generations: u64, cycle: Cycle) -> Self {
        let Cycle { period, displacement } = cycle;
        let generation = self.generation + generations % period;
        let periods = Point::splat((generations / period + generation / period) as i64);
        let corner = self.corner.wrapping_sub(displacement.wrapping_mul(periods));
        Self { generation: generation % period, corner, ..self }
    }
}

impl Object {
    /// The object's smallest phase, where it next has that phase from `generation` on.
    pub(super) fn cells_from(&self, generation: u64) -> CellList {
        let periods =
            generation.saturating_sub(self.track.generation).div_ceil(self.class.cycle.period);
        let moved = self.displacement.wrapping_mul(Point::splat(periods as i64));
        self.class.cells.translated(self.track.corner.wrapping_add(moved))
    }
}

enum Classification {
    Objects(Vec<Object>),
    /// The group does not repeat within this number of generations.
    NoRepeat(u64),
}

pub(super) struct Classifier {
    /// The rule, which is on the unbounded plane.
    rule: Rule,
    /// Earlier results, since ash has few shapes and many copies of each. A key is a group that
    /// has been moved to the origin, and the parity of its generation.
    cache: FxHashMap<(CellList, u64), Classification>,
    cached_cells: usize,
}

/// Steps `cells` on their own until they repeat, for at most `longest` generations. Returns the
/// cycle, and the phases of one period followed by the first phase of the next.
pub(super) fn find_cycle(
    cells: &CellList,
    rule: &Rule,
    generation: u64,
    longest: u64,
) -> Option<(Cycle, Vec<CellList>)> {
    let first_bounds = cells.bounds().filter(|bounds| bounds.area() <= MAX_AREA)?;
    let max_size = first_bounds.size() + MAX_GROWTH * i64::from(rule.range());
    let mut phases = vec![cells.clone()];
    let mut work = 0;
    for period in 1..=longest {
        let next = phases[phases.len() - 1].step(rule, generation.wrapping_add(period - 1));
        let cycle = Cycle::between(cells, &next, period, rule);
        let bounds = next.bounds()?;
        // The cells may have become something else that repeats. As in Brent's method, the phase at
        // the last power of two ends up inside any such cycle.
        let is_again = |earlier: usize| earlier > 0 && phases.get(earlier) == Some(&next);
        let has_settled = is_again(phases.len().saturating_sub(2))
            || is_again(phases.len().next_power_of_two() / 2);
        work += bounds.area();
        phases.push(next);
        if let Some(cycle) = cycle {
            return Some((cycle, phases));
        } else if has_settled
            || bounds.size().cmpgt(max_size).any()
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
        Self { rule, cache: FxHashMap::default(), cached_cells: 0 }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The objects that make up `group`, if on its own it repeats from `generation` on, with a
    /// period of at most `longest`.
    pub fn objects(
        &mut self,
        group: &CellList,
        generation: u64,
        longest: u64,
    ) -> Option<Vec<Object>> {
        // On a triangular lattice, moving the group to the origin must not flip its triangles.
        let &(first, _) = group.first()?;
        let corner = first - Point::X * i64::from(!self.rule.lattice().is_invariant_under(first));
        let parity = generation % self.rule.background().period();
        let key = (group.translated(-corner), parity);
        let placed = |objects: &[Object]| {
            let place = |object: &Object| Object {
                bounds: object.bounds.translated(corner),
                sweep: object.sweep.translated(corner),
                track: object
                    .track
                    .translated(corner)
                    .delayed(generation - parity, object.class.cycle),
                ..object.clone()
            };
            objects.iter().map(place).collect()
        };
        match self.cache.get(&key) {
            Some(Classification::Objects(objects)) => return Some(placed(objects)),
            Some(&Classification::NoRepeat(tried)) if tried >= longest => return None,
            _ => {}
        }
        let (at_origin, _) = &key;
        let objects = find_cycle(at_origin, &self.rule, parity, longest).map(|(cycle, phases)| {
            let parts = self.split(cycle, &phases, parity);
            parts.unwrap_or_else(|| vec![self.single_object(cycle, &phases, parity)])
        });
        self.cached_cells += group.len();
        if self.cached_cells > MAX_CACHED_CELLS {
            self.cache = FxHashMap::default();
            self.cached_cells = 0;
        }
        let result = objects.as_deref().map(placed);
        let entry = objects.map_or(Classification::NoRepeat(longest), Classification::Objects);
        self.cache.insert(key, entry);
        result
    }

    /// The index of the smallest phase, which is the same whichever phase the cells were found in.
    fn smallest_phase(&self, phases: &[CellList], parity: u64) -> usize {
        let stride = self.rule.background().period() as usize;
        let even = (parity as usize..phases.len() - 1).step_by(stride);
        even.min_by_key(|&phase| phases[phase].sort_key()).unwrap_or_default()
    }

    fn single_object(&self, cycle: Cycle, phases: &[CellList], parity: u64) -> Object {
        let wait = self.smallest_phase(phases, parity);
        let smallest = &phases[wait];
        // Away from walls, an object of a History or Super rule is an object of the plain rule.
        let is_plain = smallest.iter().all(|&(_, state)| state == 1);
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
        let cells = smallest.translated(-corner);
        let class = Arc::new(ObjectClass { apgcode, name, cycle, cells });
        let bounds = phases[0].bounds().expect("a phase has cells");
        let sweep = phases.iter().filter_map(CellList::bounds).fold(bounds, Rect::union);
        let track =
            Track { shape: fingerprint(class.cells.iter().copied()), generation: 0, corner };
        let track = track.delayed(parity + wait as u64, cycle);
        Object { class, bounds, sweep, displacement: cycle.displacement, track }
    }

    /// Splits a repeating group into the smallest parts that would each do the same alone. Returns
    /// `None` if it finds no split.
    fn split(&mut self, cycle: Cycle, phases: &[CellList], parity: u64) -> Option<Vec<Object>> {
        let start = self.smallest_phase(phases, parity);
        if phases[start].len() > MAX_GROUP_CELLS {
            return None;
        }
        let islands = phases[start].islands(self.rule.range().into());
        subsets(islands.len()).take(MAX_SPLITS).find_map(|chosen| {
            let sides = [true, false].map(|is_chosen| {
                let indices = (0..islands.len()).filter(|n| chosen.contains(n) == is_chosen);
                CellList::union(indices.map(|n| &islands[n]))
            });
            let [some, rest] = self.run_separately(sides, cycle, phases, start, parity)?;
            let mut objects = self.objects(&some, parity, cycle.period)?;
            objects.extend(self.objects(&rest, parity, cycle.period)?);
            Some(objects)
        })
    }

    /// Runs two `parts` of `phases[start]` separately for a period. If they add up to every phase
    /// and each comes back, it returns them as they are in `phases[0]`. A spark that dies without
    /// affecting the other part does not come back, and so is not split off.
    fn run_separately(
        &self,
        mut parts: [CellList; 2],
        cycle: Cycle,
        phases: &[CellList],
        start: usize,
        parity: u64,
    ) -> Option<[CellList; 2]> {
        let period = cycle.period as usize;
        let mut in_first_phase = None;
        let at_start = parts.clone();
        for elapsed in start..start + period {
            parts = parts.map(|part| part.step(&self.rule, parity + elapsed as u64));
            let phase = elapsed % period + 1;
            if phases[phase] != CellList::union(&parts) {
                return None;
            } else if phase == period {
                parts = parts.map(|part| part.translated(-cycle.displacement));
                in_first_phase = Some(parts.clone());
            }
        }
        in_first_phase.filter(|_| parts == at_start)
    }
}

/// The subsets of `0..count` that have from one to half of its numbers, smallest first.
fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    let mut queue: VecDeque<Vec<usize>> = (0..count).map(|n| vec![n]).collect();
    std::iter::from_fn(move || {
        let chosen = queue.pop_front().filter(|chosen| 2 * chosen.len() <= count)?;
        queue.extend((chosen[chosen.len() - 1] + 1..count).map(|n| [&chosen[..], &[n]].concat()));
        Some(chosen)
    })
}
