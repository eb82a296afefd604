//! Tests of cells that are drawn as icons.

use super::*;

/// The colours of the cell at the origin in a `state`, at each of the `places` within it.
fn colours_in<const N: usize>(
    view: &mut TestView,
    rule_text: &str,
    state: u8,
    places: [[f64; 2]; N],
) -> [[u8; 3]; N] {
    let cells = [(Point::ZERO, state)].into_iter().collect();
    view.look.grid_lines = GridLines::Off;
    view.camera.lattice = rule(rule_text).lattice();
    let image = view.render(&mut universe_on(engines(EngineChoice::Cpu), rule_text, &cells));
    places.map(|place| {
        let pixel = view.camera.pixel_of(Position::default() + DVec2::from(place));
        image.pixels[pixel.y as usize * SIZE.width as usize + pixel.x as usize]
    })
}

#[test]
fn an_arrow_points_the_way_of_its_state_in_its_states_colour() {
    // These places are on the head of an arrow that points east, and of one that points west.
    let places = [[0.57, 0.3], [0.45, 0.3], [0.2, 0.1]];
    let mut view = TestView::new(32.0, Mode::Plain);
    for (state, expected) in [(9, [true, false, false]), (11, [false, true, false])] {
        let own = view.look.colour_of(&rule("JvN29"), state).0;
        view.look.icons = IconUse::Auto;
        assert_eq!(
            colours_in(&mut view, "JvN29", state, places).map(|colour| colour == own),
            expected
        );
        view.look.icons = IconUse::Off;
        assert_eq!(colours_in(&mut view, "JvN29", state, places), [own; 3]);
    }
}

#[test]
fn icons_show_from_seven_pixels_a_cell_and_on_any_rule_if_asked_for() {
    for (zoom, icons, has_corner) in
        [(5.0, IconUse::On, true), (8.0, IconUse::On, false), (8.0, IconUse::Auto, true)]
    {
        let mut view = TestView::new(zoom, Mode::Plain);
        view.look.icons = icons;
        let [middle, corner] = colours_in(&mut view, "B3/S23", 1, [[0.55, 0.55], [0.95, 0.95]]);
        assert_eq!((middle, corner[0] > 128), ([255; 3], has_corner), "{icons:?} at {zoom}");
    }
    let mut view = TestView::new(32.0, Mode::Plain);
    view.look.icons = IconUse::On;
    let [middle, next] = colours_in(&mut view, "B2/S34H", 1, [[0.5, 0.5], [1.5, 0.5]]);
    assert_eq!([middle, next], [[255; 3], [0; 3]]);
}
