//! Steps Larger than Life.
//!
//! The neighbourhood is cut into rectangles of equal weight. Running totals along each row give the
//! sum across a rectangle in one subtraction, and sums of 4, 16 and more rows make up its height.
//! So a square neighbourhood costs about the same at any range, and a round one follows its outline.
//! All of it wraps around in the narrowest integers that can tell the possible counts apart.

use std::array;
use std::ops::{BitAnd, Range, RangeInclusive};
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::states::{BLOCK, States};
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::rule::{LargerThanLife, Lattice, Rule};

/// About so many cells are counted at a time, so that their sums stay in the fastest cache.
const CELLS_AT_ONCE: usize = 4096;

/// Cells of a neighbourhood that have the same weight, counted from its top-left corner.
struct Rectangle {
    columns: Range<usize>,
    rows: Range<usize>,
    weight: i64,
}

/// The neighbourhood of a cell that perhaps `points_up`, without the cells that weigh nothing.
fn rectangles(ltl: &LargerThanLife, points_up: bool) -> Vec<Rectangle> {
    let reach = i64::from(ltl.stencil.reach());
    let mut finished = Vec::new();
    let mut open = Vec::<Rectangle>::new();
    for (y, down) in (-reach..=reach).enumerate() {
        let weights: Vec<i64> = (-reach..=reach)
            .map(|right| ltl.stencil.weight(Point::new(right, down), points_up))
            .collect();
        let mut above = std::mem::take(&mut open).into_iter().peekable();
        let mut end = 0;
        for run in weights.chunk_by(|a, b| a == b) {
            let columns = end..end + run.len();
            let weight = run[0];
            end = columns.end;
            finished.extend(std::iter::from_fn(|| {
                above.next_if(|other| other.columns.start < columns.start)
            }));
            let continued =
                above.next_if(|other| other.columns == columns && other.weight == weight);
            if weight != 0 {
                let top = continued.map_or(y, |other| other.rows.start);
                open.push(Rectangle { columns, rows: top..y + 1, weight });
            }
        }
        finished.extend(above);
    }
    finished.extend(open);
    finished
}

/// What all threads share of a rule.
struct Prepared {
    range: usize,
    states: u16,
    lattice: Lattice,
    /// The neighbourhood, and on triangles also that of the cells that point up.
    neighbourhoods: Vec<Vec<Rectangle>>,
    /// What each state multiplies a cell's weight by, unless only state 1 counts.
    state_weights: Option<Box<[u8; 256]>>,
    /// A state, and the sums of the whole neighbourhood at which a cell in it is alive next.
    conditions: Vec<(u8, RangeInclusive<i64>)>,
}

/// An integer type that counts are kept in.
trait Count:
    'static
    + Copy
    + Default
    + Ord
    + From<u8>
    + BitAnd<Output = Self>
    + WrappingAdd
    + WrappingSub
    + WrappingMul
{
    fn wrapped(value: i64) -> Self;
}

impl<T> Count for T
where
    T: 'static + Copy + Default + Ord + From<u8> + BitAnd<Output = Self>,
    T: WrappingAdd + WrappingSub + WrappingMul,
    i64: AsPrimitive<T>,
{
    fn wrapped(value: i64) -> Self {
        value.as_()
    }
}

#[derive(Clone)]
enum AnySums {
    Narrow(Sums<u8>),
    Middling(Sums<u16>),
    Wide(Sums<u32>),
}

#[derive(Clone)]
pub(super) struct LtlKernel {
    rule: Arc<Prepared>,
    sums: AnySums,
}

