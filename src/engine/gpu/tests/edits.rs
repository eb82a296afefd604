//! Tests of soups, fills, moves and resizing.

use super::*;

/// Makes a soup on every engine, checks that they agree, and returns its cells.
fn soup_on(size: Point, soup: Soup) -> Cells {
    let snapshot = Snapshot::of_soup(Rule::default(), Rect::new(Point::ZERO, size), soup);
    let [on_the_gpu, on_the_cpu, in_hashlife] =
        EVERY_ENGINE.map(|choice| all_cells(&restored(engines(choice), &snapshot)));
    assert_same(&in_hashlife, &on_the_gpu, "a seed gives one soup in HashLife too");
    assert_same(&on_the_cpu, &on_the_gpu, "a seed gives one soup on the CPU too");
    on_the_gpu
}

#[test]
fn soups_have_their_density_and_no_stripes() {
    const SIDE: i64 = 1024;
    for share in [0.01, 0.35, 0.5, 0.99] {
        let cells = soup_on(Point::splat(SIDE), Soup::new(Density::new(share), 7));
        // A count is plausible if it is within five standard deviations of its mean.
        let plausible = |found: usize, trials: i64, expected: f64| {
            (found as f64 - trials as f64 * expected).abs()
                < 5.0 * (trials as f64 * expected).sqrt() + 3.0
        };
        let live: Vec<Point> = cells.to_vec().into_iter().map(|(cell, _)| cell).collect();
        assert!(plausible(live.len(), SIDE * SIDE, share), "{share}: {}", live.len());
        let mut lines = [[0; SIDE as usize]; 2];
        for cell in &live {
            lines[0][cell.x as usize] += 1;
            lines[1][cell.y as usize] += 1;
        }
        assert!(lines.as_flattened().iter().all(|&count| plausible(count, SIDE, share)), "{share}");
        for offset in [(1, 0), (4, 0), (64, 0), (128, 0), (0, 1), (0, 2), (1, 1), (128, 1)] {
            let partner = |cell: Point| (cell + Point::from(offset)) % SIDE;
            let pairs = live.iter().filter(|&&cell| cells.get(partner(cell)) == 1).count();
            assert!(plausible(pairs, live.len() as i64, share), "{share} at {offset:?}");
        }
    }
}

#[test]
fn symmetric_soups_have_exactly_their_symmetries() {
    use SoupSymmetry::*;
    for symmetry in [None, LeftRight, TopBottom, BothMirrors, HalfTurn, QuarterTurn, Diagonal, Full]
    {
        let rect = Rect { x: 0, y: 0, width: 150, height: 131 };
        let cells = soup_on(rect.size(), Soup { symmetry, ..Soup::new(Density::HALF, 8) });
        let area = symmetry.area_in(rect);
        assert_eq!(cells.bounds(), Some(area));
        for (n, turn) in Orientation::all().enumerate() {
            let turned = |cell| area.min() + turn.apply(cell - area.min(), area.size());
            let unchanged = area.cells().all(|cell| cells.get(cell) == cells.get(turned(cell)));
            let is_symmetry = symmetry.orientations() >> n & 1 == 1;
            assert_eq!(unchanged, is_symmetry, "{symmetry:?} under {turn:?}");
        }
    }
}

#[test]
fn resizing_keeps_the_cells_that_fit() {
    let mut checked = CheckedUniverse::random(&banded_engine(), &rule("345/2/6:T300,100"), 9);
    let rules =
        ["345/2/9:P333,77", "345/2/9", "R2,C9,M0,S3..9,B4..6,NM:T131,200", "B3/S23:K50*,50"];
    for next in rules.map(rule) {
        checked.step(3);
        checked.universe.set_rule(&next, &no_progress()).unwrap();
        checked.expected.crop(next.topology().extent());
        let converted = |state| if next.states() == 2 && state > 1 { 0 } else { state };
        checked.expected.map_states(converted);
        checked.check();
    }
    checked.step(3);
}

#[test]
fn a_grid_that_does_not_fit_is_refused_and_changes_nothing() {
    let engine = engine_with_limit(Bytes::mib(8));
    let mut checked = CheckedUniverse::random(&engine, &rule("B3/S23:T64,64"), 10);
    let result = checked.universe.set_rule(&rule("B3/S23:T9000"), &no_progress());
    let Err(EngineError::TooLarge { fitting_side, .. }) = result else {
        panic!("8 MiB cannot hold two copies of 81 million cells");
    };
    checked.step(5);
    checked.universe.set_rule(&rule(&format!("B3/S23:T{fitting_side}")), &no_progress()).unwrap();
    checked.check();
}

