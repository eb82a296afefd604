//! The levels, activity across zooms, and the copies of a torus.

use std::collections::BTreeMap;

use super::*;
use crate::engine::Snapshot;

fn with_levels(zoom: f64) -> Studio {
    let mut studio = Studio::new(zoom, Mode::Plain);
    studio.look.has_fixed_levels = false;
    studio
}

fn sorted_greys(image: &Image) -> Vec<u8> {
    let mut greys = Vec::from_iter(pixels(image).map(|(_, grey)| grey));
    greys.sort_unstable();
    greys
}

#[test]
fn a_soup_spans_the_palette_at_any_zoom_and_holds_steady_as_it_runs() {
    let mut soup =
        Universe::restore(&engine(), &Snapshot::dense_torus(&rule("B3/S23"), 3072), &no_progress())
            .unwrap();
    soup.step(64).unwrap();
    for zoom in [1.0 / 8.0, 1.0 / 32.0] {
        let mut studio = with_levels(zoom);
        let mut medians = Vec::new();
        for _ in 0..12 {
            let greys = sorted_greys(&studio.shoot(&mut soup));
            let [low, median, high] =
                [10, 50, 90].map(|percent| greys[greys.len() * percent / 100]);
            assert!(high - low > 90, "from {low} to {high} at {zoom}");
            medians.push(median);
            soup.step(1).unwrap();
        }
        assert!(
            zoom > 0.1 || medians.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 4),
            "{medians:?}"
        );
    }
}

#[test]
fn more_cells_are_never_darker_and_only_none_are_black() {
    let rule = rule("B3/S23:T800,800");
    let mut studio = with_levels(1.0 / 8.0);
    let mut twin = CheckedUniverse::new(&engine(), &rule, random_cells(&rule, 5));
    twin.universe.step(100).unwrap();
    let cells = twin.universe.cells(&no_progress()).unwrap();
    let mut greys = BTreeMap::new();
    for (pixel, grey) in pixels(&studio.shoot(&mut twin.universe)) {
        let count =
            cells.part(Rect::new(studio.camera.point_at(pixel).cell, Point::splat(8))).population();
        assert_eq!((*greys.entry(count).or_insert(grey), grey == 0), (grey, count == 0), "{pixel}");
    }
    assert!(greys.len() > 10 && greys.values().is_sorted(), "{greys:?}");
}

#[test]
fn a_sparse_machine_is_bright() {
    let gliders =
        (0..20).flat_map(|n| cells_of("bo$2bo$3o!", (n * 256 - 2000, n * 128 - 1000)).to_vec());
    let image = with_levels(1.0 / 64.0).shoot(&mut universe("B3/S23", gliders.collect()));
    let lit: Vec<u8> = sorted_greys(&image).into_iter().filter(|&grey| grey > 0).collect();
    assert!(lit.len() == 20 && lit[0] > 190, "{lit:?}");
}

#[test]
fn a_paused_zoom_keeps_the_activity_that_was_found_and_makes_none_up() {
    let mut cells = cells_of("b2o$2o$bo!", (20, 4));
    [(-30, 4), (-150, 0)].into_iter().for_each(|corner| cells.overlay(&cells_of("2o$2o!", corner)));
    let mut universe = universe("B3/S23", cells);
    let mut studio = Studio::new(1.0, Mode::Activity);
    studio.look.palette = BLUE_GREEN_ORANGE.parse().unwrap();
    studio.watch(&mut universe, 20, 1);
    studio.shoot(&mut universe);
    studio.camera.zoom_about(SIZE.viewport() / 2.0, 32.0, 0.0);
    studio.camera.pan(DVec2::X * 32.0 * 120.0);
    studio.shoot(&mut universe);
    studio.camera.look_at(Position::default());
    studio.camera.zoom_about(SIZE.viewport() / 2.0, 1.0 / 32.0, 0.0);
    for factor in [0.25, 8.0, 0.5] {
        studio.camera.zoom_about(SIZE.viewport() / 2.0, factor, 0.0);
        let image = studio.shoot(&mut universe);
        let right = pixels(&image)
            .zip(&image.pixels)
            .filter(|((at, _), _)| at.x > 48.0)
            .map(|(_, colour)| colour);
        assert!(
            right.into_iter().any(|&[red, _, blue]| red > 200 && blue < 40),
            "chaos, after zooming by {factor}"
        );
        if factor == 0.25 {
            let [[red, _, blue], unseen] =
                [-30, -150].map(|x| studio.colour_of(&image, x, if x == -30 { 4 } else { 0 }));
            assert!(blue > red + 50 && unseen == [unseen[0]; 3] && unseen[0] > 0, "{unseen:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_copies_of_a_torus_show_its_cells(
        level in 0..6_u32,
        size in prop::sample::select(vec![(5, 3), (131, 70), (300, 517)]),
        tiny_bands: bool,
        choice in gpu_or_cpu(),
        pans in prop::collection::vec([-400..400_i64, -40..40_i64], 2),
    ) {
        let rule = rule(&format!("345/2/4:T{},{}", size.0, size.1));
        let mut twin = CheckedUniverse::new(Engines::with(&with_tiny_bands(engine(), tiny_bands), choice), &rule, random_cells(&rule, 2));
        let mut studio = Studio::new(0.5_f64.powi(level as i32), Mode::Plain);
        let torus = rule.topology().extent();
        studio.look.repeats = true;
        // Texels start at the torus's corner.
        studio.camera.look_at(torus.min().into());
        for pan in pans {
            studio.camera.pan(Point::from(pan).as_dvec2());
            for (pixel, grey) in pixels(&studio.shoot(&mut twin.universe)).step_by(1 + 2 * level as usize) {
                let square = Rect::new(studio.camera.point_at(pixel).cell, Point::splat(1 << level));
                let states = Vec::from_iter(square.cells().map(|cell| twin.expected.get(torus.wrap(cell))));
                let density = states.iter().filter(|&&state| state != 0).count() as f64 / square.area() as f64;
                let expected = match level {
                    0 => studio.look.colour_of(&rule, states[0]).0[0].into(),
                    _ if density == 0.0 => 0.0,
                    _ => 255.0 * (0.3 + 0.7 * (2.0 * density).min(1.0).sqrt()),
                };
                prop_assert!((f64::from(grey) - expected).abs() <= 1.5, "{}: {} for {}", pixel, grey, expected);
            }
            twin.step(1);
        }
    }
}
