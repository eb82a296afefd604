//! Checks each colour mode's pixels against colours computed from the reference stepper's cells.

use anyhow::{Result, ensure};

use super::cells::{parse_cells, random_cells};
use super::check::{Check, universe_of};
use crate::cells::Cells;
use crate::engine::GpuEngine;
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::Rule;
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Rasteriser, Renderer};

const RULE: &str = "B3/S23:T256,256";
const SIZE: ImageSize = ImageSize { width: 64, height: 64 };
const GENERATIONS: u64 = 32;
/// The largest error that texture filtering may cause in a colour channel, out of 255.
const TOLERANCE: f64 = 3.0;

/// Runs and draws `start` for [`GENERATIONS`], in greyscale, with pixels 2^`level` cells a side.
/// `expected` gets the cells of every generation and a pixel's square, and returns the colour that
/// the pixel must have, or `None` if any will do.
fn check_picture(
    engine: &GpuEngine,
    start: &Cells,
    (mode, level): (Mode, u32),
    expected: impl Fn(&[Cells], Rect) -> Option<[f64; 3]>,
) -> Result<()> {
    let rule: Rule = RULE.parse()?;
    let mut universe = universe_of(engine, &rule, start)?;
    let mut past = vec![start.clone()];
    let mut camera = Camera::new(SIZE.viewport());
    camera.zoom_about(SIZE.viewport() / 2.0, 1.0 / f64::from(1 << level) / camera.zoom(), 0.0);
    let request = PictureRequest::exactly(&camera, Look::greyscale(mode));
    let mut rasteriser = Rasteriser::new(&engine.gpu);
    rasteriser.catch_up(&universe.observer(), request)?;
    for generation in 0..GENERATIONS {
        past.push(reference::step(&past[past.len() - 1], &rule, generation));
        universe.step(1)?;
        rasteriser.catch_up(&universe.observer(), request)?;
    }
    let picture = rasteriser.picture(&universe.observer(), request)?;
    let target = Offscreen::new(&engine.gpu, SIZE);
    target.draw(&mut Renderer::new(&engine.gpu, Offscreen::FORMAT), &camera, &picture)?;
    let pixels = Rect::centred(SIZE.viewport().as_i64vec2());
    for (pixel, found) in pixels.cells().zip(target.image()?.pixels) {
        let square = Rect::new(pixel << level, Point::splat(1 << level));
        let Some(colour) = expected(&past, square) else { continue };
        let mut errors = found.iter().zip(colour).map(|(&found, right)| f64::from(found) - right);
        let is_near = errors.all(|error| error.abs() <= TOLERANCE);
        ensure!(is_near, "the pixel at {pixel} is {found:?}, and should be {colour:.0?}");
    }
    Ok(())
}

fn grey(brightness: f64) -> Option<[f64; 3]> {
    Some([255.0 * brightness; 3])
}

/// Whether a cell was alive in each generation, the latest first.
fn history_of(past: &[Cells], cell: Rect) -> Vec<bool> {
    past.iter().rev().map(|cells| cells.get(cell.min()) != 0).collect()
}

fn plain(past: &[Cells], square: Rect) -> Option<[f64; 3]> {
    let alive = square.cells().filter(|&cell| past[past.len() - 1].get(cell) != 0).count();
    let density = alive as f64 / square.area() as f64;
    grey(if alive == 0 { 0.0 } else { 0.3 + 0.7 * (2.0 * density).min(1.0).sqrt() })
}

fn age(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    let generations = history_of(past, cell).into_iter().take_while(|&is_alive| is_alive).count();
    grey(if generations == 0 { 0.0 } else { 1.0 - 0.64 * (generations as f64).log2() / 8.0 })
}

fn trails(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    grey(match history_of(past, cell).into_iter().position(|is_alive| is_alive) {
        None => 0.0,
        Some(0) => 1.0,
        Some(ago) => 0.55 * 0.94_f64.powi(ago as i32),
    })
}

/// The activity colour of a live cell that has always been still or blinking. Other cells have no
/// single right colour.
fn activity(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    let history = history_of(past, cell);
    let thirds = match history[..2] {
        _ if history.windows(3).any(|three| three[0] != three[2]) => return None,
        [true, true] => 1.0,
        [true, false] => 2.0,
        _ => return None,
    };
    grey(thirds / 3.0)
}

pub(super) fn checks() -> Vec<Check> {
    let check = |name, look, expected: fn(&[Cells], Rect) -> Option<[f64; 3]>| {
        Check::new("colour modes", name, move |engine| {
            check_picture(engine, &random_cells(&RULE.parse()?), look, expected)
        })
    };
    vec![
        check("plain", (Mode::Plain, 0), plain),
        check("plain, zoomed out", (Mode::Plain, 2), plain),
        check("age", (Mode::Age, 0), age),
        check("trails", (Mode::Trails, 0), trails),
        Check::new("colour modes", "activity", |engine| {
            let block_and_blinker = parse_cells("2o4b3o$2o!")?;
            check_picture(engine, &block_and_blinker, (Mode::Activity, 0), activity)
        }),
    ]
}
