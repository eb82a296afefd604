//! Generates the two shaders of Larger than Life, with one rule's constants and circuits.

use std::ops::RangeInclusive;

use super::spans::{CountSource, StencilSpan, sources, spans};
use crate::engine::circuits::{Circuit, ONE, Wire, ZERO, is_live, next_state};
use crate::gpu::{Shader, wgsl};
use crate::rule::{Background, LargerThanLife, Rule};

pub(super) struct LtlKernels {
    pub spans: Vec<StencilSpan>,
    pub difference_bits: u32,
    pub differences: Shader,
    pub totals: Shader,
}

/// The total weights of the positive spans and of the negative spans, if each has `cells(span)`.
fn extremes(spans: &[StencilSpan], cells: impl Fn(&StencilSpan) -> u32) -> [i64; 2] {
    [0, 1].map(|is_negative| {
        let spans = spans.iter().filter(|span| span.is_negative == is_negative);
        spans.map(|span| i64::from(cells(span)) << span.bit).sum()
    })
}

impl LtlKernels {
    pub fn new(rule: &Rule, ltl: &LargerThanLife) -> Self {
        let sources = sources(ltl, rule.states());
        let spans = spans(ltl, &sources);
        let [above, below] =
            extremes(&spans, |span| span.length * (span.bottom - span.top + 1) as u32);
        let outline: i64 = extremes(&spans, |span| span.length).iter().sum();
        let difference_bits = outline.max(1).ilog2() + 2;
        let count_bits = (above + below).max(1).ilog2() + 1;
        let shared = format!(
            "const RANGE: i32 = {};\nconst PLANES: i32 = {};\n\
             const DIFFERENCE_BITS: i32 = {difference_bits};\nconst COUNT_BITS: i32 = {count_bits};\n{}\
             fn load_state(index: i32) -> State {{\n    return State({});\n}}\n",
            rule.range(),
            rule.planes(),
            wgsl!("common/grid", "step/strips"),
            each_plane(rule, |plane| format!("source[index + {plane} * band.stride], ")),
        );
        let highest_bit = spans.iter().map(|span| span.bit).max().unwrap_or(0);
        let differences =
            shared.clone() + &differences(rule, &sources, difference_bits, highest_bit);
        let totals = shared + &totals(rule, ltl, difference_bits, count_bits, below);
        Self {
            spans,
            difference_bits,
            differences: Shader { name: "differences", source: differences.into() },
            totals: Shader { name: "totals", source: totals.into() },
        }
    }
}

fn each_plane(rule: &Rule, line: impl Fn(u32) -> String) -> String {
    (0..rule.planes()).map(line).collect()
}

/// A wire that is set if the shader's `variable` equals `value`.
fn equals(c: &mut Circuit, variable: &str, value: usize) -> Wire {
    c.input(format!("select(vec4u(), ~vec4u(), {variable} == {value})"))
}

/// The WGSL of the first pass, whose differences have `bits` bits.
fn differences(rule: &Rule, sources: &[CountSource], bits: u32, highest_bit: u32) -> String {
    let c = &mut Circuit::new();
    let state = c.number("state", rule.planes());
    let points_up = c.input("points_up");
    let mut counted = ZERO;
    for (number, source) in sources.iter().enumerate() {
        let runs = source.states.chunk_by(|a, b| a + 1 == *b);
        let mut cells =
            is_among(c, &state, runs.map(|run| run[0].into()..=run[run.len() - 1].into()));
        if let Some(up) = source.points_up {
            cells = if up { c.and(cells, points_up) } else { c.and_not(cells, points_up) };
        }
        counted = if number == 0 {
            cells
        } else {
            let is_selected = equals(c, "number", number);
            c.select(is_selected, counted, cells)
        };
    }

    // This adds `up` to a two's complement number and subtracts `down`, both shifted left by `bit`.
    let up = c.input("up");
    let down = c.input("down");
    let change = c.xor(up, down);
    let mut carry = ZERO;
    let mut sum = Vec::new();
    for (place, bit) in c.number("difference", bits).into_iter().enumerate() {
        if highest_bit == 0 && place == 0 {
            carry = change;
        } else if place as u32 <= highest_bit {
            let starts = equals(c, "bit", place);
            carry = c.select(starts, carry, change);
        }
        sum.push(c.xor(bit, carry));
        let propagates = c.xor(bit, down);
        carry = c.and(carry, propagates);
    }
    let source_cells = "source_cells(number: i32, state: State, points_up: vec4u)";
    let up_or_down = "count_up_or_down(difference: Difference, bit: i32, up: vec4u, down: vec4u)";
    [
        wgsl!("step/differences"),
        &c.function(source_cells, "vec4u", counted),
        &c.array_function(up_or_down, "vec4u", "Difference", &sum),
    ]
    .concat()
}

