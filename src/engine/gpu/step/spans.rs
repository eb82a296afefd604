//! Cuts a Larger than Life neighbourhood into spans: the rectangles that the GPU adds up.
//!
//! A cell's count is a weighted sum over sources, each of which is a set of cells. Most rules have
//! one source, the live cells. Weighted states, and triangles that point up or down, need more.

use crate::engine::gpu::layout::BLOCK;
use crate::geometry::Point;
use crate::gpu::mirror;
use crate::rule::LargerThanLife;

mirror! {
    pub(super) struct StencilSpan as Span {
        pub first_dx: i32,
        pub length: u32,
        pub top: i32,
        pub bottom: i32,
        pub source: u32,
        pub bit: u32,
        pub is_negative: u32,
    }
}

/// The cells of certain states, each of which counts `factor` more than a dead cell does.
pub(super) struct CountSource {
    pub states: Vec<u8>,
    factor: i64,
    /// On a triangular lattice, whether these are the cells that point up.
    pub points_up: Option<bool>,
}

pub(super) fn sources(ltl: &LargerThanLife, states: u16) -> Vec<CountSource> {
    let stencil = &ltl.stencil;
    let directions: &[_] =
        if stencil.lattice.is_triangular() { &[Some(false), Some(true)] } else { &[None] };
    let mut sources = Vec::new();
    for factor in [1, 2, 4, 8, -1, -2, -4, -8_i64] {
        let has_factor = |&state: &u8| {
            let excess = stencil.state_weight(state) - stencil.state_weight(0);
            excess.signum() == factor.signum() && excess.abs() & factor.abs() != 0
        };
        let states: Vec<u8> = (0..states).map(|state| state as u8).filter(has_factor).collect();
        for &points_up in directions.iter().filter(|_| !states.is_empty()) {
            sources.push(CountSource { states: states.clone(), factor, points_up });
        }
    }
    sources
}

pub(super) fn spans(ltl: &LargerThanLife, sources: &[CountSource]) -> Vec<StencilSpan> {
    let stencil = &ltl.stencil;
    let mut spans = Vec::<StencilSpan>::new();
    let reach = stencil.reach() as i32;
    for (number, source) in (0..).zip(sources) {
        // `open` indexes the spans that reach the previous column. This column may lengthen them.
        let mut open: Vec<usize> = Vec::new();
        for dx in -reach..=reach {
            let weight = |dy: i32| {
                let offset = Point::new(dx.into(), dy.into());
                let centre_points_up =
                    source.points_up.is_some_and(|up| up != stencil.lattice.points_up(offset));
                source.factor * stencil.weight(offset, centre_points_up)
            };
            let column: Vec<(i32, i64)> = (-reach..=reach).map(|dy| (dy, weight(dy))).collect();
            let mut before = std::mem::take(&mut open);
            before.retain(|_| i64::from(dx) % BLOCK != 0);
            for new in column_spans(&column, dx, number) {
                let key = |span: &StencilSpan| (span.top, span.bottom, span.bit, span.is_negative);
                let alike = before.iter().copied().find(|&place| key(&spans[place]) == key(&new));
                let place = alike.unwrap_or_else(|| {
                    spans.push(new);
                    spans.len() - 1
                });
                spans[place].length += 1;
                open.push(place);
            }
        }
    }
    spans
}

/// Starts a span, of length 0, for each run of a column's weights that share a bit and a sign.
fn column_spans(column: &[(i32, i64)], first_dx: i32, source: u32) -> Vec<StencilSpan> {
    let bits = column.iter().fold(0, |any, (_, weight)| any | weight.abs());
    let mut spans = Vec::new();
    for bit in (0..i64::BITS).filter(|bit| bits >> bit & 1 == 1) {
        let sign = |&(_, weight): &(i32, i64)| weight.signum() * (weight.abs() >> bit & 1);
        for run in column.chunk_by(|a, b| sign(a) == sign(b)).filter(|run| sign(&run[0]) != 0) {
            let (top, weight) = run[0];
            let (bottom, _) = run[run.len() - 1];
            let is_negative = u32::from(weight < 0);
            spans.push(StencilSpan { first_dx, length: 0, top, bottom, source, bit, is_negative });
        }
    }
    spans
}