impl LtlKernel {
    pub fn new(rule: &Rule, ltl: &LargerThanLife) -> Self {
        let stencil = &ltl.stencil;
        let state_weights: Vec<u8> =
            (0..rule.states()).map(|state| stencil.state_weight(state as u8) as u8).collect();
        let heaviest = state_weights.iter().copied().max().map_or(1, i64::from);
        let [most, least] = stencil.totals().map(|total| total * heaviest);
        let own_share = i64::from(!ltl.counts_centre);
        let conditions = [(0, &ltl.birth, 0), (1, &ltl.survival, own_share)].into_iter().flat_map(
            |(state, counts, own)| {
                counts.iter().map(move |counts| {
                    (
                        state,
                        i64::from(*counts.start()) + own..=most.min(i64::from(*counts.end()) + own),
                    )
                })
            },
        );
        let is_plain =
            state_weights.iter().enumerate().all(|(state, &weight)| weight == u8::from(state == 1));
        let ways = if rule.lattice().is_triangular() { &[false, true][..] } else { &[false] };
        let prepared = Prepared {
            range: stencil.reach() as usize,
            states: rule.states(),
            lattice: rule.lattice(),
            neighbourhoods: ways.iter().map(|&points_up| rectangles(ltl, points_up)).collect(),
            state_weights: (!is_plain).then(|| {
                Box::new(array::from_fn(|state| state_weights.get(state).copied().unwrap_or(0)))
            }),
            conditions: conditions.filter(|(_, sums)| !sums.is_empty()).collect(),
        };
        let sums = match most - least {
            ..0x100 => AnySums::Narrow(Sums::default()),
            0x100..0x1_0000 => AnySums::Middling(Sums::default()),
            _ => AnySums::Wide(Sums::default()),
        };
        Self { rule: prepared.into(), sums }
    }

    pub fn cost(&self) -> f64 {
        20.0 + 2.0 * self.rule.neighbourhoods.iter().map(Vec::len).sum::<usize>() as f64
    }

