//! Checks chunks against a plain map of cells, and quadtrees against chunks.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::geometry::{MAX_COORDINATE, Orientation, Point, Rect};
use crate::progress::Progress;

fn runs() -> impl Strategy<Value = Vec<CellRun>> {
    let run = (-200..200_i64, -50..50_i64, 1..150_i64, any::<u8>())
        .prop_map(|(x, y, length, state)| CellRun { start: Point::new(x, y), length, state });
    prop::collection::vec(run, 0..40)
}

/// A point near the origin, or near an edge or a corner of the plane.
fn place() -> impl Strategy<Value = Point> {
    let coordinate =
        || (-1..=1_i64, -200..200_i64).prop_map(|(side, x)| side * (MAX_COORDINATE - 1000) + x);
    (coordinate(), coordinate()).prop_map(Point::from)
}

fn cells_at(runs: Vec<CellRun>, place: Point) -> Cells {
    let mut cells = Cells::default();
    runs.into_iter().for_each(|run| cells.set_run(run));
    cells.translate(place);
    cells
}

/// The plane that `compose` builds, as a tree.
fn composed(compose: impl FnOnce(&mut TreeBuilder) -> Result<NodeId, CellsError>) -> Region {
    let mut store = Store::new(8);
    let progress = Progress::default();
    let plane = compose(&mut TreeBuilder::new(&mut store, u64::MAX, &progress)).unwrap();
    Quadtree::new(&store, plane, PLANE_CORNER).into()
}

fn listed(region: &Region) -> Cells {
    region.listed(&Progress::default()).unwrap().into_owned()
}

const WINDOW: Rect = Rect { x: -130, y: -33, width: 300, height: 70 };

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1984), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn a_copy_after_edits_equals_a_whole_copy_and_extends_the_first(
        first in runs(),
        edits in prop::collection::vec((runs(), any::<bool>()), 1..4),
        place in place(),
    ) {
        let progress = Progress::default();
        let mut store = Store::new(8);
        let mut copiers = [PlaneCopier::default(), PlaneCopier::for_odd_cells()];
        let mut plane = NodeId::EMPTY;
        for (number, (runs, erases)) in [(first, false)].into_iter().chain(edits).enumerate() {
            let mut builder = TreeBuilder::new(&mut store, u64::MAX, &progress);
            let stamp = builder.cells(&cells_at(runs, place), Point::ZERO).unwrap();
            let blend = if erases { Blend::Erase } else { Blend::Draw };
            plane = builder.blend(plane, stamp, blend).unwrap();
            let whole = Quadtree::new(&store, plane, PLANE_CORNER);
            for (copier, whole) in copiers.iter_mut().zip([whole.clone(), whole.lowest_plane()]) {
                let copy = copier.copy(&store, plane);
                let (arena, ..) = copy.parts();
                prop_assert_eq!(arena.older.is_some(), number > 0);
                let [copied, expected] = [&copy, &whole].map(|tree| {
                    let mut digests = Vec::new();
                    tree.for_each_node(Rect::PLANE, 5, |at, node| {
                        digests.push((at, node.population, node.hash));
                    });
                    let region = Region::from(tree.clone());
                    (listed(&region), tree.bounds(), tree.occupied_area(), region.highest_state(), digests)
                });
                prop_assert_eq!(copied, expected);
            }
        }
    }

    #[test]
    fn chunks_agree_with_a_plain_map(runs in runs(), x in -200..200_i64, y in -40..40_i64) {
        let mut model = BTreeMap::new();
        for CellRun { start, length, state } in &runs {
            model.extend((0..*length).map(|n| ((start.y + y, start.x + n + x), *state)));
        }
        let mut cells = cells_at(runs, Point::new(x, y));
        cells.crop(WINDOW);
        let model = model.into_iter().map(|((y, x), state)| (Point::new(x, y), state));
        let model: Vec<_> = model.filter(|&(cell, state)| state != 0 && WINDOW.contains(cell)).collect();
        prop_assert_eq!(cells.to_vec(), model.clone());
        prop_assert_eq!(cells.population(), model.len() as u64);
        prop_assert_eq!(cells, model.into_iter().collect());
    }

    #[test]
    fn a_tree_agrees_with_chunks(runs in runs(), first in place(), to in place(), turn in 0..8_usize) {
        let chunks = Region::from(cells_at(runs, first));
        let tree = composed(|builder| chunks.build_plane(builder, Point::ZERO));
        prop_assert_eq!((tree.population(), tree.bounds()), (chunks.population(), chunks.bounds()));
        prop_assert_eq!(tree.highest_state(), chunks.highest_state());
        let row = Rect { height: 1, ..WINDOW }.translated(first);
        prop_assert!(row.cells().all(|cell| tree.get(cell) == chunks.get(cell)));

        let window = WINDOW.translated(first);
        let turn = Orientation::all().nth(turn).unwrap();
        let [from_tree, from_chunks] = [tree, chunks].map(|mut region| {
            region.crop(window);
            region.map_states(|state| state / 2);
            let moved = region.moved(window, turn, to);
            listed(&composed(|builder| moved.build_plane(builder, Point::new(3, -70))))
        });
        prop_assert_eq!(from_tree, from_chunks);
    }

    #[test]
    fn blends_work_cell_by_cell(under in runs(), over in runs(), place in place()) {
        let [under, over] = [under, over].map(|runs| cells_at(runs, place));
        for blend in [Blend::Draw, Blend::Erase, Blend::Invert] {
            let mut expected = under.clone();
            for (cell, state) in over.to_vec() {
                let draws = blend == Blend::Draw || (blend == Blend::Invert && under.get(cell) == 0);
                expected.set(cell, if draws { state } else { 0 });
            }
            let blended = composed(|builder| {
                let under = builder.cells(&under, Point::ZERO)?;
                let over = builder.cells(&over, Point::ZERO)?;
                builder.blend(under, over, blend)
            });
            prop_assert_eq!(listed(&blended), expected);
        }
    }
}

