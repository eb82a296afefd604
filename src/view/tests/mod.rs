//! Draws universes offscreen and checks the pixels.

mod comparing;
mod icons;
mod seams;
mod zoomed_out;

use std::sync::Arc;

use glam::DVec2;
use proptest::prelude::*;
use proptest::sample::select;

use super::colouring::ColourVariant;
use super::renderer::DrawVariant;
use super::*;
use crate::cells::Cells;
use crate::engine::tests::*;
use crate::engine::{Edit, EngineChoice, Engines, StampMode, Universe};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::gpu::{Shader, assert_mirrors};
use crate::rule::Lattice;
use crate::rule::strategies::seeded;

const LATTICES: [Lattice; 3] = [Lattice::Square, Lattice::Hexagonal, Lattice::TRIANGULAR];
/// A palette that shows still cells in blue, oscillating ones in green and chaotic ones in orange.
const BLUE_GREEN_ORANGE: &str = "#000000,#3f6fb5,#1fb58f,#ff8a1f";
const SIZE: ImageSize = ImageSize { width: 96, height: 80 };
/// The engines that can run a bounded grid.
const GPU_AND_CPU: [EngineChoice; 2] = [EngineChoice::Gpu, EngineChoice::Cpu];

/// Every stage of the view, from a universe to a greyscale image of [`SIZE`].
struct TestView {
    rasteriser: Rasteriser,
    renderer: Renderer,
    camera: Camera,
    look: Look,
}

impl TestView {
    fn new(zoom: f64, mode: Mode) -> Self {
        let mut view = Self {
            rasteriser: Rasteriser::new(&engine().gpu),
            renderer: Renderer::new(&engine().gpu, Offscreen::FORMAT),
            camera: Camera::new(SIZE.viewport()),
            look: Look::greyscale(mode),
        };
        view.zoom_by(zoom / view.camera.zoom());
        view
    }

    fn zoom_by(&mut self, factor: f64) {
        self.camera.zoom_about(self.camera.viewport / 2.0, factor, 0.0);
    }

    /// Shows the colour mode `samples` generations that are `stride` apart.
    fn watch(&mut self, universe: &mut Universe, samples: u64, stride: u64) {
        for _ in 0..samples {
            self.rasteriser.catch_up(&universe.observer(), self.request()).unwrap();
            universe.step(stride).unwrap();
        }
    }

    fn request(&self) -> PictureRequest {
        PictureRequest::with_margin(&self.camera, self.look)
    }

    fn picture(&mut self, universe: &mut Universe) -> Arc<Picture> {
        let observer = universe.observer();
        self.rasteriser.catch_up(&observer, self.request()).unwrap();
        self.rasteriser.picture(&observer, self.request()).unwrap()
    }

    fn render(&mut self, universe: &mut Universe) -> Image {
        let picture = self.picture(universe);
        self.draw(&picture)
    }

    fn draw(&mut self, picture: &Picture) -> Image {
        let target = Offscreen::new(&engine().gpu, ImageSize::of(self.camera.viewport));
        target.draw(&mut self.renderer, &self.camera, picture).unwrap();
        target.image().unwrap()
    }

    fn colour_of(&self, image: &Image, x: i64, y: i64) -> [u8; 3] {
        let pixel = self.camera.pixel_of(Position::middle_of_cell(Point::new(x, y)));
        image.pixels[pixel.y as usize * image.size.width as usize + pixel.x as usize]
    }
}

/// The position and the red channel of each pixel.
fn pixels(image: &Image) -> impl Iterator<Item = (DVec2, u8)> {
    let all = Rect::new(Point::ZERO, SIZE.viewport().as_i64vec2());
    all.cells().zip(&image.pixels).map(|(at, colour)| (at.as_dvec2(), colour[0]))
}

/// The grey, from 0 to 255, of a texel with this `density` when the brightness levels are fixed.
fn grey_for(density: f64) -> f64 {
    if density == 0.0 { 0.0 } else { 255.0 * (0.3 + 0.7 * (2.0 * density).min(1.0).sqrt()) }
}

fn universe_on(engines: Engines, rule_text: &str, cells: &Cells) -> Universe {
    restored(engines, &snapshot(rule_text, cells.clone()))
}

