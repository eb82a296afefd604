mod comparing;
mod zoomed_out;

use glam::DVec2;
use proptest::prelude::*;

use super::*;
use crate::cells::Cells;
use crate::engine::tests::{
    CheckedUniverse, EVERY_ENGINE, assert_translates, assert_valid_spirv, cells_of, engine,
    engines, no_progress, random_cells, rule, with_tiny_bands,
};
use crate::engine::{Edit, EngineChoice, Engines, StampMode, Universe};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::rule::Lattice;
use crate::rule::strategies::seeded;

const LATTICES: [Lattice; 3] = [Lattice::Square, Lattice::Hexagonal, Lattice::TRIANGULAR];
/// Still, oscillating and chaotic.
const BLUE_GREEN_ORANGE: &str = "#000000,#3f6fb5,#1fb58f,#ff8a1f";
const SIZE: ImageSize = ImageSize { width: 96, height: 80 };

struct Studio {
    rasteriser: Rasteriser,
    renderer: Renderer,
    camera: Camera,
    look: Look,
}

impl Studio {
    fn new(zoom: f64, mode: Mode) -> Self {
        let mut camera = Camera::new(SIZE.viewport());
        camera.zoom_about(SIZE.viewport() / 2.0, zoom / camera.zoom(), 0.0);
        let look = Look::measurable(mode);
        let gpu = &engine().gpu;
        Self {
            rasteriser: Rasteriser::new(gpu),
            renderer: Renderer::new(gpu, Offscreen::FORMAT),
            camera,
            look,
        }
    }

    fn watch(&mut self, universe: &mut Universe, samples: u64, stride: u64) {
        for _ in 0..samples {
            self.rasteriser.catch_up(&universe.observer(), self.request()).unwrap();
            universe.step(stride).unwrap();
        }
    }

    fn request(&self) -> PictureRequest {
        PictureRequest::with_margin(&self.camera, self.look)
    }

    fn shoot(&mut self, universe: &mut Universe) -> Image {
        let observer = universe.observer();
        let request = self.request();
        self.rasteriser.catch_up(&observer, request).unwrap();
        let picture = self.rasteriser.picture(&observer, request).unwrap();
        self.draw(&picture)
    }

    fn draw(&mut self, picture: &Picture) -> Image {
        let target = Offscreen::new(&engine().gpu, SIZE, Offscreen::FORMAT);
        target.draw(&mut self.renderer, &self.camera, picture).unwrap();
        target.image().unwrap()
    }

    fn colour_of(&self, image: &Image, x: i64, y: i64) -> [u8; 3] {
        let pixel = self.camera.pixel_of(Position::middle_of_cell(Point::new(x, y)));
        image.pixels[pixel.y as usize * SIZE.width as usize + pixel.x as usize]
    }
}

#[test]
fn a_rules_own_colours_show_at_every_zoom_unless_the_palette_is_asked_for() {
    const WIRE: [u8; 3] = [255, 128, 0];
    const HEAD: [u8; 3] = [0, 128, 255];
    let halves = Rect::centred(Point::new(1024, 512))
        .cells()
        .map(|cell| (cell, if cell.x < 0 { 3 } else { 1 }));
    let cells: Cells = halves.collect();
    for choice in EVERY_ENGINE {
        let engines = Engines::with(&with_tiny_bands(engine(), true), choice);
        let mut universe =
            CheckedUniverse::new(engines, &rule("WireWorld"), cells.clone()).universe;
        for zoom in [2.0, 0.5, 1.0 / 8.0, 1.0 / 64.0] {
            let mut studio = Studio::new(zoom, Mode::Plain);
            let x = (3.0 / zoom) as i64;
            let image = studio.shoot(&mut universe);
            assert_eq!(
                [-x, x].map(|x| studio.colour_of(&image, x, 0)),
                [WIRE, HEAD],
                "{choice:?} at {zoom}"
            );
            studio.look.overrides_rules = true;
            let image = studio.shoot(&mut universe);
            let [wire, head] = [-x, x].map(|x| studio.colour_of(&image, x, 0));
            assert!(
                head == [255; 3] && wire == [wire[0]; 3] && (40..200).contains(&wire[0]),
                "{wire:?}"
            );
        }
    }
}

