//! Checks the range of rules in which an object works, and the description of several objects.

use super::*;
use crate::library;

fn built_in(name: &str) -> Snapshot {
    library::find(name).unwrap().pattern().into()
}

#[test]
fn a_gliders_range_is_the_published_one_on_a_torus_and_under_history_too() {
    for rule_text in ["B3/S23", "B3/S23:T8,8", "LifeHistory"] {
        let identity = identity(&snapshot(rule_text, glider_at(1, 1)));
        let range = identity.rules().unwrap();
        assert_eq!(range.min.to_string(), "B3aijn/S2ae3jnr");
        assert_eq!(range.max().to_string(), "B2ikn34-r5-n678/S0234-k5678");
        assert_eq!(range.count(), 1 << range.free.len());
    }
}

#[test]
fn one_changed_transition_keeps_an_object_working_exactly_if_it_is_free() {
    let others = ["x = 0, y = 0, rule = B013/S23\n2o!", "x = 0, y = 0, rule = B2o/S2m34H\n2o$o!"];
    let names = ["glider", "toad", "block", "lwss", "brain-ship"];
    for start in names.map(built_in).into_iter().chain(others.map(parsed)) {
        let identity = identity(&start);
        let (Some(range), Some(period)) = (identity.rules(), identity.period()) else {
            panic!("{}: {identity}", start.rule)
        };
        let from = identity.settles_at().unwrap();
        let first = reference::run(&listed((*start.cells).clone()), &start.rule, 0, from);
        let phases = |rule: &Rule| {
            Vec::from_iter((1..=period).map(|n| reference::run(&first, rule, from, n)))
        };
        let expected = phases(&start.rule);
        let all = crate::rule::Transition::all(start.rule.local().unwrap());
        let is_smallest =
            |count| !all.iter().any(|other| other.count == count && other.letter.is_some());
        for &transition in
            all.iter().filter(|each| each.letter.is_some() || is_smallest(each.count))
        {
            let changed = start
                .rule
                .toggled(transition)
                .filter(|rule| rule.background() == start.rule.background());
            let works = changed.is_some_and(|rule| phases(&rule) == expected);
            assert_eq!(works, range.free.contains(&transition), "{transition} of {}", start.rule);
        }
        assert_eq!([phases(&range.min), phases(&range.max())], [expected.clone(), expected]);
    }
}

#[test]
fn an_atlas_of_a_range_has_only_rules_in_which_the_object_works() {
    let glider = AtlasSample { cells: glider_at(0, 0).to_vec().into(), generation: 0 };
    let rules = AtlasRuleSet::Range(1).rules(&Rule::default(), &glider).unwrap();
    assert_eq!(rules.len(), 64);
    assert!(
        rules.iter().all(|rule| reference::run(&glider_at(0, 0), rule, 0, 4) == glider_at(1, 1))
    );
    assert!(AtlasRuleSet::Range(1).rules(&Rule::default(), &AtlasSample::soup(1)).is_err());
}

#[test]
fn separate_objects_are_listed_beside_their_one_apgcode() {
    let text = identity(&parsed("2o5b2o5b3o$2o5b2o!")).to_string();
    assert!(
        text.starts_with("2 blocks, blinker: oscillator, period 2") && text.contains("xp2_"),
        "{text}"
    );
    assert!(identity(&built_in("pulsar")).to_string().starts_with("pulsar: "));
}
