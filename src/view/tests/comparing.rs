//! Tests of pictures that show the differences between two patterns.

use super::*;

/// Compares two universes. Returns each pixel that is coloured as a difference, with whether its
/// colour means "only in the other pattern", and the differences that the picture reports.
fn compare(
    view: &mut TestView,
    [ours, theirs]: &mut [Universe; 2],
) -> (Vec<(DVec2, bool)>, Option<Differences>) {
    let observer = &ours.observer();
    let subject = PictureSubject { observer, other: Some(&theirs.observer()) };
    view.rasteriser.catch_up(subject, view.request()).unwrap();
    let picture = view.rasteriser.picture(observer, view.request()).unwrap();
    let image = view.draw(&picture);
    let coloured = pixels(&image).zip(&image.pixels).filter(|(_, [red, _, blue])| red != blue);
    let marked = coloured.map(|((pixel, _), [red, _, blue])| (pixel, blue > red));
    (marked.collect(), picture.differences)
}

#[test]
fn exactly_the_pixels_whose_cells_differ_are_coloured_on_every_engine_at_any_zoom() {
    let ours = random_cells(&rule("345/2/4"), 1);
    let can_move = |cell: Point| cell.abs().max_element() < 30 && ours.get(cell + Point::X) == 0;
    let (live, state) = ours.to_vec().into_iter().find(|&(cell, _)| can_move(cell)).unwrap();
    // One cell moves within its texel. A distant one gives the other grid a different corner and
    // different bands.
    let mut theirs = ours.clone();
    let changed = [live, live + Point::X, Point::new(-1100, -700)];
    changed.into_iter().zip([0, state, 1]).for_each(|(cell, state)| theirs.set(cell, state));

    for choice in EVERY_ENGINE {
        let engines = engines_with_bands(choice, true);
        let mut both = [&ours, &theirs].map(|cells| universe_on(engines.clone(), "345/2/4", cells));
        for level in [0, 1, 3, 5, 7] {
            let mut view = TestView::new(0.5_f64.powi(level), Mode::Age);
            let pixel_of = |cell| view.camera.pixel_of(Position::middle_of_cell(cell)).floor();
            let mut expected = changed.map(pixel_of).to_vec();
            expected.retain(|pixel| pixel.min_element() >= 0.0);
            expected.sort_by(|a, b| (a.y, a.x).partial_cmp(&(b.y, b.x)).unwrap());
            expected.dedup();
            let (marked, differences) = compare(&mut view, &mut both);
            let (found, are_theirs): (Vec<_>, Vec<_>) = marked.into_iter().unzip();
            assert_eq!(found, expected, "{choice:?} at level {level}");
            let Differences { bounds, cells } = differences.unwrap();
            assert!(bounds.contains(live) && bounds.contains(live + Point::X));
            assert!(level > 0 || (bounds.area() == 2 && cells == Some(2)));
            assert!(level > 0 || are_theirs == [false, true]);
        }
        let (marked, _) = compare(&mut TestView::new(1.0 / 2048.0, Mode::Plain), &mut both);
        assert!(!marked.is_empty());
    }
}

#[test]
fn the_copies_of_a_torus_add_nothing_to_the_count() {
    let patterns = [cells_of("3o!", (0, 0)), cells_of("2o!", (0, 0))];
    for choice in GPU_AND_CPU {
        let on_a_torus = |cells| universe_on(engines(choice), "B3/S23:T20,10", cells);
        let mut view = TestView::new(1.0, Mode::Plain);
        view.look.repeats_torus = true;
        let (marked, differences) = compare(&mut view, &mut patterns.each_ref().map(on_a_torus));
        assert!(marked.len() >= 32);
        assert_eq!(differences.unwrap().cells, Some(1));
    }
}
