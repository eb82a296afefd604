//! Rules for tests, and random rules and grids for property tests, as text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Neighbourhood::{Hexagonal, Moore};
use super::{Neighbourhood, Rule, hensel};

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// A configuration whose seed is fixed, so that runs repeat. `PROPTEST_RNG_SEED` picks another.
pub fn seeded(cases: u32) -> ProptestConfig {
    let config = ProptestConfig::default();
    let rng_seed = match config.rng_seed {
        RngSeed::Random => RngSeed::Fixed(1970),
        chosen => chosen,
    };
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_iters: 16, ..config }
}

fn digits(counts: u16, most: u16) -> String {
    (0..=most).filter(|n| counts >> n & 1 == 1).map(|n| n.to_string()).collect()
}

fn neighbourhood() -> impl Strategy<Value = (&'static str, u16)> {
    prop_oneof![3 => Just(("", 8)), 1 => Just(("H", 6)), 1 => Just(("V", 4))]
}

pub fn totalistic() -> impl Strategy<Value = String> {
    (any::<u16>(), any::<u16>(), neighbourhood()).prop_map(|(birth, survival, (suffix, most))| {
        format!("B{}/S{}{suffix}", digits(birth, most), digits(survival, most))
    })
}

fn hensel_list(neighbourhood: Neighbourhood, first: u32) -> impl Strategy<Value = String> {
    any::<[u16; 9]>().prop_map(move |choices| {
        let term = |count: u32| {
            let chosen = choices[count as usize];
            let letters = hensel::letters(neighbourhood, count).enumerate();
            let letters: String =
                letters.filter(|(i, _)| chosen >> i & 1 == 1).map(|(_, letter)| letter).collect();
            if chosen >> 14 == 0 { String::new() } else { format!("{count}{letters}") }
        };
        (first..=neighbourhood.size()).map(term).collect()
    })
}

pub fn isotropic() -> impl Strategy<Value = String> {
    let lists = |first| (hensel_list(Moore, first), hensel_list(Moore, 0));
    (0..3_u32).prop_flat_map(lists).prop_map(|(birth, survival)| format!("B{birth}/S{survival}"))
}

pub fn isotropic_hexagonal() -> impl Strategy<Value = String> {
    (hensel_list(Hexagonal, 0), hensel_list(Hexagonal, 0))
        .prop_map(|(birth, survival)| format!("B{birth}/S{survival}H"))
}

pub fn map() -> impl Strategy<Value = String> {
    prop_oneof![
        "MAP[A-Za-z0-9+/]{85}[AQgw]",
        "MAP[A-Za-z0-9+/]{21}[AQgw]",
        "MAP[A-Za-z0-9+/]{5}[AQgw]",
    ]
}

fn states() -> impl Strategy<Value = u16> {
    prop_oneof![3..10_u16, 10..=256_u16, Just(256)]
}

pub fn generations() -> impl Strategy<Value = String> {
    let totalistic = (any::<u16>(), any::<u16>(), neighbourhood(), states()).prop_map(
        |(birth, survival, (suffix, most), states)| {
            format!("{}/{}/{states}{suffix}", digits(survival, most), digits(birth & !1, most))
        },
    );
    let isotropic = (hensel_list(Moore, 0), hensel_list(Moore, 1), states())
        .prop_map(|(survival, birth, states)| format!("{survival}/{birth}/{states}"));
    prop_oneof![3 => totalistic, 1 => isotropic]
}

/// Larger than Life rules with limits near the middle of the possible counts, so that soups last.
pub fn ltl(ranges: std::ops::RangeInclusive<u32>) -> impl Strategy<Value = String> {
    let states = prop_oneof![3 => Just(0), 1 => states()];
    (ranges, states, 0..2, "[MNC]", [0.15..0.5, 0.0..0.3, 0.2..0.5, 0.0..0.2]).prop_map(
        |(range, states, middle, shape, [s, s_span, b, b_span]): (u32, _, _, _, [f64; 4])| {
            let across = f64::from(2 * range + 1);
            let size = across * across * if shape == "N" { 0.5 } else { 0.78 };
            let [s0, s1, b0, b1] = [s, s + s_span, b, b + b_span].map(|x| (x * size).ceil());
            format!("R{range},C{states},M{middle},S{s0}..{s1},B{b0}..{b1},N{shape}")
        },
    )
}

