//! Checks previews against placing the cells and running them with the reference.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::horizon::Horizon;
use super::*;
use crate::analysis::cell_list::CellList;
use crate::cells::Cells;
use crate::engine::tests::{no_progress, rule};
use crate::geometry::{Point, Rect};
use crate::library;
use crate::pattern::Pattern;
use crate::reference;
use crate::rule::Rule;

/// A glider that flies south-east.
const GLIDER: &str = "bo$2bo$3o!";
/// An eater that takes that glider if it lies 4 + n cells right of it, and 4 + n cells below.
const EATER: &str = "2o$obo$2bo$2b2o!";

/// A built-in pattern or RLE, with its corner at `x` and `y`.
fn at(text: &str, x: i64, y: i64) -> Cells {
    let pattern =
        library::find(text).map_or_else(|| text.parse::<Pattern>().unwrap(), |it| it.pattern());
    let mut cells = pattern.cells.into_listed(&no_progress()).unwrap();
    cells.translate(Point::new(x, y) - cells.bounds().unwrap().min());
    cells
}

fn joined(pattern: &Cells, piece: &Cells) -> Cells {
    let mut both = pattern.clone();
    both.overlay(piece);
    both
}

fn preview_of(rule: &Rule, pattern: &Cells, piece: &Cells, known: Neighbourhood) -> Preview {
    let without = match known {
        Neighbourhood::Everything => pattern.clone(),
        Neighbourhood::Within(area) => pattern.part(area),
    };
    let with = joined(&without, piece);
    let alternatives = Alternatives { rule: rule.clone(), generation: 0, known, without, with };
    preview(alternatives, &no_progress()).unwrap().unwrap()
}

fn summary(pattern: &Cells, piece: &Cells) -> String {
    preview_of(&Rule::default(), pattern, piece, Neighbourhood::Everything).summary
}

/// The generations up to `last`, by the reference.
fn history(cells: Cells, rule: &Rule, last: u64) -> Vec<CellList> {
    let step = |cells: &CellList, generation| -> CellList {
        // On the plane each island is stepped alone, to skip the empty space between them.
        let parts = if rule.topology().bounded().is_some() {
            vec![cells.clone()]
        } else {
            cells.islands(4)
        };
        parts
            .iter()
            .flat_map(|part| reference::step(&part.to_cells(), rule, generation).to_vec())
            .collect()
    };
    let mut history = vec![CellList::from(cells.to_vec())];
    (0..last).for_each(|generation| history.push(step(history.last().unwrap(), generation)));
    history
}

fn only_in(cells: &CellList, other: &CellList) -> CellList {
    cells.iter().copied().filter(|&(cell, state)| other.get(cell) != state).collect()
}

/// The cells that are ever occupied in `with` and not in `without`.
fn envelope(with: &[CellList], without: &[CellList]) -> CellList {
    let extra =
        Vec::from_iter(with.iter().zip(without).map(|(with, without)| only_in(with, without)));
    CellList::envelope(&extra).iter().map(|&(cell, _)| (cell, 1)).collect()
}

#[test]
fn the_summary_says_what_is_made_lost_and_unharmed() {
    let glider = &at(GLIDER, 0, 0);
    assert_eq!(summary(&at(EATER, 6, 6), glider), "settles at 14: nothing new; the eater survives");
    assert_eq!(
        summary(glider, &at(EATER, 6, 6)),
        "settles at 14: the glider is gone; the eater survives"
    );
    assert_eq!(summary(&at("block", -9, 9), glider), "changes nothing else");
    assert_eq!(summary(&at("block", 9, 9), &at("o!", 0, 0)), "settles at 1: nothing new");
    assert_eq!(summary(&Cells::default(), &at("2o$o!", 0, 0)), "settles at 1: 1 block");
    assert_eq!(
        summary(&Cells::default(), &at("b2o$2o$bo!", 0, 0)),
        "settles at 1,103: 8 blocks, 4 beehives, 4 blinkers, 1 boat, 1 loaf, 1 ship, 3 gliders south-east, 2 gliders north-west, 1 glider north-east"
    );
    let by_lane = Vec::from_iter((-8..8).map(|lane| summary(&at("block", 10 + lane, 10), glider)));
    assert_eq!(by_lane.iter().filter(|it| it.ends_with(": nothing is left")).count(), 6);
    assert_eq!(
        by_lane.iter().filter(|it| it.ends_with(": 4 beehives; the block is gone")).count(),
        2
    );
}