fn gpu_universe(rule_text: &str, cells: &Cells) -> Universe {
    universe_on(engines(EngineChoice::Gpu), rule_text, cells)
}

#[test]
fn a_rules_own_colours_show_at_every_zoom_unless_the_palette_is_asked_for() {
    const WIRE: [u8; 3] = [255, 128, 0];
    const HEAD: [u8; 3] = [0, 128, 255];
    let area = Rect::centred(Point::new(1024, 512));
    let cells: Cells = area.cells().map(|cell| (cell, if cell.x < 0 { 3 } else { 1 })).collect();
    for choice in EVERY_ENGINE {
        let mut universe = universe_on(engines_with_bands(choice, true), "WireWorld", &cells);
        for zoom in [2.0, 0.5, 1.0 / 8.0, 1.0 / 64.0] {
            let mut view = TestView::new(zoom, Mode::Plain);
            let x = (3.0 / zoom) as i64;
            let image = view.render(&mut universe);
            let colours = [-x, x].map(|x| view.colour_of(&image, x, 0));
            assert_eq!(colours, [WIRE, HEAD], "{choice:?} at {zoom}");
            view.look.overrides_rule_colours = true;
            let image = view.render(&mut universe);
            let [wire, head] = [-x, x].map(|x| view.colour_of(&image, x, 0));
            assert_eq!(head, [255; 3]);
            assert!(wire == [wire[0]; 3] && (40..200).contains(&wire[0]), "{wire:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn close_up_each_pixel_shows_the_cell_that_a_click_would_change(
        zoom in 5.0..64.0,
        centre in [-9.0..9.0, -9.0..9.0],
        offset in select(vec![0, 999_999_000_000, 9999 - MAX_COORDINATE, MAX_COORDINATE - 9999]),
        choice in select(EVERY_ENGINE.to_vec()),
        text in select(vec!["B3/S23", "B2/S34H", "R1,C0,S2,B4,NL"]),
    ) {
        let rule = rule(text);
        let mut cells = random_cells(&rule, 1);
        let offset = Point::splat(offset);
        cells.translate(offset);
        let mut view = TestView::new(zoom, Mode::Plain);
        view.camera.lattice = rule.lattice();
        view.camera.look_at(Position::from(offset) + DVec2::from(centre));
        let image = view.render(&mut universe_on(engines(choice), text, &cells));
        // Grid lines are grey; all else is black or white.
        let plain: Vec<_> = pixels(&image).filter(|&(_, grey)| grey == 0 || grey == 255).collect();
        prop_assert!(plain.len() > image.pixels.len() / 3);
        for (pixel, grey) in plain {
            prop_assert_eq!(cells.get(view.camera.cell_at(pixel)), grey / 255, "{}", pixel);
        }
    }

    #[test]
    fn zoomed_out_each_pixel_shows_the_density_of_its_cells(
        level in 1..8_u32,
        tiny_bands: bool,
        choice in select(GPU_AND_CPU.to_vec()),
        pans in prop::collection::vec([-40..40_i64, -40..40_i64], 1..5),
    ) {
        let rule = rule("345/2/4:T512,256");
        let mut checked = CheckedUniverse::random(engines_with_bands(choice, tiny_bands), &rule, 2);
        let mut view = TestView::new(0.5_f64.powi(level as i32), Mode::Plain);
        let mut has_seen_the_grid = false;
        for (round, pan) in pans.into_iter().enumerate() {
            view.camera.pan(Point::from(pan).as_dvec2());
            if round == 2 {
                checked.step(1);
            }
            for (pixel, grey) in pixels(&view.render(&mut checked.universe)) {
                let square = Rect::new(view.camera.point_at(pixel).cell, Point::splat(1 << level));
                if rule.topology().extent().encloses(square) {
                    let live = square.cells().filter(|&cell| checked.expected.get(cell) != 0);
                    let expected = grey_for(live.count() as f64 / square.area() as f64);
                    prop_assert!((f64::from(grey) - expected).abs() <= 1.5, "{}: {}", pixel, grey);
                    has_seen_the_grid = true;
                }
            }
        }
        prop_assert!(has_seen_the_grid);
    }
}

#[test]
fn a_lone_glider_shows_on_a_huge_grid_until_it_is_erased() {
    for choice in GPU_AND_CPU {
        let glider = glider_at(3000, -2000);
        let mut universe = universe_on(engines(choice), "B3/S23:T16384,16384", &glider);
        let mut view = TestView::new(1.0 / 256.0, Mode::Plain);
        let image = view.render(&mut universe);
        assert!(view.colour_of(&image, 3001, -1999)[0] > 70);
        assert_eq!(view.colour_of(&image, 0, 0), [0; 3]);
        assert_ne!(view.colour_of(&image, 9000, 0), [0; 3], "beyond the edge looks different");
        universe.apply(&[Edit::Stamp(&glider.into(), StampMode::Erase)], &no_progress()).unwrap();
        let image = view.render(&mut universe);
        assert_eq!(view.colour_of(&image, 3001, -1999), [0; 3]);
    }
}

#[test]
fn all_engines_give_the_same_pictures() {
    let cells = random_cells(&rule("345/2/4"), 4);
    for (level, mode) in
        [(0, Mode::Plain), (0, Mode::Activity), (1, Mode::Trails), (2, Mode::Age), (5, Mode::Plain)]
    {
        let [on_the_gpu, on_the_cpu, in_hashlife] = EVERY_ENGINE.map(|choice| {
            let mut universe = universe_on(engines(choice), "345/2/4", &cells);
            let mut view = TestView::new(0.5_f64.powi(level), mode);
            view.look.has_fixed_levels = false;
            view.watch(&mut universe, 10, 1);
            view.camera.pan(DVec2::new(7.0, -5.0));
            view.render(&mut universe).pixels
        });
        assert!(in_hashlife.iter().any(|&pixel| pixel != [0; 3]), "{mode:?} at level {level}");
        assert!(on_the_gpu == in_hashlife, "{mode:?} at level {level}");
        assert!(on_the_cpu == in_hashlife, "{mode:?} at level {level}");
    }
}

#[test]
fn gliders_in_opposite_corners_of_the_plane_show_at_every_zoom() {
    let corners = [-MAX_COORDINATE, MAX_COORDINATE - 2];
    let cells = corners.into_iter().flat_map(|at| glider_at(at, at).to_vec()).collect();
    let on_each = |at| [(at, EngineChoice::Auto), (at, EngineChoice::Cpu)];
    let is_central = |pixel: DVec2| pixel.distance(SIZE.viewport() / 2.0) < 9.0;
    for (at, choice) in corners.into_iter().flat_map(on_each) {
        let mut universe = universe_on(engines(choice), "B3/S23", &cells);
        let mut view = TestView::new(8.0, Mode::Plain);
        view.camera.look_at(Point::new(at + 1, at).into());
        for level in (0..63).step_by(3) {
            let image = view.render(&mut universe);
            let shows = pixels(&image).any(|(pixel, grey)| grey > 20 && is_central(pixel));
            assert!(shows, "{choice:?} at {at}, level {level}");
            view.zoom_by(0.125);
        }
    }
}

/// Tuning the GPU's kernels opens a second device while the window is drawing.
#[test]
fn drawing_goes_on_after_a_second_device_has_come_and_gone() {
    let mut view = TestView::new(8.0, Mode::Plain);
    let mut block = gpu_universe("B3/S23", &cells_of("2o$2o!", (0, 0)));
    drop(engine().gpu.second_device().unwrap());
    let image = view.render(&mut block);
    assert_eq!(view.colour_of(&image, 1, 1), [255; 3]);
}

#[test]
fn each_cell_has_one_line_even_where_its_edge_runs_through_the_centres_of_pixels() {
    let mut universe = gpu_universe("B3/S23", &Cells::default());
    for zoom in (13..40).step_by(2) {
        let mut view = TestView::new(zoom.into(), Mode::Plain);
        view.camera.look_at(Position::middle_of_cell(Point::ZERO));
        let image = view.render(&mut universe);
        let width = SIZE.width as usize;
        let middle_row = &image.pixels[SIZE.height as usize / 2 * width..][..width];
        let lit = (0..).zip(middle_row).filter(|(_, colour)| colour[0] > 0);
        let lines: Vec<i32> = lit.map(|(x, _)| x).collect();
        let is_one_cell = |pair: &[i32]| (pair[1] - pair[0] - zoom).abs() <= 1;
        assert!(lines.len() >= 2 && lines.windows(2).all(is_one_cell), "zoom {zoom}: {lines:?}");
    }
}

#[test]
fn dying_states_go_down_the_palette() {
    let mut view = TestView::new(4.0, Mode::Plain);
    let cells = cells_of("x = 4, y = 1, rule = /2/5\nABCD!", (0, 0));
    let image = view.render(&mut gpu_universe("/2/5", &cells));
    let greys = [0, 1, 2, 3, 4].map(|x| view.colour_of(&image, x, 0)[0]);
    assert!(greys.is_sorted_by(|a, b| a > b) && greys[0] == 255 && greys[4] == 0, "{greys:?}");
}

#[test]
fn age_dims_a_block_and_trails_keep_a_blinkers_dead_ends() {
    let cells = cells_of("2o4b3o$2o!", (-4, 0));
    let mut aged = gpu_universe("B3/S23", &cells);
    let mut view = TestView::new(4.0, Mode::Age);
    view.watch(&mut aged, 100, 1);
    let image = view.render(&mut aged);
    assert_eq!(view.colour_of(&image, 2, 0), [255; 3]);
    assert!((60..140).contains(&view.colour_of(&image, -4, 0)[0]));
    assert_eq!(view.colour_of(&image, 3, 1), [0; 3]);

    let mut trailed = gpu_universe("B3/S23", &cells);
    let mut view = TestView::new(4.0, Mode::Trails);
    view.watch(&mut trailed, 2, 1);
    let image = view.render(&mut trailed);
    assert_eq!(view.colour_of(&image, -4, 0), [255; 3]);
    assert!((100..140).contains(&view.colour_of(&image, 3, 1)[0]));
    assert_eq!(view.colour_of(&image, 0, 0), [0; 3]);
}

#[test]
fn activity_tells_ash_oscillators_and_chaos_apart_at_any_zoom_and_speed() {
    let views = [(1.0, 1, 24), (1.0 / 16.0, 1, 320), (1.0 / 16.0, 31, 320)];
    let on_each = |view| EVERY_ENGINE.map(|choice| (view, choice));
    let objects = [
        ("2o$2o!", -1, 0),
        ("3o!", 0, 0),
        (R_PENTOMINO, 1, 0),
        ("2bo4bo$2ob4ob2o$2bo4bo!", -1, -1),
    ];
    for ((zoom, stride, spacing), choice) in views.into_iter().flat_map(on_each) {
        let place = |x: i64, y: i64| (x * spacing + 3, y * spacing + 5);
        let placed = objects.map(|(text, x, y)| cells_of(text, place(x, y)).to_vec());
        let mut universe = gpu_universe("B3/S23", &placed.into_iter().flatten().collect());
        universe.choose_engine(choice, &no_progress()).unwrap();
        let mut view = TestView::new(zoom, Mode::Activity);
        view.look.palette = BLUE_GREEN_ORANGE.parse().unwrap();
        view.watch(&mut universe, if stride == 1 { 32 } else { 12 }, stride);
        let image = view.render(&mut universe);
        // The kind of activity that the brightest pixel near an object shows.
        let kind_near = |x: i64, y: i64| {
            let (x, y) = place(x, y);
            let around = Rect::centred(Point::splat(10)).cells().map(|cell| cell * spacing / 24);
            let colours = around.map(|cell| view.colour_of(&image, x + cell.x, y + cell.y));
            match colours.max_by_key(|colour| colour.iter().max().copied()).unwrap() {
                [red, green, _] if red > green => "chaotic",
                [_, green, blue] if green > blue => "oscillating",
                _ => "still",
            }
        };
        let found = [kind_near(-1, 0), kind_near(1, 0)];
        assert_eq!(found, ["still", "chaotic"], "zoom {zoom}, stride {stride}");
        let [_, green, blue] = view.colour_of(&image, 3, 5);
        assert!(green > blue, "the blinker at zoom {zoom}, stride {stride}");
        if stride == 1 {
            let [red, green, blue] = view.colour_of(&image, 5 - spacing, 5 - spacing);
            assert!(green > blue && green > red, "the pentadecathlon at zoom {zoom}");
        }
    }
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    for lattice in LATTICES {
        let mut camera = Camera::new(DVec2::new(800.0, 600.0));
        let pointer = DVec2::new(123.0, 456.0);
        camera.lattice = lattice;
        let point = camera.point_at(pointer);
        for (factor, zoom) in [(100.0, 64.0), (1e-9, 0.01)] {
            camera.zoom_about(pointer, factor, 0.01);
            assert!((camera.point_at(pointer) - point).length() < 1e-6 && camera.zoom() == zoom);
        }
    }
}

#[test]
fn palettes_parse_as_they_print() {
    let custom = "#102030,ffcc00".parse().unwrap();
    for palette in PALETTES.map(|(_, palette)| palette).into_iter().chain([custom]) {
        assert_eq!(String::from(palette).parse(), Ok(palette));
    }
    assert!("plaid".parse::<Palette>().unwrap_err().contains("paper"));
}

#[test]
fn beyond_the_coarsest_texels_a_lone_glider_still_shows() {
    let mut universe = gpu_universe("B3/S23", &overlaid(glider_at(30_000, 0), glider_at(0, 0)));
    let mut view = TestView::new(1.0 / 4096.0, Mode::Plain);
    view.camera.look_at(universe.loose_bounds().min().into());
    let image = view.render(&mut universe);
    assert_eq!(pixels(&image).filter(|&(_, grey)| grey > 70).count(), 2);
}

#[test]
fn a_picture_keeps_its_generation_and_covers_a_short_pan() {
    let cells = random_cells(&rule("B3/S23:T400,400"), 3);
    let mut view = TestView::new(1.0, Mode::Plain);
    let mut universe = gpu_universe("B3/S23:T400,400", &cells);
    let picture = view.picture(&mut universe);
    universe.step(1).unwrap();
    view.render(&mut universe);
    view.camera.pan(DVec2::new(30.0, -30.0));
    for (pixel, grey) in pixels(&view.draw(&picture)) {
        assert_eq!(grey, 255 * cells.get(view.camera.cell_at(pixel)), "{pixel}");
    }
}

/// The colour shader with each of five options on or off, as the five `bits` say.
fn colour_shader(bits: usize) -> Shader {
    let [remembers, downsamples, has_states, is_compared, blends] =
        [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
    let is_tinted = blends || (downsamples && !has_states);
    let is_relative = !has_states;
    let is_cells = has_states && !downsamples;
    ColourVariant {
        remembers,
        downsamples,
        blends,
        is_cells,
        has_states,
        is_tinted,
        is_relative,
        is_compared,
    }
    .shader()
}

#[test]
fn every_shader_translates_and_matches_its_structs() {
    for (bits, lattice) in [2, 21, 27].into_iter().zip(LATTICES) {
        let colour = colour_shader(bits);
        let draw =
            DrawVariant { is_close: bits > 2, lattice, has_icons: bits == 21, is_linear: bits > 2 }
                .shader();
        assert_mirrors::<colouring::ColouringUniform>(&colour);
        assert_mirrors::<renderer::PlacementUniform>(&draw);
        assert_translates(&colour);
        assert_translates(&draw);
    }
    assert_translates(&memory::REMEMBER);
    assert_mirrors::<memory::SampleUniform>(&memory::REMEMBER);
    assert_mirrors::<memory::InheritanceUniform>(&memory::REMEMBER);
    assert_mirrors::<memory::TexelMemory>(&memory::REMEMBER);
    assert_translates(&pairs::TALLY);
    assert_mirrors::<pairs::PairingUniform>(&pairs::TALLY);
    assert_translates(&levels::FIT_LEVELS);
    assert_mirrors::<levels::FitUniform>(&levels::FIT_LEVELS);
    assert_mirrors::<levels::LevelsUniform>(&levels::FIT_LEVELS);
}

#[test]
#[ignore = "needs spirv-val; scripts/test runs it"]
fn every_shader_is_valid_spirv() {
    (0..32).for_each(|bits| assert_valid_spirv(&colour_shader(bits)));
    for bits in 0..8 {
        let lattice = LATTICES[bits % 3];
        let draw = DrawVariant {
            is_close: bits & 1 != 0,
            lattice,
            has_icons: bits & 3 == 3,
            is_linear: bits & 4 != 0,
        };
        assert_valid_spirv(&draw.shader());
    }
    [memory::REMEMBER, levels::FIT_LEVELS, pairs::TALLY].iter().for_each(assert_valid_spirv);
}
