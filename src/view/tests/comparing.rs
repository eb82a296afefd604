//! The differences between two patterns.

use super::*;

/// The pixels that have the colour of a difference, and whether that is "only in the other".
fn differences(
    studio: &mut Studio,
    ours: &mut Universe,
    theirs: &mut Universe,
) -> Vec<(DVec2, bool)> {
    let observer = ours.observer();
    let other = theirs.observer();
    let request = studio.request();
    studio
        .rasteriser
        .catch_up(Subject { observer: &observer, other: Some(&other) }, request)
        .unwrap();
    let picture = studio.rasteriser.picture(&observer, request).unwrap();
    let image = studio.draw(&picture);
    let coloured = pixels(&image).zip(&image.pixels).filter(|(_, colour)| colour[0] != colour[2]);
    coloured.map(|((pixel, _), colour)| (pixel, colour[2] > colour[0])).collect()
}

#[test]
fn exactly_the_pixels_whose_cells_differ_are_coloured_on_every_engine_at_any_zoom() {
    let rule = rule("345/2/4");
    let ours = random_cells(&rule, 1);
    let (live, state) = ours
        .to_vec()
        .into_iter()
        .find(|(cell, _)| cell.abs().max_element() < 30 && ours.get(cell + Point::X) == 0)
        .unwrap();
    // One cell has moved within its texel, and one far away gives the other grid another corner and other bands.
    let mut theirs = ours.clone();
    let changed = [live, live + Point::X, Point::new(-1100, -700)];
    changed.into_iter().zip([0, state, 1]).for_each(|(cell, state)| theirs.set(cell, state));

    for choice in EVERY_ENGINE {
        let engines = Engines::with(&with_tiny_bands(engine(), true), choice);
        let [mut ours, mut theirs] = [&ours, &theirs]
            .map(|cells| CheckedUniverse::new(&engines, &rule, cells.clone()).universe);
        for level in [0, 1, 3, 5, 7] {
            let mut studio = Studio::new(0.5_f64.powi(level), Mode::Age);
            let pixel_of = |cell| studio.camera.pixel_of(Position::middle_of_cell(cell)).floor();
            let mut expected = Vec::from_iter(
                changed.map(pixel_of).into_iter().filter(|pixel| pixel.min_element() >= 0.0),
            );
            expected.sort_by(|a, b| (a.y, a.x).partial_cmp(&(b.y, b.x)).unwrap());
            expected.dedup();
            let (found, are_theirs): (Vec<_>, Vec<_>) =
                differences(&mut studio, &mut ours, &mut theirs).into_iter().unzip();
            assert_eq!(found, expected, "{choice:?} at level {level}");
            let picture = studio.rasteriser.picture(&ours.observer(), studio.request()).unwrap();
            let Differences { bounds, cells } = picture.differences.unwrap();
            assert!(bounds.contains(live) && bounds.contains(live + Point::X));
            assert!(level > 0 || (bounds.area(), cells) == (2, Some(2)));
            assert!(level > 0 || are_theirs == [false, true]);
        }
        assert!(
            !differences(&mut Studio::new(1.0 / 2048.0, Mode::Plain), &mut ours, &mut theirs)
                .is_empty()
        );
    }
}

#[test]
fn the_copies_of_a_torus_add_nothing_to_the_count() {
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu] {
        let [mut ours, mut theirs] = ["3o!", "2o!"].map(|text| {
            CheckedUniverse::new(engines(choice), &rule("B3/S23:T20,10"), cells_of(text, (0, 0)))
                .universe
        });
        let mut studio = Studio::new(1.0, Mode::Plain);
        studio.look.repeats = true;
        assert!(differences(&mut studio, &mut ours, &mut theirs).len() >= 32);
        let picture = studio.rasteriser.picture(&ours.observer(), studio.request()).unwrap();
        assert_eq!(picture.differences.unwrap().cells, Some(1));
    }
}