    pub fn step(
        &mut self,
        instruction_set: Level,
        from: &States,
        to: &mut States,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let rule = &*self.rule;
        match &mut self.sums {
            AnySums::Narrow(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
            AnySums::Middling(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
            AnySums::Wide(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
        }
    }
}

/// One thread's working memory. Everything is laid out as the states are, column by column.
#[derive(Clone, Default)]
struct Sums<T> {
    /// For each cell, the sum of all the cells to its left.
    totals: Vec<T>,
    /// The sums across a rectangle, over some power of four of its rows and over four times as many.
    partial: [Vec<T>; 2],
    /// The counts of the cells under way, for each of the rule's neighbourhoods.
    counts: [Vec<T>; 2],
}

impl<T: Count> Sums<T> {
    #[inline(always)]
    fn step(
        &mut self,
        rule: &Prepared,
        from: &States,
        to: &mut States,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        self.total_rows(rule, from);
        let pitch = from.pitch;
        let size = to.area.size().as_usizevec2();
        // Where most of a column is border, the rows between two columns are not worth computing.
        let columns_at_once = if pitch > 2 * size.y { 1 } else { CELLS_AT_ONCE.div_ceil(pitch) };
        for x in (0..size.x).step_by(columns_at_once) {
            let columns = columns_at_once.min(size.x - x);
            let cells =
                x * pitch..x * pitch + ((columns - 1) * pitch + size.y).next_multiple_of(BLOCK);
            for (way, neighbourhood) in rule.neighbourhoods.iter().enumerate() {
                self.counts[way].resize(cells.len(), T::default());
                for (number, rectangle) in neighbourhood.iter().enumerate() {
                    progress.check()?;
                    self.add_rectangle(way, rectangle, number == 0, cells.start, pitch);
                }
            }
            let [counts, upward_counts] = &mut self.counts;
            for column in (0..columns).filter(|_| rule.lattice.is_triangular()) {
                let top = to.area.min() + Point::new((x + column) as i64, 0);
                let first_upward = usize::from(!rule.lattice.points_up(top));
                for y in (first_upward..size.y).step_by(2) {
                    counts[column * pitch + y] = upward_counts[column * pitch + y];
                }
            }
            let states = &from.bytes[cells.start + rule.range * (pitch + 1)..];
            apply_rule(rule, counts, states, &mut to.bytes[cells]);
        }
        Ok(())
    }

    #[inline(always)]
    fn total_rows(&mut self, rule: &Prepared, from: &States) {
        let pitch = from.pitch;
        let width = from.area.width as usize;
        let rows = (from.area.height as usize).next_multiple_of(BLOCK / 2);
        self.totals.resize(self.totals.len().max((width + 2) * pitch + 4 * BLOCK), T::default());
        self.totals[..pitch].fill(T::default());
        for x in 0..width {
            let (before, after) = self.totals[x * pitch..].split_at_mut(pitch);
            let cells = after.iter_mut().zip(&*before).zip(&from.bytes[x * pitch..][..rows]);
            match &rule.state_weights {
                None => cells.for_each(|((total, before), &state)| {
                    *total = before.wrapping_add(&u8::from(state == 1).into())
                }),
                Some(weights) => cells.for_each(|((total, before), &state)| {
                    *total = before.wrapping_add(&weights[usize::from(state)].into())
                }),
            }
        }
    }

    /// Adds one rectangle's share to the counts of the cells from `first_cell` on. The rectangle that
    /// `is_first` replaces what the counts held.
    #[inline(always)]
    fn add_rectangle(
        &mut self,
        way: usize,
        rectangle: &Rectangle,
        mut is_first: bool,
        first_cell: usize,
        pitch: usize,
    ) {
        let Rectangle { columns, rows, weight } = rectangle;
        let counts = &mut self.counts[way][..];
        let left = &self.totals[first_cell + columns.start * pitch + rows.start..];
        let across = left[columns.len() * pitch..]
            .iter()
            .zip(left)
            .map(|(right, left)| right.wrapping_sub(left));
        let height = rows.len();
        if height == 1 {
            return add_weighted(counts, across, *weight, is_first);
        }
        let [sums, taller] = &mut self.partial;
        let length = (counts.len() + height).next_multiple_of(BLOCK);
        for partial in [&mut *sums, &mut *taller] {
            partial.resize(partial.len().max(length + height), T::default());
        }
        sums[..length].iter_mut().zip(across).for_each(|(sum, across)| *sum = across);
        // Each digit of the height, in base four, says how many of the sums over `span` rows to add.
        let mut rows_added = 0;
        for span in (0..=height.ilog(4)).map(|power| 4_usize.pow(power)) {
            if span > 1 {
                let fours = stacked::<T, 4>(sums, span / 4, length);
                taller[..length].iter_mut().zip(fours).for_each(|(sum, four)| *sum = four);
                std::mem::swap(sums, taller);
            }
            let digit = height / span % 4;
            let below = &sums[rows_added..];
            let cells = counts.len();
            match digit {
                0 => continue,
                1 => add_weighted(counts, stacked::<T, 1>(below, span, cells), *weight, is_first),
                2 => add_weighted(counts, stacked::<T, 2>(below, span, cells), *weight, is_first),
                _ => add_weighted(counts, stacked::<T, 3>(below, span, cells), *weight, is_first),
            }
            rows_added += digit * span;
            is_first = false;
        }
    }
}

/// For so many `cells`, the total of `N` of the `sums`, each `span` rows below the one before.
#[inline(always)]
fn stacked<T: Count, const N: usize>(
    sums: &[T],
    span: usize,
    cells: usize,
) -> impl Iterator<Item = T> {
    let parts: [&[T]; N] = array::from_fn(|n| &sums[n * span..][..cells]);
    (0..cells).map(move |cell| {
        parts.iter().fold(T::default(), |total, part| total.wrapping_add(&part[cell]))
    })
}

/// Adds the `sums` times a `weight` to the counts, or `replaces` those. That is quicker than clearing them first.
#[inline(always)]
fn add_weighted<T: Count>(
    counts: &mut [T],
    sums: impl Iterator<Item = T>,
    weight: i64,
    replaces: bool,
) {
    let kept = T::wrapped(if replaces { 0 } else { -1 });
    let pairs = counts.iter_mut().zip(sums);
    if weight == 1 {
        pairs.for_each(|(count, sum)| *count = (*count & kept).wrapping_add(&sum));
    } else {
        let weight = T::wrapped(weight);
        pairs.for_each(|(count, sum)| {
            *count = (*count & kept).wrapping_add(&sum.wrapping_mul(&weight))
        });
    }
}

#[inline(always)]
fn apply_rule<T: Count>(rule: &Prepared, counts: &[T], states: &[u8], next: &mut [u8]) {
    if rule.conditions.is_empty() {
        next.fill(0);
    }
    for (number, (wanted, sums)) in rule.conditions.iter().enumerate() {
        let least = T::wrapped(*sums.start());
        let spread = T::wrapped(sums.end() - sums.start());
        let kept = u8::from(number > 0);
        for ((lives, state), count) in next.iter_mut().zip(states).zip(counts) {
            *lives = *lives & kept
                | u8::from((state == wanted) & (count.wrapping_sub(&least) <= spread));
        }
    }
    if rule.states > 2 {
        let last = (rule.states - 1) as u8;
        for (next, &state) in next.iter_mut().zip(states) {
            let ages = (*next == 0) & (state != 0) & (state != last);
            *next = if ages { state.wrapping_add(1) } else { *next };
        }
    }
}