#[test]
fn the_whole_plane_is_counted_exactly_and_never_listed() {
    let mut full = composed(|builder| Ok(builder.solid(Rect::PLANE, 1)));
    let side = Rect::PLANE.width as u128;
    assert_eq!((full.population(), full.bounds()), (side * side, Some(Rect::PLANE)));
    assert!(full.bytes() < 1 << 20);
    assert!(matches!(full.listed(&Progress::default()), Err(CellsError::TooManyToList { .. })));
    full.crop(WINDOW);
    assert_eq!(listed(&full).population(), WINDOW.area());
}

#[test]
fn a_difference_is_found_in_either_set_until_it_is_cleared() {
    let cell = Point::new(3, -4);
    let one: Cells = [(cell, 1)].into_iter().collect();
    let none = Cells::default();
    let found =
        [one.first_difference(&none), none.first_difference(&one), one.first_difference(&one)];
    assert_eq!(found, [Some(cell), Some(cell), None]);
    let mut cleared = one;
    cleared.clear(WINDOW);
    assert_eq!(cleared, none);
}

#[test]
fn garbage_collection_keeps_the_root_and_nothing_else() {
    let progress = Progress::default();
    let solid =
        |store: &mut Store, rect| TreeBuilder::new(store, u64::MAX, &progress).solid(rect, 2);
    let mut store = Store::new(2);
    solid(&mut store, Rect { x: 1001, y: -77, width: 333, height: 55 });
    let mut roots = [solid(&mut store, WINDOW)];
    collect(&mut store, &mut roots, Keep::NoExtraNodes);
    let kept = listed(&Quadtree::new(&store, roots[0], PLANE_CORNER).into());
    assert_eq!(kept, WINDOW.cells().map(|cell| (cell, 2)).collect());

    let mut fresh = Store::new(2);
    solid(&mut fresh, WINDOW);
    let [collected, fresh] =
        [store.counts(), fresh.counts()].map(|counts| (counts.leaves, counts.branches));
    assert_eq!(collected, fresh);
}