fn pixels(image: &Image) -> impl Iterator<Item = (DVec2, u8)> {
    let all = Rect::new(Point::ZERO, SIZE.viewport().as_i64vec2());
    all.cells().zip(&image.pixels).map(|(at, colour)| (at.as_dvec2(), colour[0]))
}

fn universe(rule_text: &str, cells: Cells) -> Universe {
    CheckedUniverse::new(&engine(), &rule(rule_text), cells).universe
}

/// One of the engines that can run a bounded grid.
fn gpu_or_cpu() -> impl Strategy<Value = EngineChoice> {
    prop::sample::select(vec![EngineChoice::Gpu, EngineChoice::Cpu])
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn close_up_each_pixel_shows_the_cell_that_a_click_would_change(
        zoom in 5.0..64.0,
        centre in [-9.0..9.0, -9.0..9.0],
        offset in prop::sample::select(vec![0, 999_999_000_000, 9999 - MAX_COORDINATE, MAX_COORDINATE - 9999]),
        choice in prop::sample::select(EVERY_ENGINE.to_vec()),
        text in prop::sample::select(vec!["B3/S23", "B2/S34H", "R1,C0,S2,B4,NL"]),
    ) {
        let rule = rule(text);
        let mut cells = random_cells(&rule, 1);
        let offset = Point::splat(offset);
        cells.translate(offset);
        let mut studio = Studio::new(zoom, Mode::Plain);
        studio.camera.lattice = rule.lattice();
        studio.camera.look_at(Position::from(offset) + DVec2::from(centre));
        let image = studio.shoot(&mut CheckedUniverse::new(engines(choice), &rule, cells.clone()).universe);
        // Grid lines are grey; all else is black or white.
        let plain: Vec<_> = pixels(&image).filter(|&(_, grey)| grey == 0 || grey == 255).collect();
        prop_assert!(plain.len() > image.pixels.len() / 3);
        for (pixel, grey) in plain {
            prop_assert_eq!(cells.get(studio.camera.cell_at(pixel)), grey / 255, "{}", pixel);
        }
    }

    #[test]
    fn zoomed_out_each_pixel_shows_the_density_of_its_cells(
        level in 1..8_u32,
        tiny_bands: bool,
        choice in gpu_or_cpu(),
        pans in prop::collection::vec([-40..40_i64, -40..40_i64], 1..5),
    ) {
        let rule = rule("345/2/4:T512,256");
        let mut twin = CheckedUniverse::new(Engines::with(&with_tiny_bands(engine(), tiny_bands), choice), &rule, random_cells(&rule, 2));
        let mut studio = Studio::new(0.5_f64.powi(level as i32), Mode::Plain);
        for (round, pan) in pans.into_iter().enumerate() {
            studio.camera.pan(Point::from(pan).as_dvec2());
            if round == 2 {
                twin.step(1);
            }
            for (pixel, grey) in pixels(&studio.shoot(&mut twin.universe)) {
                let square = Rect::new(studio.camera.point_at(pixel).cell, Point::splat(1 << level));
                if rule.topology().extent().encloses(square) {
                    let count = square.cells().filter(|&cell| twin.expected.get(cell) != 0).count();
                    let density = count as f64 / square.area() as f64;
                    let expected = if count == 0 { 0.0 } else { 0.3 + 0.7 * (2.0 * density).min(1.0).sqrt() };
                    prop_assert!((f64::from(grey) - 255.0 * expected).abs() <= 1.5, "{}: {}", pixel, grey);
                }
            }
        }
    }
}

