//! A neighbourhood of Larger than Life, cut into the rectangles that the GPU adds up.
//!
//! A count is a sum over sources, each a set of cells, of those cells' weights. Mostly there is one
//! source, the live cells. Weights of states, and triangles that point two ways, make more.

use crate::engine::gpu::layout::BLOCK;
use crate::geometry::Point;
use crate::gpu::mirror;
use crate::rule::LargerThanLife;

mirror! {
    pub(super) struct Span as Span {
        pub first_dx: i32,
        pub length: u32,
        pub top: i32,
        pub bottom: i32,
        pub source: u32,
        pub bit: u32,
        pub is_negative: u32,
    }
}

/// The cells of some states that count `factor` times, over what dead ones do.
pub(super) struct Source {
    pub states: Vec<u8>,
    factor: i64,
    /// On triangles, whether these are the cells that point up.
    pub points_up: Option<bool>,
}

pub(super) fn sources(ltl: &LargerThanLife, states: u16) -> Vec<Source> {
    let stencil = &ltl.stencil;
    let ways: &[_] =
        if stencil.lattice.is_triangular() { &[Some(false), Some(true)] } else { &[None] };
    let mut sources = Vec::new();
    for factor in [1, 2, 4, 8, -1, -2, -4, -8_i64] {
        let has_factor = |&state: &u8| {
            let excess = stencil.state_weight(state) - stencil.state_weight(0);
            excess.signum() == factor.signum() && excess.abs() & factor.abs() != 0
        };
        let states: Vec<u8> = (0..states).map(|state| state as u8).filter(has_factor).collect();
        if !states.is_empty() {
            sources.extend(ways.iter().map(|&points_up| Source {
                states: states.clone(),
                factor,
                points_up,
            }));
        }
    }
    sources
}

pub(super) fn spans(ltl: &LargerThanLife, sources: &[Source]) -> Vec<Span> {
    let stencil = &ltl.stencil;
    let mut spans = Vec::<Span>::new();
    let reach = stencil.reach() as i32;
    for (number, source) in (0..).zip(sources) {
        // The spans that reach the column before, which this one may lengthen.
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
            for (top, bottom, bit, is_negative) in runs(&column) {
                let is_alike = |&&place: &&usize| {
                    let span = &spans[place];
                    (span.top, span.bottom, span.bit, span.is_negative)
                        == (top, bottom, bit, is_negative)
                };
                let place = before.iter().find(is_alike).copied().unwrap_or_else(|| {
                    spans.push(Span {
                        first_dx: dx,
                        length: 0,
                        top,
                        bottom,
                        source: number,
                        bit,
                        is_negative,
                    });
                    spans.len() - 1
                });
                spans[place].length += 1;
                open.push(place);
            }
        }
    }
    spans
}

/// The first and last row of each run of weights that have one bit and one sign in common.
fn runs(column: &[(i32, i64)]) -> Vec<(i32, i32, u32, u32)> {
    let bits = column.iter().fold(0, |any, (_, weight)| any | weight.abs());
    let mut runs = Vec::new();
    for bit in (0..i64::BITS).filter(|bit| bits >> bit & 1 == 1) {
        let sign = |&(_, weight): &(i32, i64)| weight.signum() * (weight.abs() >> bit & 1);
        for run in column.chunk_by(|a, b| sign(a) == sign(b)).filter(|run| sign(&run[0]) != 0) {
            runs.push((run[0].0, run[run.len() - 1].0, bit, u32::from(run[0].1 < 0)));
        }
    }
    runs
}