#[test]
fn a_preview_that_settles_equals_placing_and_running() {
    let random = &mut StdRng::seed_from_u64(1);
    for (text, target) in [
        ("Life", "beehive"),
        ("Life", "eater"),
        ("Life", "pulsar"),
        ("HighLife", "boat"),
        ("LifeHistory", "loaf"),
    ] {
        for _ in 0..6 {
            let pattern = &joined(&at(target, 8, 8), &at("blinker", -20, 30));
            let piece = &at(GLIDER, random.random_range(-4..4), random.random_range(-3..3));
            let preview = preview_of(&rule(text), pattern, piece, Neighbourhood::Everything);
            let Horizon::Settles(lifespan) = preview.horizon else { panic!("{}", preview.summary) };
            let plain = &rule(text).unmarked();
            let [without, with] = [pattern.clone(), joined(pattern, piece)]
                .map(|it| history(it, plain, lifespan + 130));
            let last_change = with.windows(61).rposition(|it| it[0].len() != it[60].len());
            assert_eq!(lifespan, last_change.map_or(0, |at| at as u64 + 1));
            let end = lifespan as usize;
            assert_eq!(preview.envelope, envelope(&with[..=end], &without));
            // Each object is shown in one of its phases. Those of spaceships lie along their paths.
            let later = |history: &[CellList]| CellList::envelope(&history[end..]);
            for (shown, own, other) in
                [(&preview.gained, &with, &without), (&preview.lost, &without, &with)]
            {
                assert!(only_in(shown, &later(own)).is_empty(), "{}", preview.summary);
                let differs = only_in(&own[end + 60], &other[end + 60]);
                let is_shown = |&(cell, _): &(Point, u8)| {
                    shown.iter().any(|&(it, _)| (it - cell).abs().max_element() <= 2)
                };
                let is_flying = !preview.escapes.is_empty();
                assert!(is_flying || differs.iter().all(is_shown), "{}", preview.summary);
            }
            for Escape { bounds, displacement } in preview.escapes {
                let there = bounds.translated(displacement * 30).expanded(Point::splat(2));
                assert_eq!(
                    with[end + 120].iter().filter(|(cell, _)| there.contains(*cell)).count(),
                    5
                );
            }
        }
    }
}

#[test]
fn a_preview_of_a_part_of_a_soup_stops_while_it_is_still_exact() {
    let random = &mut StdRng::seed_from_u64(2);
    for text in ["Life", "B2/S", "345/2/4", "B01345/S0123", "Life:T160,160"] {
        let soup = Rect::centred(Point::splat(140)).cells().filter(|_| random.random_bool(0.3));
        let pattern: Cells = soup.map(|cell| (cell, 1)).collect();
        let piece = &at("4o$4o$4o!", -3, 2);
        let preview = preview_of(
            &rule(text),
            &pattern,
            piece,
            Neighbourhood::Within(Rect::centred(Point::splat(100))),
        );
        let (Horizon::After(last) | Horizon::Fades(last)) = preview.horizon else {
            panic!("{text} settles")
        };
        assert!(
            last < 45 && (last > 12 || preview.horizon.is_final()),
            "{text}: {}",
            preview.summary
        );
        let [without, with] =
            [pattern.clone(), joined(&pattern, piece)].map(|it| history(it, &rule(text), last));
        assert_eq!(preview.envelope, envelope(&with, &without), "{text}");
        assert_eq!(preview.horizon.is_final(), with.last() == without.last(), "{text}");
    }
}

#[test]
fn a_preview_follows_a_glider_round_a_torus() {
    let torus = &rule("Life:T20,20");
    let pattern = &at(EATER, -7, -7);
    let piece = &at(GLIDER, 3, 3);
    let preview = preview_of(torus, pattern, piece, Neighbourhood::Everything);
    assert_eq!(preview.summary, "no trace after 30 generations; the eater survives");
    let [without, with] =
        [pattern.clone(), joined(pattern, piece)].map(|it| history(it, torus, 40));
    assert_eq!(preview.envelope, envelope(&with, &without));
}

#[test]
fn a_preview_in_a_running_construction_says_how_far_it_has_looked() {
    let gun = &at("Gosper glider gun", 0, 0);
    // At some of these distances the eater has a glider in its mouth after 1,000 generations.
    for y in 28..36 {
        let summaries = Vec::from_iter((8..20).map(|lane| summary(gun, &at(EATER, y + lane, y))));
        let stops = |it: &String| {
            it.ends_with("gliders south-east are gone; the eater survives")
                && !it.contains("changing")
        };
        assert!(
            summaries.iter().any(|it| it.starts_with("looked 1,0") && stops(it)),
            "{summaries:#?}"
        );
    }
    assert_eq!(
        summary(gun, &at(EATER, 0, 28)),
        "looked 1,000 generations ahead: nothing new; the eater survives"
    );
}
