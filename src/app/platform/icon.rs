//! The window's icon: a glider. `assets/lifescope.svg` is the same picture.

use crate::view::Palette;

const SIDE: u32 = 64;
const GLIDER: [[bool; 3]; 3] = [[false, true, false], [false, false, true], [true, true, true]];

pub(super) fn icon() -> winit::window::Icon {
    // The cells are 14 pixels wide and start 16 apart, inside a border of 9 pixels.
    let cell = |at: u32| {
        at.checked_sub(9).filter(|at| at % 16 < 14 && *at < 48).map(|at| at as usize / 16)
    };
    let pixel = |index: u32| {
        let is_alive =
            cell(index / SIDE).zip(cell(index % SIDE)).is_some_and(|(y, x)| GLIDER[y][x]);
        let [red, green, blue] =
            if is_alive { Palette::default().alive() } else { Palette::default().dead() }.0;
        [red, green, blue, 255]
    };
    winit::window::Icon::from_rgba((0..SIDE * SIDE).flat_map(pixel).collect(), SIDE, SIDE)
        .expect("the size is right")
}