/// The WGSL of the second pass. A count can be as low as `-below`, so `below` is added to it
/// before it is compared.
fn totals(
    rule: &Rule,
    ltl: &LargerThanLife,
    difference_bits: u32,
    count_bits: u32,
    below: i64,
) -> String {
    let c = &mut Circuit::new();
    let state = c.number("state", rule.planes());
    let count = c.number("count", count_bits);
    let difference = c.number("difference", difference_bits);
    let sign_extended: Vec<Wire> =
        (0..count.len()).map(|bit| difference[bit.min(difference.len() - 1)]).collect();
    let sum = c.add(&count, &sign_extended);

    let bias: Vec<Wire> =
        (0..count_bits).map(|bit| if below >> bit & 1 == 1 { ONE } else { ZERO }).collect();
    let biased = c.add(&count, &bias);
    let live = is_live(c, &state);
    let mut lives_at = |generation| lives(c, rule, ltl, generation, &biased, below, live);
    let even = lives_at(0);
    let odd = (rule.background() == Background::Alternating).then(|| lives_at(1));
    let lives = odd.map_or(even, |odd| {
        let is_odd = equals(c, "background", 1);
        c.select(is_odd, even, odd)
    });
    let valid = c.input("valid");
    let next = next_state(c, &state, lives, rule.states());
    let next: Vec<Wire> = next.into_iter().map(|bit| c.and(bit, valid)).collect();
    let not_dead = c.any(&state);
    let stores = each_plane(rule, |plane| {
        format!("    destination[index + {plane} * band.stride] = state[{plane}];\n")
    });
    let add_signature = "add_difference(count: Count, difference: Difference)";
    let next_signature = "next_state(count: Count, state: State, background: u32, valid: vec4u)";
    [
        wgsl!("step/totals"),
        &format!("fn store_state(index: i32, state: State) {{\n{stores}}}\n"),
        &c.function("not_dead(state: State)", "vec4u", not_dead),
        &c.array_function(add_signature, "vec4u", "Count", &sum),
        &c.array_function(next_signature, "vec4u", "State", &next),
    ]
    .concat()
}

/// A wire that is set if a cell is stored as alive after the step from `generation`. `sum` is the
/// weighted count of the stored cells around it, plus `bias`.
fn lives(
    c: &mut Circuit,
    rule: &Rule,
    ltl: &LargerThanLife,
    generation: u64,
    sum: &[Wire],
    bias: i64,
    live: Wire,
) -> Wire {
    let [is_inverted, will_be_inverted] =
        [0, 1].map(|later| rule.background().is_alive(generation + later));
    // `base` is the count amid pure background. Stored cells add to it, or subtract if inverted.
    let base = ltl.total_weight * ltl.stencil.state_weight(is_inverted.into());
    let [born, survives] =
        [(&ltl.birth, false), (&ltl.survival, !ltl.counts_centre)].map(|(counts, has_own)| {
            let sums = counts.iter().map(|counts| {
                let [low, high] = [counts.start(), counts.end()]
                    .map(|&count| i64::from(count) + i64::from(has_own) - base);
                if is_inverted { bias - high..=bias - low } else { bias + low..=bias + high }
            });
            is_among(c, sum, sums)
        });
    let lives =
        if is_inverted { c.select(live, survives, born) } else { c.select(live, born, survives) };
    if will_be_inverted { c.not(lives) } else { lives }
}

/// A wire that is set if `number` lies in any of the `intervals`.
fn is_among(
    c: &mut Circuit,
    number: &[Wire],
    intervals: impl Iterator<Item = RangeInclusive<i64>>,
) -> Wire {
    intervals.fold(ZERO, |found, interval| {
        let [from, beyond] = [*interval.start(), interval.end() + 1]
            .map(|limit| c.at_least(number, limit.max(0) as u32));
        let within = c.and_not(from, beyond);
        c.or(found, within)
    })
}
