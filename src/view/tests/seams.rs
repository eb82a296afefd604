//! Tests that nothing jumps or starts afresh when the zoom, the place or the engine changes.

use super::*;
use crate::engine::Snapshot;
use crate::pattern::Pattern;

/// Zooms out from two pixels a cell to `last_zoom` in steps of 2%. The mean brightness must change
/// no more at a power of two, or where the next level takes over, than at the other steps.
fn assert_zooms_evenly(universe: &mut Universe, last_zoom: f64) {
    let mut view = TestView::new(2.0, Mode::Plain);
    view.camera.viewport = DVec2::new(200.0, 150.0);
    view.look.has_fixed_levels = false;
    let mut frames = Vec::new();
    while view.camera.zoom() > last_zoom {
        let image = view.render(universe);
        let mean = image.pixels.iter().map(|pixel| f64::from(pixel[0])).sum::<f64>()
            / image.pixels.len() as f64;
        frames.push(((view.camera.zoom().log2().floor(), view.request().level), mean));
        view.zoom_by(0.98);
    }
    let largest_change = |is_at_seam: bool| {
        let steps = frames.windows(2).filter(|pair| (pair[0].0 != pair[1].0) == is_at_seam);
        steps.map(|pair| (pair[0].1 - pair[1].1).abs()).fold(0.0, f64::max)
    };
    let [at_seams, elsewhere] = [true, false].map(largest_change);
    println!("Of 255, the largest change is {at_seams:.1} at a seam and {elsewhere:.1} elsewhere.");
    assert!(at_seams <= elsewhere && elsewhere < 12.0, "{frames:.1?}");
}

#[test]
fn the_brightness_of_a_settled_soup_has_no_jump() {
    let mut soup =
        restored(engines(EngineChoice::Cpu), &Snapshot::dense_torus(&rule("B3/S23"), 8192));
    soup.step(4000).unwrap();
    assert_zooms_evenly(&mut soup, 1.0 / 42.0);
}

#[test]
#[ignore = "needs Golly's patterns; scripts/test runs it"]
fn the_brightness_of_metapixels_has_no_jump() {
    let file = std::fs::File::open("/usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz");
    let pattern = Pattern::read(file.unwrap()).unwrap();
    assert_zooms_evenly(&mut restored(engines(EngineChoice::Auto), &pattern.into()), 1.0 / 300.0);
}

#[test]
fn ages_and_trails_outlast_zooms_pans_and_changes_of_engine() {
    let cells = overlaid(cells_of("2o$2o!", (-32, 0)), glider_at(0, 0));
    for choice in EVERY_ENGINE {
        for mode in [Mode::Age, Mode::Trails] {
            let mut universe = gpu_universe("B3/S23", &cells);
            let mut view = TestView::new(0.5, mode);
            view.watch(&mut universe, 100, 1);
            view.render(&mut universe);
            let check = |view: &mut TestView, universe: &mut Universe, after: &str| {
                let image = view.render(universe);
                let [block, wake] =
                    [(-32, 0), (21, 21)].map(|(x, y)| view.colour_of(&image, x, y)[0]);
                let is_kept =
                    if mode == Mode::Age { (20..140).contains(&block) } else { wake > 10 };
                assert!(is_kept, "{mode:?} on {choice:?} after {after}: {block} and {wake}");
            };
            view.camera.pan(DVec2::X * 5000.0);
            view.render(&mut universe);
            view.camera.pan(DVec2::NEG_X * 5000.0);
            check(&mut view, &mut universe, "a pan");
            universe.choose_engine(choice, &no_progress()).unwrap();
            universe.step(1).unwrap();
            check(&mut view, &mut universe, "a change of engine");
            for factor in [0.5, 1.75, 2.0] {
                view.zoom_by(factor);
                universe.step(1).unwrap();
                check(&mut view, &mut universe, "a zoom");
            }
        }
    }
}

#[test]
fn a_blend_lies_between_its_two_levels_in_every_kind_of_picture() {
    let kinds = [(Mode::Plain, false), (Mode::Age, false), (Mode::Plain, true)];
    let square = Rect::new(Point::ZERO, Point::splat(6));
    for (rule_text, state) in [("B3/S23", 1), ("WireWorld", 3)] {
        let mut universe =
            gpu_universe(rule_text, &square.cells().map(|cell| (cell, state)).collect());
        let mut other = gpu_universe(rule_text, &glider_at(0, 0));
        for ((mode, is_compared), level) in
            kinds.into_iter().flat_map(|kind| [0, 2, 11].map(|level| (kind, level)))
        {
            let [finer, blended, coarser] = [1.0, 0.9, 0.79].map(|width| {
                let mut view = TestView::new(width / f64::from(1 << level), mode);
                view.look.has_fixed_levels = false;
                let [observer, other] = &[universe.observer(), other.observer()];
                let subject = PictureSubject { observer, other: is_compared.then_some(other) };
                view.rasteriser.catch_up(subject, view.request()).unwrap();
                let picture = view.rasteriser.picture(observer, view.request()).unwrap();
                // One camera draws all three, so that only the colours differ.
                view.zoom_by(2.0 / width);
                let image = view.draw(&picture);
                pixels(&image).map(|(_, red)| i64::from(red)).sum::<i64>()
            });
            let is_between = (finer.min(coarser) - 40..=finer.max(coarser) + 40).contains(&blended);
            assert!(
                is_between,
                "{rule_text}, {mode:?}, level {level}: {finer}, {blended}, {coarser}"
            );
        }
    }
}

#[test]
fn a_flight_zooms_evenly_about_a_point_that_stays_put() {
    let mut far = Camera::new(SIZE.viewport());
    far.set_zoom(1e-9);
    let mut near = Camera::new(SIZE.viewport());
    near.look_at(Point::splat(20_000_000_000).into());
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| far.towards(near, share));
    assert!(start.is_near(far) && end.is_near(near));
    assert!((middle.zoom().powi(2) / (far.zoom() * near.zoom()) - 1.0).abs() < 1e-9);
    let pixel = far.pixel_of(near.centre());
    assert!(middle.pixel_of(far.point_at(pixel)).distance(pixel) < 0.01);
}