/// Larger than Life rules on the neighbourhoods that [`ltl`] leaves out, sometimes with B0. They
/// list every second or third count, so that a count which is wrong by one changes the result.
pub fn ltl_with_any_stencil() -> impl Strategy<Value = String> {
    let with_stencil = |(range, states): (usize, usize)| {
        let mask = range * (range + 1);
        let area = (2 * range + 1).pow(2);
        let pattern = format!(
            "[2BD+X*#HA3LG]|[2BD+X*#HA3L]|@[1-9A-F]{{{mask}}}[HL]?|W7[0-7A-C]{{{}}}(,[0-2][1-3][0-9A-F]{{{}}})?[HL]?|W17([0-18][0-9A-F]){{{0}}}",
            area - 1,
            states - 2
        );
        (prop::string::string_regex(&pattern).unwrap(), any::<[bool; 2]>()).prop_map(
            move |(stencil, [has_b0, has_odd_s])| {
                let spell = |birth: &str, survival: &str| {
                    format!("R{range},C{states},S{survival},B{birth},N{stencil}")
                };
                let can_happen =
                    |count: &String| format!("{}:T9", spell(count, "")).parse::<Rule>().is_ok();
                let list = |first: usize, step| {
                    let counts = (first..200).step_by(step).map(|count| count.to_string());
                    counts.take_while(can_happen).collect::<Vec<_>>().join(",")
                };
                let text = spell(&list(usize::from(!has_b0), 3), &list(has_odd_s.into(), 2));
                if text.parse::<Rule>().is_ok() { text } else { spell("", &list(0, 2)) }
            },
        )
    };
    (1..=3_usize, prop_oneof![Just(2_usize), 2..6_usize]).prop_flat_map(with_stencil)
}

/// The History and Super variants of two-state rules.
pub fn marked() -> impl Strategy<Value = String> {
    let base = prop_oneof![2 => totalistic(), 1 => isotropic(), 1 => map()];
    (base, "History|Super").prop_map(|(base, marks)| {
        let text = format!("{base}{marks}");
        if text.parse::<Rule>().is_ok() { text } else { format!("Life{marks}") }
    })
}

pub fn any_family() -> impl Strategy<Value = String> {
    prop_oneof![
        totalistic(),
        isotropic(),
        isotropic_hexagonal(),
        map(),
        generations(),
        ltl(1..=7),
        ltl_with_any_stencil()
    ]
}

/// Lengths of a grid's side, many of them at or near the size of a word, a block or a tile.
pub fn side() -> impl Strategy<Value = u32> {
    let awkward = vec![1, 2, 7, 20, 25, 31, 32, 33, 96, 97, 127, 128, 129, 140, 256, 259];
    prop_oneof![prop::sample::select(awkward), 1..200_u32]
}

/// The suffix of any of Golly's grids, bounded or not.
pub fn grid() -> impl Strategy<Value = String> {
    (side(), side(), -40..40, 0..14).prop_map(|(w, h, shift, kind)| match kind {
        0 => String::new(),
        1 => format!(":P{w},{h}"),
        2 => format!(":T{w},{h}"),
        3 => format!(":T{w}{shift:+},{h}"),
        4 => format!(":T{w},{h}{shift:+}"),
        5 => format!(":T{w},0"),
        6 => format!(":T0,{h}"),
        7 => format!(":P{w},0"),
        8 => format!(":K{w}*,{h}"),
        9 => format!(":K{w},{h}*"),
        10 => format!(":K{}*+1,{h}", w.next_multiple_of(2)),
        11 => format!(":K{w},{}*+1", h.next_multiple_of(2)),
        12 => format!(":C{w},{h}"),
        _ => format!(":S{w}"),
    })
}

/// A rule of the `family` on any grid.
pub fn on_any_grid(family: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (family, grid()).prop_map(|(family, grid)| family + &grid)
}

/// Defines a property test for each family of rules, which calls `check` with a rule on any grid
/// and a value of `inputs`. The caller says how many cases Larger than Life gets, and must import
/// this module and proptest's prelude.
macro_rules! test_random_rules {
    ($check:ident, $inputs:expr, stencil_cases: $stencil:literal, ltl_cases: $ltl:literal) => {
        test_random_rules! {
            $check, $inputs;
            random_totalistic_rules: 60 of strategies::totalistic();
            random_isotropic_rules: 20 of strategies::isotropic();
            random_map_rules: 20 of strategies::map();
            random_generations_rules: 24 of strategies::generations();
            random_history_and_super_rules: 16 of strategies::marked();
            random_isotropic_hexagonal_rules: 4 of strategies::isotropic_hexagonal();
            random_neighbourhoods_and_weights: $stencil of strategies::ltl_with_any_stencil();
            random_larger_than_life_rules: $ltl of strategies::ltl(1..=7);
        }
    };
    ($check:ident, $inputs:expr; $($name:ident: $cases:literal of $family:expr;)*) => {$(
        proptest! {
            #![proptest_config(strategies::seeded($cases))]
            #[test]
            fn $name(text in strategies::on_any_grid($family), inputs in $inputs) {
                $check(&strategies::rule(&text), inputs);
            }
        }
    )*};
}
pub(crate) use test_random_rules;