#[test]
fn without_room_for_two_grids_the_one_is_reused() {
    let rule = rule("B3/S23:T300,100");
    let mut checked = CheckedUniverse::random(&engine(), &rule, 11);
    checked.step(5);
    use_up_memory(&mut checked.universe);
    checked.expected = cells_of(R_PENTOMINO, (0, 0));
    let snapshot = Snapshot::of_cells(rule, 0, checked.expected.clone());
    assert!(checked.universe.replace(&snapshot, &no_progress()).unwrap().is_none());
    checked.step(20);
}

fn rect() -> impl Strategy<Value = Rect> {
    (-200..150_i64, -60..40_i64, 1..300_i64, 1..140_i64)
        .prop_map(|(x, y, width, height)| Rect::new(Point::new(x, y), Point::new(width, height)))
}

fn stepped((text, choice): (&str, EngineChoice), tiny_bands: bool, seed: u64) -> CheckedUniverse {
    let engines = engines_with_bands(choice, tiny_bands);
    let mut checked = CheckedUniverse::random(engines, &rule(text), seed);
    // Stepping leaves wrapped cells in the margins, which no edit may pick up.
    checked.step(2);
    checked
}

fn rule_and_engine() -> impl Strategy<Value = (&'static str, EngineChoice)> {
    let [on_the_gpu, on_the_cpu] = [EngineChoice::Gpu, EngineChoice::Cpu]
        .map(|choice| ["B3/S23:T300,90", "345/2/6:T259,70", "B3/S23"].map(|text| (text, choice)));
    let in_hashlife = ["B3/S23", "345/2/6"].map(|text| (text, EngineChoice::HashLife));
    prop::sample::select([&on_the_gpu[..], &on_the_cpu, &in_hashlife].concat())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn fills_match_the_reference(
        setup in rule_and_engine(), tiny_bands: bool, rect in rect(),
        kind in 0..5, share in 0.0..1.0, seed: u64,
    ) {
        let soup = Soup::new(Density::new([share, 0.0, 1.0][kind as usize % 3]), seed);
        let fill = [Fill::Clear, Fill::Invert].get(kind as usize).copied();
        let fill = if seed % 2 == 0 { fill.unwrap_or(Fill::Soup(soup)) } else { Fill::Soup(soup) };
        let mut checked = stepped(setup, tiny_bands, seed);
        checked.apply(Edit::Fill(rect, fill));
        if let Some(rect) = rect.intersection(checked.universe.rule().topology().extent()) {
            for cell in rect.cells() {
                let alive = match fill {
                    Fill::Clear => false,
                    Fill::Invert => checked.expected.get(cell) == 0,
                    Fill::Soup(soup) => soup_cell(soup, cell - rect.min()),
                };
                checked.expected.set(cell, alive.into());
            }
        }
        checked.check();
        checked.step(2);
    }

    #[test]
    fn moves_match_the_reference(
        setup in rule_and_engine(), tiny_bands: bool, from in rect(),
        to in rect(), turn in 0..8_usize, seed: u64,
    ) {
        let turn = Orientation::all().nth(turn).unwrap();
        let mut checked = stepped(setup, tiny_bands, seed);
        let before = checked.expected.clone();
        let read = checked.universe.read(from, &no_progress()).unwrap();
        assert_same(&listed(read), &before.part(from), "reading");

        checked.apply(Edit::Move { from, orientation: turn, to: to.min() });
        from.cells().for_each(|cell| checked.expected.set(cell, 0));
        for cell in from.cells() {
            let moved = to.min() + turn.apply(cell - from.min(), from.size());
            checked.expected.set(moved, before.get(cell));
        }
        checked.expected.crop(checked.universe.rule().topology().extent());
        checked.check();
        checked.step(2);
    }
}

#[test]
fn a_change_that_fails_halfway_gives_the_device_up() {
    let soup = random_snapshot("B3/S23:T2048,2048");
    let clear = Edit::Fill(soup.rule.topology().extent(), Fill::Clear);
    let stamp = [clear, Edit::Stamp(&soup.cells, StampMode::Draw)];
    for is_refill in [true, false] {
        // The bands fit these buffers, and the cells that are to be uploaded do not.
        let Gpu { adapter, device, .. } = Gpu::for_tests().second_device().unwrap();
        let limits =
            wgpu::Limits { max_storage_buffer_binding_size: 256 << 10, ..adapter.limits() };
        let gpu = Gpu::with_capabilities(adapter, device.features(), limits, None).unwrap();
        let empty = Snapshot { rule: soup.rule.clone(), ..Snapshot::default() };
        let engine = GpuEngine::with_shape(gpu.clone(), engine().shape());
        let mut grid = GpuUniverse::restore(&engine, &empty, &no_progress()).unwrap();
        let result = if is_refill {
            grid.refill(&soup, &no_progress())
        } else {
            grid.apply(&stamp, &no_progress())
        };
        assert!(result.unwrap_err().is_device_fault() && gpu.check().is_err());
    }
}
