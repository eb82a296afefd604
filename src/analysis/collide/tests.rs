//! Checks sweeps against the known collisions of two gliders, against a sweep that places and runs
//! every offset with the reference, and the GPU against the CPU.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::analysis::cell_list::CellList;
use crate::analysis::census;
use crate::cells::Cells;
use crate::engine::tests::{engines, no_progress, rule};
use crate::engine::{EngineChoice, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::Gpu;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A built-in pattern, an apgcode or RLE, under a rule.
fn pattern(text: &str, rule_text: &str) -> Snapshot {
    let named = Piece::named(text).map(|mut pieces| pieces.remove(0).pattern);
    let pattern = named.unwrap_or_else(|| text.parse::<Pattern>().unwrap().into());
    Snapshot { rule: rule(rule_text), ..pattern }
}

fn try_sweep(
    target: &Snapshot,
    piece: &Snapshot,
    limits: SweepLimits,
) -> Result<Sweep, SweepError> {
    let piece = Piece { name: "P".into(), pattern: piece.clone() };
    Sweep::new(target, &[piece], limits, &no_progress())
}

fn life_sweep(target: &str, piece: &str) -> Sweep {
    try_sweep(&pattern(target, "Life"), &pattern(piece, "Life"), SweepLimits::default()).unwrap()
}

/// The outcomes, and the number of collisions that the CPU ran.
fn run(sweep: &Sweep, gpu: Option<&Gpu>) -> (Outcomes, u32) {
    let mut outcomes = Outcomes::default();
    let sweeper = Sweeper { gpu, spare_cores: 0 };
    let on_cpu =
        sweeper.run(std::slice::from_ref(sweep), &no_progress(), |_, it| outcomes.absorb(it));
    (outcomes, on_cpu.unwrap())
}

fn descriptions(outcomes: &Outcomes, filters: &[OutcomeFilter]) -> BTreeMap<String, usize> {
    let outcomes = outcomes.matching(filters).into_iter();
    outcomes.map(|outcome| (outcome.in_words(), outcome.examples.len())).collect()
}

#[test]
fn two_gliders_have_the_71_known_collisions() {
    let (outcomes, _) = run(&life_sweep("glider", "glider"), None);
    assert_eq!((outcomes.collisions, outcomes.unsettled), (71, 0));
    let counts = descriptions(&outcomes, &[]);
    assert_eq!(counts.len(), 22);
    for (description, count) in [("nothing", 28), ("block", 6), ("4 beehives", 5), ("eater", 1)] {
        assert_eq!(counts[description], count, "{description}");
    }
    let all = outcomes.matching(&[]);
    let mess = all.iter().max_by_key(|outcome| outcome.examples[0].lifespan).unwrap();
    assert_eq!(mess.examples.len(), 1);
    assert_eq!(
        mess.remains.unwrap().objects.in_words(),
        "8 blinkers, 4 gliders, 4 blocks, ship, beehive"
    );
}

#[test]
fn each_filter_keeps_its_outcomes() {
    let kept = |target, piece, filters: &[OutcomeFilter]| {
        descriptions(&run(&life_sweep(target, piece), None).0, filters)
    };
    let one = |description: &str, count| BTreeMap::from([(description.to_owned(), count)]);
    let survives = kept("eater", "glider", &[OutcomeFilter::TargetSurvives]);
    assert!(survives.contains_key("eater; the target survives"), "{survives:?}");
    let survives = kept("glider", "eater", &[OutcomeFilter::PieceSurvives]);
    assert!(survives.contains_key("eater; the piece survives"), "{survives:?}");
    // A glider can pull a block, but never leaves it in its place.
    assert_eq!(kept("block", "glider", &[OutcomeFilter::TargetSurvives]), BTreeMap::new());
    assert_eq!(kept("block", "glider", &[OutcomeFilter::NothingLeft]), one("nothing", 3));
    let makes = |name| {
        let object = &Piece::named(name).unwrap()[0];
        OutcomeFilter::makes(object, &Rule::default(), &no_progress()).unwrap()
    };
    assert_eq!(kept("block", "glider", &[makes("honey farm")]), one("4 beehives", 1));
    assert_eq!(kept("glider", "glider", &[makes("eater")]), one("eater", 1));
    assert_eq!(kept("glider", "glider", &[makes("traffic-light")])["4 blinkers"], 3);
    let emitting = kept("glider", "glider", &[OutcomeFilter::EmitsSpaceship]);
    assert!(emitting.contains_key("glider") && emitting.keys().all(|it| it.contains("glider")));
    assert_eq!(
        kept("glider", "glider", &[OutcomeFilter::EmitsSpaceship, makes("eater")]),
        BTreeMap::new()
    );
}

#[test]
fn outcomes_that_leave_the_same_objects_say_which_are_new() {
    let limits = SweepLimits { meets_within: Some(16), ..SweepLimits::default() };
    let sweep = try_sweep(&pattern("B-heptomino", "Life"), &pattern("glider", "Life"), limits);
    let (outcomes, _) = run(&sweep.unwrap(), None);
    let counts = descriptions(&outcomes, &[]);
    for description in ["block", "block; nothing new", "2 blocks", "2 blocks; new: block"] {
        assert!(counts.contains_key(description), "{description}");
    }
    assert_eq!(counts.len(), outcomes.matching(&[]).len());
}

/// Steps each island alone with the reference, to skip the empty space between them.
fn step(cells: &CellList, rule: &Rule, generation: u64) -> CellList {
    let islands = Vec::from_iter(cells.islands(4).iter().map(|it| it.step(rule, generation)));
    CellList::union(&islands)
}

/// The first `count` generations of some cells.
fn generations(cells: CellList, rule: &Rule, first: u64, count: u64) -> Vec<CellList> {
    let mut generations = vec![cells];
    for generation in first..first + count - 1 {
        generations.push(step(generations.last().unwrap(), rule, generation));
    }
    generations
}

/// The parity of a generation, if it matters, and its cells in their least orientation.
type Shape = (u64, Vec<(i64, i64, u8)>);

/// The last generation before a target and a piece first affect each other, and the cells then.
fn first_contact(
    target: &[CellList],
    piece: &[CellList],
    offset: Point,
    start: &Snapshot,
) -> Option<(usize, Shape)> {
    let rule = &start.rule;
    let both =
        |elapsed: usize| CellList::union([&target[elapsed], &piece[elapsed].translated(offset)]);
    let are_near = |&elapsed: &usize| {
        let around = piece[elapsed].bounds().unwrap().translated(offset).expanded(Point::splat(2));
        target[elapsed].iter().any(|&(cell, _)| around.contains(cell))
    };
    let contact = (0..target.len() - 1).filter(are_near).find(|&elapsed| {
        let cells = both(elapsed);
        let overlaps = cells.windows(2).any(|pair| pair[0].0 == pair[1].0);
        overlaps || step(&cells, rule, start.generation + elapsed as u64) != both(elapsed + 1)
    })?;
    let cells = both(contact).to_cells();
    let turns = Orientation::all().filter(|&turn| rule.is_symmetric(turn));
    let shape = turns.map(|turn| CellList::from(cells.turned(turn).to_vec()).sort_key().1).min();
    Some((contact, ((start.generation + contact as u64) % rule.background().period(), shape?)))
}

/// The collisions of every orientation, phase and offset whose first contact is in `contacts`.
fn naive_collisions(
    target: &Snapshot,
    piece: &Snapshot,
    period: u64,
    contacts: std::ops::Range<usize>,
) -> BTreeSet<Shape> {
    let rule = &target.rule;
    let listed = |pattern: &Snapshot| pattern.cells.listed(&no_progress()).unwrap().into_owned();
    let length = contacts.end as u64 + 1;
    let alone = generations(listed(target).to_vec().into(), rule, target.generation, length);
    let reach = alone.iter().filter_map(CellList::bounds).reduce(Rect::union).unwrap();
    let mut collisions = BTreeSet::new();
    for turn in Orientation::all().filter(|&turn| rule.is_symmetric(turn)) {
        let phases =
            generations(listed(piece).turned(turn).to_vec().into(), rule, 0, period + length);
        let fits =
            |phase: &u64| (phase + target.generation).is_multiple_of(rule.background().period());
        for phase in (0..period).filter(fits) {
            let piece = &phases[phase as usize..];
            let path = piece.iter().filter_map(CellList::bounds).reduce(Rect::union).unwrap();
            let offsets =
                Rect::spanning(reach.min() - path.end() - 2, reach.end() - path.min() + 2);
            let found =
                offsets.cells().filter_map(|offset| first_contact(&alone, piece, offset, target));
            collisions.extend(
                found.filter(|(contact, _)| contacts.contains(contact)).map(|(_, shape)| shape),
            );
        }
    }
    collisions
}

fn assert_equals_naive(
    target: &Snapshot,
    piece: &Snapshot,
    period: u64,
    contacts: std::ops::Range<usize>,
) {
    let limits = SweepLimits { meets_within: Some(contacts.end as u64), ..SweepLimits::default() };
    let sweep = try_sweep(target, piece, limits).unwrap();
    let run =
        |cells: Cells| generations(cells.to_vec().into(), &target.rule, target.generation, 48);
    let alone = run(sweep.target());
    let shape = |collision| {
        first_contact(&alone, &run(sweep.piece(collision)), Point::ZERO, target).unwrap().1
    };
    let shapes: BTreeSet<Shape> = (0..sweep.len()).map(shape).collect();
    assert_eq!(shapes.len(), sweep.len() as usize, "each collision is there once");
    assert!(shapes.len() > 1, "{:?}", target.cells);
    assert!(shapes == naive_collisions(target, piece, period, contacts), "{:?}", target.cells);
}

#[test]
fn pieces_from_afar_have_the_collisions_of_a_naive_sweep() {
    // So late a contact cannot be that of a piece which starts on or behind the target.
    for (rule, target, piece, period) in [
        ("Life", "eater", "glider", 4),
        ("Life", "glider", "blinker", 2),
        ("Life", "toad", "LWSS", 4),
        ("B3/S2-i34q", "boat", "glider", 4),
        ("/2/3", "x = 2, y = 2, rule = /2/3\n2A$2B!", "x = 2, y = 2, rule = /2/3\n2A$2B!", 1),
    ] {
        assert_equals_naive(&pattern(target, rule), &pattern(piece, rule), period, 36..40);
    }
}

#[test]
fn active_targets_have_the_collisions_of_a_naive_sweep() {
    let random = &mut StdRng::seed_from_u64(3);
    for (rule, piece, period, generation) in [
        ("Life", "block", 1, 0),
        ("Life", "blinker", 2, 5),
        ("HighLife", "glider", 4, 0),
        ("23/3/4", "boat", 1, 0),
        ("B01345/S0123", "xp4_37", 4, 0),
        ("B01345/S0123", "xp4_37", 4, 1),
    ] {
        let soup = Rect::new(Point::new(-70, 9), Point::splat(5))
            .cells()
            .filter(|_| random.random_bool(0.5));
        let piece = pattern(piece, rule);
        let cells: Cells = soup.map(|cell| (cell, 1)).collect();
        assert_equals_naive(
            &Snapshot::of_cells(piece.rule.clone(), generation, cells),
            &piece,
            period,
            1..9,
        );
    }
}

#[test]
fn every_example_does_what_its_outcome_says() {
    let engines = engines(EngineChoice::Cpu);
    for (target, piece) in [("beehive", "glider"), ("glider", "eater"), ("3o$obo!", "block")] {
        let sweep = life_sweep(target, piece);
        let life = sweep.rule();
        for outcome in run(&sweep, None).0.matching(&[]) {
            let Example { lifespan, collision } = outcome.examples[0];
            let remains = outcome.remains.unwrap();
            let length = lifespan.unwrap() + 200;
            let start = sweep.pattern(collision).cells.into_listed(&no_progress()).unwrap();
            let run = |cells: Cells| generations(cells.to_vec().into(), life, 0, length);
            let history = run(start);
            let last_change = history.windows(61).rposition(|it| it[0].len() != it[60].len());
            assert_eq!(lifespan, Some(last_change.map_or(0, |at| at as u64 + 1)));

            let end = history.last().unwrap();
            let rows = census(
                &engines,
                &Snapshot::of_cells(life.clone(), 0, end.to_cells()),
                &no_progress(),
            )
            .unwrap()
            .rows;
            let counted =
                rows.iter().map(|row| (row.class.as_ref().unwrap().key(), row.places.len() as u64));
            let claimed = remains.objects.iter().map(|(class, count)| (class.key(), *count));
            assert_eq!(BTreeMap::from_iter(counted), BTreeMap::from_iter(claimed));

            let survives = |cells: Cells| {
                let islands = run(cells).last().unwrap().islands(1);
                let ash = end.islands(1);
                !islands.is_empty() && islands.iter().all(|island| ash.contains(island))
            };
            assert_eq!(remains.target_survives, survives(sweep.target()), "{}", outcome.in_words());
            assert_eq!(
                remains.piece_survives,
                survives(sweep.piece(collision)),
                "{}",
                outcome.in_words()
            );
        }
    }
}

#[test]
fn a_sweep_has_the_same_outcomes_on_the_gpu_and_the_cpu() {
    for (rule, target, piece, generations) in [
        ("Life", "glider", "glider", 10_000),
        ("Life", "glider", "glider", 150),
        ("Life", "pulsar", "glider", 2000),
        ("Life", "3o$obo$obo!", "eater", 2000),
        ("23/3/4", "3o$o2bo$b3o$obo!", "block", 1000),
    ] {
        let limits = SweepLimits { generations, meets_within: Some(12) };
        let sweep = try_sweep(&pattern(target, rule), &pattern(piece, rule), limits).unwrap();
        let (outcomes, on_cpu) = run(&sweep, Some(&Gpu::for_tests()));
        assert!(on_cpu < sweep.len(), "the boxes took no part in {target}");
        assert!(outcomes == run(&sweep, None).0, "{target} and {piece}");
        let longest =
            outcomes.matching(&[]).iter().filter_map(|it| it.examples.last()?.lifespan).max();
        assert!(longest <= Some(generations) && (generations > 150 || outcomes.unsettled > 0));
    }
}

#[test]
fn a_ship_survives_its_copy_whichever_of_them_is_the_target() {
    let (outcomes, _) = run(&life_sweep("LWSS", "LWSS"), None);
    for filter in [OutcomeFilter::TargetSurvives, OutcomeFilter::PieceSurvives] {
        assert_eq!(
            outcomes.matching(&[filter]).iter().map(|it| it.examples.len()).sum::<usize>(),
            11
        );
    }
}

#[test]
fn hexagonal_ships_collide_alike_however_they_are_given() {
    let ship = pattern("xq4_7o6", "B2o/S2m34H");
    let cells = ship.cells.listed(&no_progress()).unwrap().to_vec().into_iter();
    let turned =
        Cells::from_iter(cells.map(|(cell, state)| (Point::new(cell.x - cell.y, cell.x), state)));
    let turned = Snapshot::of_cells(ship.rule.clone(), 0, turned);
    let counts = [(&ship, &ship), (&ship, &turned), (&turned, &ship)]
        .map(|(target, piece)| try_sweep(target, piece, SweepLimits::default()).unwrap().len());
    assert!(counts[0] > 0 && counts == [counts[0]; 3], "{counts:?}");

    let cells = CellList::from(ship.cells.listed(&no_progress()).unwrap().to_vec());
    let turns = turns::Turn::all_for(&ship.rule);
    assert_eq!(turns.len(), 12);
    for turn in turns {
        let turned = |cells: &CellList| {
            CellList::from_iter(cells.iter().map(|&(cell, state)| (turn.apply(cell), state)))
        };
        assert_eq!(step(&turned(&cells), &ship.rule, 0), turned(&step(&cells, &ship.rule, 0)));
    }
}

#[test]
fn a_sweep_that_cannot_be_made_is_refused_with_its_limit() {
    let refusal = |target: &str, piece: &str, rule: &str| {
        let sweep =
            try_sweep(&pattern(target, rule), &pattern(piece, rule), SweepLimits::default());
        sweep.err().unwrap().to_string()
    };
    assert!(refusal("block", "R-pentomino", "Life").contains("P is not periodic"));
    assert!(refusal("block", "Gosper glider gun", "Life").contains("at most 256"));
    assert!(refusal("Gosper glider gun", "glider", "Life").contains("too many placements"));
    assert!(refusal("10001o!", "glider", "Life").contains("more than 10,000 cells"));
    assert!(refusal("x = 0, y = 0\n!", "glider", "Life").contains("the target has no cells"));
    assert!(refusal("block", "glider", "Bugs").contains("3×3 neighbourhood"));
    assert!(refusal("2o$2o2000000$2o$2o!", "glider", "Life").contains("1,048,576 cells across"));
    assert!(refusal("block", "2o$2o200$2o$2o!", "Life").contains("128 cells across"));
    let shuttles = Piece::named("queen bee shuttle").map(|piece| [&piece[..]; 3].concat()).unwrap();
    let sweep = Sweep::new(
        &pattern("twin bees shuttle", "Life"),
        &shuttles,
        SweepLimits::default(),
        &no_progress(),
    );
    assert!(matches!(sweep, Err(SweepError::TooManyPhases { limit: 400_000_000 })));
    assert_eq!(life_sweep("block", "eater").len(), 0);
}