#[test]
fn a_lone_glider_shows_on_a_huge_grid_until_it_is_erased() {
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu] {
        let glider = cells_of("bo$2bo$3o!", (3000, -2000));
        let mut universe =
            CheckedUniverse::new(engines(choice), &rule("B3/S23:T16384,16384"), glider.clone())
                .universe;
        let mut studio = Studio::new(1.0 / 256.0, Mode::Plain);
        let image = studio.shoot(&mut universe);
        assert!(studio.colour_of(&image, 3001, -1999)[0] > 70);
        assert_eq!(studio.colour_of(&image, 0, 0), [0; 3]);
        assert_ne!(studio.colour_of(&image, 9000, 0), [0; 3], "beyond the edge looks different");
        universe.apply(&[Edit::Stamp(&glider.into(), StampMode::Erase)], &no_progress()).unwrap();
        let image = studio.shoot(&mut universe);
        assert_eq!(studio.colour_of(&image, 3001, -1999), [0; 3]);
    }
}

#[test]
fn all_engines_give_the_same_pictures() {
    let rule = rule("345/2/4");
    for (level, mode) in
        [(0, Mode::Plain), (0, Mode::Activity), (1, Mode::Trails), (2, Mode::Age), (5, Mode::Plain)]
    {
        let [on_the_gpu, on_the_cpu, in_hashlife] = EVERY_ENGINE.map(|choice| {
            let mut universe =
                CheckedUniverse::new(engines(choice), &rule, random_cells(&rule, 4)).universe;
            let mut studio = Studio::new(0.5_f64.powi(level), mode);
            studio.look.has_fixed_levels = false;
            studio.watch(&mut universe, 10, 1);
            studio.camera.pan(DVec2::new(7.0, -5.0));
            studio.shoot(&mut universe).pixels
        });
        assert!(
            on_the_gpu == in_hashlife && on_the_cpu == in_hashlife,
            "{mode:?} at level {level}"
        );
    }
}

#[test]
fn gliders_in_opposite_corners_of_the_plane_show_at_every_zoom() {
    let corners = [-MAX_COORDINATE, MAX_COORDINATE - 2];
    let cells: Cells =
        corners.into_iter().flat_map(|at| cells_of("bo$2bo$3o!", (at, at)).to_vec()).collect();
    let on_each = |at| [(at, EngineChoice::Auto), (at, EngineChoice::Cpu)];
    for (at, choice) in corners.into_iter().flat_map(on_each) {
        let mut universe =
            CheckedUniverse::new(engines(choice), &rule("B3/S23"), cells.clone()).universe;
        let mut studio = Studio::new(8.0, Mode::Plain);
        studio.camera.look_at(Point::new(at + 1, at).into());
        for level in (0..63).step_by(3) {
            let image = studio.shoot(&mut universe);
            assert!(
                pixels(&image)
                    .any(|(at, grey)| grey > 20 && at.distance(SIZE.viewport() / 2.0) < 9.0),
                "{choice:?} at {at}, level {level}"
            );
            studio.camera.zoom_about(SIZE.viewport() / 2.0, 0.125, 0.0);
        }
    }
}

/// Tuning does this while the window is open.
#[test]
fn drawing_goes_on_after_a_second_device_has_come_and_gone() {
    let mut studio = Studio::new(8.0, Mode::Plain);
    let mut block = universe("B3/S23", cells_of("2o$2o!", (0, 0)));
    drop(engine().gpu.second_device().unwrap());
    let image = studio.shoot(&mut block);
    assert_eq!(studio.colour_of(&image, 1, 1), [255; 3]);
}

#[test]
fn each_cell_has_one_line_even_where_its_edge_runs_through_the_centres_of_pixels() {
    let mut universe = universe("B3/S23", Cells::default());
    for zoom in (13..40).step_by(2) {
        let mut studio = Studio::new(zoom.into(), Mode::Plain);
        studio.camera.look_at(Position::middle_of_cell(Point::ZERO));
        let image = studio.shoot(&mut universe);
        let width = SIZE.width as usize;
        let middle_row = &image.pixels[SIZE.height as usize / 2 * width..][..width];
        let lines = Vec::from_iter(
            (0..).zip(middle_row).filter(|(_, colour)| colour[0] > 0).map(|(x, _)| x),
        );
        let is_one_cell = |pair: &[i32]| (pair[1] - pair[0] - zoom).abs() <= 1;
        assert!(lines.len() >= 2 && lines.windows(2).all(is_one_cell), "zoom {zoom}: {lines:?}");
    }
}

