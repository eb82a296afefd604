//! Steps Larger than Life.
//!
//! The neighbourhood is cut into rectangles of equal weight. Running totals along each row give the
//! sum across a rectangle in one subtraction, and sums of 4, 16 and more rows make up its height.
//! So a square neighbourhood costs about the same at any range, and a round one costs in proportion
//! to its outline. The sums wrap around in the narrowest integers that tell all counts apart.

use std::array;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::byte_cells::{BLOCK, ByteCells};
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::rule::{LargerThanLife, Lattice, Rule};

/// The rough number of cells counted at a time, so that their sums stay in the fastest cache.
const CELLS_AT_ONCE: usize = 4096;

/// A rectangle of equally weighted cells, relative to the top-left corner of a neighbourhood.
struct WeightedRect {
    columns: Range<usize>,
    rows: Range<usize>,
    weight: i64,
}

/// Cuts the neighbourhood into rectangles, leaving out cells of weight zero. On a triangular
/// lattice, `points_up` chooses between the two neighbourhoods.
fn rectangles(ltl: &LargerThanLife, points_up: bool) -> Vec<WeightedRect> {
    let reach = i64::from(ltl.stencil.reach());
    let mut finished = Vec::new();
    let mut open = Vec::<WeightedRect>::new();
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
                open.push(WeightedRect { columns, rows: top..y + 1, weight });
            }
        }
        finished.extend(above);
    }
    finished.extend(open);
    finished
}

/// A Larger than Life rule in the form that the kernel needs, shared by all threads.
struct PreparedLtl {
    range: usize,
    states: u16,
    lattice: Lattice,
    /// The neighbourhood, and on triangles also that of the cells that point up.
    neighbourhoods: Vec<Vec<WeightedRect>>,
    /// The factor by which each state multiplies a cell's weight, or `None` if only state 1 counts.
    state_weights: Option<Box<[u8; 256]>>,
    /// Each state that can be alive next, with a range of weighted sums at which it is. The sums
    /// include the cell itself.
    conditions: Vec<(u8, RangeInclusive<i64>)>,
}

/// An unsigned integer type that neighbour counts are kept in.
trait CountInt: PrimInt + Default + From<u8> + WrappingAdd + WrappingSub + WrappingMul {
    fn wrapped(value: i64) -> Self;
}

impl<T> CountInt for T
where
    T: 'static + PrimInt + Default + From<u8> + WrappingAdd + WrappingSub + WrappingMul,
    i64: AsPrimitive<T>,
{
    fn wrapped(value: i64) -> Self {
        value.as_()
    }
}

#[derive(Clone)]
enum AnySumBuffers {
    U8(SumBuffers<u8>),
    U16(SumBuffers<u16>),
    U32(SumBuffers<u32>),
}

#[derive(Clone)]
pub(super) struct LtlKernel {
    rule: Arc<PreparedLtl>,
    sums: AnySumBuffers,
}

impl LtlKernel {
    pub fn new(rule: &Rule, ltl: &LargerThanLife) -> Self {
        let stencil = &ltl.stencil;
        let state_weights: Vec<u8> =
            (0..rule.states()).map(|state| stencil.state_weight(state as u8) as u8).collect();
        let heaviest = state_weights.iter().copied().max().map_or(1, i64::from);
        let [max_sum, min_sum] = stencil.weight_sums().map(|total| total * heaviest);
        let own_weight = i64::from(!ltl.counts_centre);
        let mut conditions = Vec::new();
        for (state, ranges, own) in [(0, &ltl.birth, 0), (1, &ltl.survival, own_weight)] {
            for range in ranges {
                let last = max_sum.min(i64::from(*range.end()) + own);
                conditions.push((state, i64::from(*range.start()) + own..=last));
            }
        }
        conditions.retain(|(_, sums)| !sums.is_empty());
        let is_plain =
            state_weights.iter().enumerate().all(|(state, &weight)| weight == u8::from(state == 1));
        let points_up = if rule.lattice().is_triangular() { &[false, true][..] } else { &[false] };
        let prepared = PreparedLtl {
            range: stencil.reach() as usize,
            states: rule.states(),
            lattice: rule.lattice(),
            neighbourhoods: points_up.iter().map(|&up| rectangles(ltl, up)).collect(),
            state_weights: (!is_plain).then(|| {
                Box::new(array::from_fn(|state| state_weights.get(state).copied().unwrap_or(0)))
            }),
            conditions,
        };
        let sums = match max_sum - min_sum {
            ..0x100 => AnySumBuffers::U8(SumBuffers::default()),
            0x100..0x1_0000 => AnySumBuffers::U16(SumBuffers::default()),
            _ => AnySumBuffers::U32(SumBuffers::default()),
        };
        Self { rule: prepared.into(), sums }
    }

