//! Tests of the brightness levels, of activity across zooms, and of the copies of a torus.

use std::collections::BTreeMap;

use super::*;
use crate::engine::Snapshot;

fn with_fitted_levels(zoom: f64) -> TestView {
    let mut view = TestView::new(zoom, Mode::Plain);
    view.look.has_fixed_levels = false;
    view
}

fn sorted_greys(image: &Image) -> Vec<u8> {
    let mut greys = Vec::from_iter(pixels(image).map(|(_, grey)| grey));
    greys.sort_unstable();
    greys
}

#[test]
fn a_soup_spans_the_palette_at_any_zoom_and_holds_steady_as_it_runs() {
    let mut soup = restored(&engine(), &Snapshot::dense_torus(&rule("B3/S23"), 3072));
    soup.step(64).unwrap();
    for zoom in [1.0 / 8.0, 1.0 / 32.0] {
        let mut view = with_fitted_levels(zoom);
        let mut medians = Vec::new();
        for _ in 0..12 {
            let greys = sorted_greys(&view.render(&mut soup));
            let [low, median, high] =
                [10, 50, 90].map(|percent| greys[greys.len() * percent / 100]);
            assert!(high - low > 90, "from {low} to {high} at {zoom}");
            medians.push(median);
            soup.step(1).unwrap();
        }
        let is_steady = medians.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 4);
        assert!(zoom > 0.1 || is_steady, "{medians:?}");
    }
}

#[test]
fn more_cells_are_never_darker_and_only_none_are_black() {
    let torus = "B3/S23:T800,800";
    let mut view = with_fitted_levels(1.0 / 8.0);
    let mut universe = gpu_universe(torus, &random_cells(&rule(torus), 5));
    universe.step(100).unwrap();
    let cells = all_cells(&universe);
    let mut greys = BTreeMap::new();
    for (pixel, grey) in pixels(&view.render(&mut universe)) {
        let square = Rect::new(view.camera.point_at(pixel).cell, Point::splat(8));
        let count = cells.part(square).population();
        assert_eq!(*greys.entry(count).or_insert(grey), grey, "{pixel}");
        assert_eq!(grey == 0, count == 0, "{pixel}");
    }
    assert!(greys.len() > 10 && greys.values().is_sorted(), "{greys:?}");
}

#[test]
fn a_sparse_machine_is_bright() {
    let gliders = (0..20).flat_map(|n| glider_at(n * 256 - 2000, n * 128 - 1000).to_vec());
    let mut universe = gpu_universe("B3/S23", &gliders.collect());
    let image = with_fitted_levels(1.0 / 64.0).render(&mut universe);
    let lit: Vec<u8> = sorted_greys(&image).into_iter().filter(|&grey| grey > 0).collect();
    assert!(lit.len() == 20 && lit[0] > 190, "{lit:?}");
}

#[test]
fn a_paused_zoom_keeps_the_activity_that_was_found_and_makes_none_up() {
    let mut cells = cells_of(R_PENTOMINO, (20, 4));
    cells.overlay(&cells_of("2o$2o!", (-30, 4)));
    cells.overlay(&cells_of("2o$2o!", (-150, 0)));
    let mut universe = gpu_universe("B3/S23", &cells);
    let mut view = TestView::new(1.0, Mode::Activity);
    view.look.palette = BLUE_GREEN_ORANGE.parse().unwrap();
    view.watch(&mut universe, 20, 1);
    view.render(&mut universe);
    view.zoom_by(32.0);
    view.camera.pan(DVec2::X * 32.0 * 120.0);
    view.render(&mut universe);
    view.camera.look_at(Position::default());
    view.zoom_by(1.0 / 32.0);
    for factor in [0.25, 8.0, 0.5] {
        view.zoom_by(factor);
        let image = view.render(&mut universe);
        let mut right_half = pixels(&image).zip(&image.pixels).filter(|((at, _), _)| at.x > 48.0);
        let shows_chaos = right_half.any(|(_, &[red, _, blue])| red > 200 && blue < 40);
        assert!(shows_chaos, "after zooming by {factor}");
        if factor == 0.25 {
            let [red, _, blue] = view.colour_of(&image, -30, 4);
            let unseen = view.colour_of(&image, -150, 0);
            assert!(blue > red + 50 && unseen == [unseen[0]; 3] && unseen[0] > 0, "{unseen:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_copies_of_a_torus_show_its_cells(
        level in 0..6_u32,
        (width, height) in select(vec![(5, 3), (131, 70), (300, 517)]),
        tiny_bands: bool,
        choice in select(GPU_AND_CPU.to_vec()),
        pans in prop::collection::vec([-400..400_i64, -40..40_i64], 2),
    ) {
        let rule = rule(&format!("345/2/4:T{width},{height}"));
        let mut checked = CheckedUniverse::random(engines_with_bands(choice, tiny_bands), &rule, 2);
        let mut view = TestView::new(0.5_f64.powi(level as i32), Mode::Plain);
        let torus = rule.topology().extent();
        view.look.repeats_torus = true;
        // Texels start at the torus's corner.
        view.camera.look_at(torus.min().into());
        for pan in pans {
            view.camera.pan(Point::from(pan).as_dvec2());
            let image = view.render(&mut checked.universe);
            for (pixel, grey) in pixels(&image).step_by(1 + 2 * level as usize) {
                let square = Rect::new(view.camera.point_at(pixel).cell, Point::splat(1 << level));
                let state_at = |cell| checked.expected.get(torus.wrap(cell));
                let count = square.cells().filter(|&cell| state_at(cell) != 0).count();
                let expected = match level {
                    0 => view.look.colour_of(&rule, state_at(square.min())).0[0].into(),
                    _ => grey_for(count as f64 / square.area() as f64),
                };
                prop_assert!((f64::from(grey) - expected).abs() <= 1.5, "{pixel}: {grey} for {expected}");
            }
            checked.step(1);
        }
    }
}