#[test]
fn dying_states_go_down_the_palette() {
    let mut studio = Studio::new(4.0, Mode::Plain);
    let image =
        studio.shoot(&mut universe("/2/5", cells_of("x = 4, y = 1, rule = /2/5\nABCD!", (0, 0))));
    let greys = [0, 1, 2, 3, 4].map(|x| studio.colour_of(&image, x, 0)[0]);
    assert!(greys.is_sorted_by(|a, b| a > b) && greys[0] == 255 && greys[4] == 0, "{greys:?}");
}

#[test]
fn age_dims_a_block_and_trails_keep_a_blinkers_dead_ends() {
    let scene = || universe("B3/S23", cells_of("2o4b3o$2o!", (-4, 0)));
    let mut aged = scene();
    let mut studio = Studio::new(4.0, Mode::Age);
    studio.watch(&mut aged, 100, 1);
    let image = studio.shoot(&mut aged);
    assert_eq!(studio.colour_of(&image, 2, 0), [255; 3]);
    assert!((60..140).contains(&studio.colour_of(&image, -4, 0)[0]));
    assert_eq!(studio.colour_of(&image, 3, 1), [0; 3]);

    let mut trailed = scene();
    let mut studio = Studio::new(4.0, Mode::Trails);
    studio.watch(&mut trailed, 2, 1);
    let image = studio.shoot(&mut trailed);
    assert_eq!(studio.colour_of(&image, -4, 0), [255; 3]);
    assert!((100..140).contains(&studio.colour_of(&image, 3, 1)[0]));
    assert_eq!(studio.colour_of(&image, 0, 0), [0; 3]);
}