    pub fn cost(&self) -> f64 {
        20.0 + 2.0 * self.rule.neighbourhoods.iter().map(Vec::len).sum::<usize>() as f64
    }

    pub fn step(
        &mut self,
        instruction_set: Level,
        from: &ByteCells,
        to: &mut ByteCells,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let rule = &*self.rule;
        match &mut self.sums {
            AnySumBuffers::U8(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
            AnySumBuffers::U16(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
            AnySumBuffers::U32(sums) => {
                dispatch!(instruction_set, _ => sums.step(rule, from, to, progress))
            }
        }
    }
}

/// One thread's working memory. Each buffer is laid out column by column, like [`ByteCells`].
#[derive(Clone, Default)]
struct SumBuffers<T> {
    /// For each cell, the sum of all the cells to its left.
    totals: Vec<T>,
    /// The sums across a rectangle's width, over 4ⁿ rows and over 4ⁿ⁺¹ rows.
    partial: [Vec<T>; 2],
    /// The counts of the cells being stepped, for each of the rule's neighbourhoods.
    counts: [Vec<T>; 2],
}

impl<T: CountInt> SumBuffers<T> {
    #[inline(always)]
    fn step(
        &mut self,
        rule: &PreparedLtl,
        from: &ByteCells,
        to: &mut ByteCells,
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
            for (direction, neighbourhood) in rule.neighbourhoods.iter().enumerate() {
                self.counts[direction].resize(cells.len(), T::default());
                for (number, rectangle) in neighbourhood.iter().enumerate() {
                    progress.check()?;
                    self.add_rectangle(direction, rectangle, number == 0, cells.start, pitch);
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

    /// Fills `totals` with the running totals along each row.
    #[inline(always)]
    fn total_rows(&mut self, rule: &PreparedLtl, from: &ByteCells) {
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

    /// Adds one rectangle's weighted sum to the counts of the cells from `first_cell` on. If the
    /// rectangle `is_first`, its sum replaces the counts.
    #[inline(always)]
    fn add_rectangle(
        &mut self,
        direction: usize,
        rectangle: &WeightedRect,
        mut is_first: bool,
        first_cell: usize,
        pitch: usize,
    ) {
        let WeightedRect { columns, rows, weight } = rectangle;
        let counts = &mut self.counts[direction][..];
        let left = &self.totals[first_cell + columns.start * pitch + rows.start..];
        let right = &left[columns.len() * pitch..];
        let across = right.iter().zip(left).map(|(right, left)| right.wrapping_sub(left));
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
        // Each base-four digit of the height says how many of the sums over `span` rows to add.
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

/// For each of the first `cells` cells, the total of `N` of the `sums` that lie `span` rows apart.
#[inline(always)]
fn stacked<T: CountInt, const N: usize>(
    sums: &[T],
    span: usize,
    cells: usize,
) -> impl Iterator<Item = T> {
    let parts: [&[T]; N] = array::from_fn(|n| &sums[n * span..][..cells]);
    (0..cells).map(move |cell| {
        parts.iter().fold(T::default(), |total, part| total.wrapping_add(&part[cell]))
    })
}

/// Adds the `sums` times `weight` to the counts. With `replaces` it overwrites the counts, which is
/// quicker than clearing them first.
#[inline(always)]
fn add_weighted<T: CountInt>(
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

/// Writes each cell's `next` state, from its current state and its neighbour count.
#[inline(always)]
fn apply_rule<T: CountInt>(rule: &PreparedLtl, counts: &[T], states: &[u8], next: &mut [u8]) {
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
