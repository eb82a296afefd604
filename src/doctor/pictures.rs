//! The colour modes, against what the reference's cells should look like.

use anyhow::{Result, ensure};

use super::cells::{listed, random_cells};
use super::check::{Check, universe_of};
use crate::cells::Cells;
use crate::engine::GpuEngine;
use crate::geometry::{Point, Rect};
use crate::reference;
use crate::rule::Rule;
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Rasteriser, Renderer};

const SIZE: ImageSize = ImageSize { width: 64, height: 64 };
const GENERATIONS: u64 = 32;
/// Filtering may be off by so much in a channel.
const TOLERANCE: f64 = 3.0;

/// Watches `start` for some generations, in black to white, with 2^`level` cells to a pixel. Each
/// pixel is compared with what `expected` makes of its cells in every generation, if it says.
fn shows(
    engine: &GpuEngine,
    start: &Cells,
    (mode, level): (Mode, u32),
    expected: impl Fn(&[Cells], Rect) -> Option<[f64; 3]>,
) -> Result<()> {
    let rule: Rule = "B3/S23:T256,256".parse()?;
    let mut universe = universe_of(engine, &rule, start)?;
    let mut past = vec![start.clone()];
    let mut camera = Camera::new(SIZE.viewport());
    camera.zoom_about(SIZE.viewport() / 2.0, 1.0 / f64::from(1 << level) / camera.zoom(), 0.0);
    let request = PictureRequest::exactly(&camera, Look::measurable(mode));
    let mut rasteriser = Rasteriser::new(&engine.gpu);
    rasteriser.catch_up(&universe.observer(), request)?;
    for generation in 0..GENERATIONS {
        past.push(reference::step(&past[past.len() - 1], &rule, generation));
        universe.step(1)?;
        rasteriser.catch_up(&universe.observer(), request)?;
    }
    let picture = rasteriser.picture(&universe.observer(), request)?;
    let target = Offscreen::new(&engine.gpu, SIZE, Offscreen::FORMAT);
    target.draw(&mut Renderer::new(&engine.gpu, Offscreen::FORMAT), &camera, &picture)?;
    for (pixel, found) in
        Rect::centred(SIZE.viewport().as_i64vec2()).cells().zip(target.image()?.pixels)
    {
        let Some(colour) = expected(&past, Rect::new(pixel << level, Point::splat(1 << level)))
        else {
            continue;
        };
        let is_near = found
            .iter()
            .zip(colour)
            .all(|(&found, channel)| (f64::from(found) - channel).abs() <= TOLERANCE);
        ensure!(is_near, "the pixel at {pixel} is {found:?}, and should be {colour:.0?}");
    }
    Ok(())
}

fn grey(brightness: f64) -> Option<[f64; 3]> {
    Some([255.0 * brightness; 3])
}

/// Whether a cell was alive in each generation, the latest first.
fn life_of(past: &[Cells], cell: Rect) -> Vec<bool> {
    past.iter().rev().map(|cells| cells.get(cell.min()) != 0).collect()
}

fn plain(past: &[Cells], square: Rect) -> Option<[f64; 3]> {
    let alive = square.cells().filter(|&cell| past[past.len() - 1].get(cell) != 0).count();
    let density = alive as f64 / square.area() as f64;
    grey(if alive == 0 { 0.0 } else { 0.3 + 0.7 * (2.0 * density).min(1.0).sqrt() })
}

fn age(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    let generations = life_of(past, cell).into_iter().take_while(|&is_alive| is_alive).count();
    grey(if generations == 0 { 0.0 } else { 1.0 - 0.64 * (generations as f64).log2() / 8.0 })
}

fn trails(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    grey(match life_of(past, cell).into_iter().position(|is_alive| is_alive) {
        None => 0.0,
        Some(0) => 1.0,
        Some(ago) => 0.55 * 0.94_f64.powi(ago as i32),
    })
}

/// Only live cells that have always been still or blinking have one right colour.
fn activity(past: &[Cells], cell: Rect) -> Option<[f64; 3]> {
    let life = life_of(past, cell);
    let thirds = match life[..2] {
        _ if life.windows(3).any(|three| three[0] != three[2]) => return None,
        [true, true] => 1.0,
        [true, false] => 2.0,
        _ => return None,
    };
    grey(thirds / 3.0)
}

pub(super) fn checks() -> Vec<Check> {
    let soup = || Ok::<_, anyhow::Error>(random_cells(&"B3/S23:T256,256".parse()?));
    let check = |name, look, expected: fn(&[Cells], Rect) -> Option<[f64; 3]>| {
        Check::new("colour modes", name, move |engine| shows(engine, &soup()?, look, expected))
    };
    vec![
        check("plain", (Mode::Plain, 0), plain),
        check("plain, zoomed out", (Mode::Plain, 2), plain),
        check("age", (Mode::Age, 0), age),
        check("trails", (Mode::Trails, 0), trails),
        Check::new("colour modes", "activity", |engine| {
            let block_and_blinker = listed("2o4b3o$2o!")?;
            shows(engine, &block_and_blinker, (Mode::Activity, 0), activity)
        }),
    ]
}