#[test]
fn activity_tells_ash_oscillators_and_chaos_apart_at_any_zoom_and_speed() {
    let views = [(1.0, 1, 24), (1.0 / 16.0, 1, 320), (1.0 / 16.0, 31, 320)];
    let on_each = |view| EVERY_ENGINE.map(|choice| (view, choice));
    for ((zoom, stride, spacing), choice) in views.into_iter().flat_map(on_each) {
        let objects = [
            ("2o$2o!", -1, 0),
            ("3o!", 0, 0),
            ("b2o$2o$bo!", 1, 0),
            ("2bo4bo$2ob4ob2o$2bo4bo!", -1, -1),
        ];
        let placed =
            objects.map(|(text, x, y)| cells_of(text, (x * spacing + 3, y * spacing + 5)).to_vec());
        let mut universe = universe("B3/S23", placed.into_iter().flatten().collect());
        universe.choose_engine(choice, &no_progress()).unwrap();
        let mut studio = Studio::new(zoom, Mode::Activity);
        studio.look.palette = BLUE_GREEN_ORANGE.parse().unwrap();
        studio.watch(&mut universe, if stride == 1 { 32 } else { 12 }, stride);
        let image = studio.shoot(&mut universe);
        // The kind whose colour the brightest pixel near a place is a shade of.
        let kind_near = |x: i64, y: i64| {
            let around = Rect::centred(Point::splat(10)).cells().map(|cell| cell * spacing / 24);
            let colours = around.map(|cell| {
                studio.colour_of(&image, x * spacing + 3 + cell.x, y * spacing + 5 + cell.y)
            });
            let [red, green, blue] =
                colours.max_by_key(|colour| colour.iter().max().copied()).unwrap();
            if red > green {
                "chaotic"
            } else if green > blue {
                "oscillating"
            } else {
                "still"
            }
        };
        let found = [kind_near(-1, 0), kind_near(1, 0)];
        assert_eq!(found, ["still", "chaotic"], "zoom {zoom}, stride {stride}");
        let [_, green, blue] = studio.colour_of(&image, 3, 5);
        assert!(green > blue, "the blinker at zoom {zoom}, stride {stride}");
        if stride == 1 {
            let [red, green, blue] = studio.colour_of(&image, 5 - spacing, 5 - spacing);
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
    for palette in
        PALETTES.map(|named| named.1).into_iter().chain(["#102030,ffcc00".parse().unwrap()])
    {
        assert_eq!(String::from(palette).parse(), Ok(palette));
    }
    assert!("plaid".parse::<Palette>().unwrap_err().contains("paper"));
}

#[test]
fn beyond_the_coarsest_texels_a_lone_glider_still_shows() {
    let mut two_gliders = cells_of("bo$2bo$3o!", (30_000, 0));
    two_gliders.overlay(&cells_of("bo$2bo$3o!", (0, 0)));
    let mut universe = universe("B3/S23", two_gliders);
    let mut studio = Studio::new(1.0 / 4096.0, Mode::Plain);
    studio.camera.look_at(universe.loose_bounds().min().into());
    let image = studio.shoot(&mut universe);
    assert_eq!(pixels(&image).filter(|&(_, grey)| grey > 70).count(), 2);
}

#[test]
fn a_picture_keeps_its_generation_and_covers_a_short_pan() {
    let rule = rule("B3/S23:T400,400");
    let cells = random_cells(&rule, 3);
    let mut studio = Studio::new(1.0, Mode::Plain);
    let mut universe = universe("B3/S23:T400,400", cells.clone());
    studio.shoot(&mut universe);
    let picture = studio.rasteriser.picture(&universe.observer(), studio.request()).unwrap();
    universe.step(1).unwrap();
    studio.shoot(&mut universe);
    studio.camera.pan(DVec2::new(30.0, -30.0));
    for (pixel, grey) in pixels(&studio.draw(&picture)) {
        assert_eq!(grey, 255 * cells.get(studio.camera.cell_at(pixel)), "{pixel}");
    }
}

/// One with each option on or off, as these `bits` have it.
fn colour_shader(bits: usize) -> crate::gpu::Shader {
    let [remembers, is_squeezed, is_shaded, is_compared] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
    let is_tinted = is_squeezed && !is_shaded;
    let is_relative = !is_shaded;
    colouring::Variant { remembers, is_squeezed, is_shaded, is_tinted, is_relative, is_compared }
        .shader()
}

#[test]
fn every_shader_translates_and_matches_its_structs() {
    use crate::gpu::assert_mirrors;
    for (bits, lattice) in [2, 7, 11].into_iter().zip(LATTICES) {
        let colour = colour_shader(bits);
        let on = bits > 2;
        let draw = renderer::Variant { is_close: on, lattice, is_linear: on }.shader();
        assert_mirrors::<colouring::ColouringUniform>(&colour);
        assert_mirrors::<renderer::PlacementUniform>(&draw);
        [colour, draw, memory::REMEMBER, levels::FIT_LEVELS]
            .iter()
            .for_each(|shader| _ = assert_translates(shader));
    }
    assert_mirrors::<memory::SampleUniform>(&memory::REMEMBER);
    assert_mirrors::<memory::InheritanceUniform>(&memory::REMEMBER);
    assert_mirrors::<memory::Memory>(&memory::REMEMBER);
    assert_translates(&pairs::TALLY);
    assert_mirrors::<pairs::PairingUniform>(&pairs::TALLY);
    assert_mirrors::<levels::SurveyUniform>(&levels::FIT_LEVELS);
    assert_mirrors::<levels::LevelsUniform>(&levels::FIT_LEVELS);
}

#[test]
#[ignore = "needs spirv-val; scripts/test runs it"]
fn every_shader_is_valid_spirv() {
    (0..16).for_each(|bits| assert_valid_spirv(&colour_shader(bits)));
    for bits in 0..8 {
        let is_close = bits & 1 != 0;
        let is_linear = bits & 4 != 0;
        assert_valid_spirv(
            &renderer::Variant { is_close, lattice: LATTICES[bits % 3], is_linear }.shader(),
        );
    }
    [memory::REMEMBER, levels::FIT_LEVELS, pairs::TALLY].iter().for_each(assert_valid_spirv);
}
