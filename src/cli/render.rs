//! `lifescope render`.

use std::io::BufWriter;

use anyhow::{Context, Result, anyhow};

use super::args::Render;
use super::terminal::{self, BadInput, cannot_write, with_bar};
use crate::atomic_file::AtomicFile;
use crate::engine::{Failure, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{
    Animation, Camera, Image, Look, Offscreen, PictureRequest, Rasteriser, Renderer,
};

const DEFAULT_FRAMES: u32 = 60;
/// The most pixels in all the frames of an animation together.
const MAX_PIXELS: u64 = 1 << 32;

pub(super) fn render(arguments: &Render) -> Result<()> {
    let path = &arguments.output;
    let frames = frames(arguments).map_err(BadInput)?;
    terminal::check_writable(path)?;
    let start = arguments.scene.load(0)?.snapshot;
    let (count, every) = (u64::from(frames.unwrap_or(1)), arguments.every);
    let length = (count - 1)
        .checked_mul(every)
        .and_then(|frames| frames.checked_add(arguments.generations))
        .ok_or(Failure::TooLate)?;
    let mut universe = arguments.machine.restore(&start, length)?;
    let engine = universe.engines().grid()?.clone();
    let first = start.generation + arguments.generations;
    let shots: Vec<u64> = (0..count).map(|frame| first + frame * every).collect();

    terminal::catch_interrupts();
    let mode = arguments.colours.mode.unwrap_or_default();
    with_bar("running", |progress| universe.run_to(first.saturating_sub(mode.memory()), progress))?;
    let mut camera = Camera::new(arguments.image.viewport());
    camera.lattice = start.rule.lattice();
    camera.fit(with_bar("framing", |progress| framing(&mut universe, &shots, progress))?);

    let target = Offscreen::new(&engine.gpu, arguments.image, Offscreen::FORMAT);
    let mut renderer = Renderer::new(&engine.gpu, Offscreen::FORMAT);
    let mut rasteriser = Rasteriser::new(&engine.gpu);
    let palette = arguments.colours.palette.unwrap_or_default();
    let request = PictureRequest::exactly(
        &camera,
        Look { palette, mode, overrides_rules: arguments.colours.palette.is_some() },
    );
    let mut shoot = |generation: u64, progress: &Progress| -> Result<Image, Failure> {
        // Ages, trails and activity come from watching the last generations one by one.
        universe.run_to(generation.saturating_sub(mode.memory()), progress)?;
        rasteriser.catch_up(&universe.observer(), request)?;
        while universe.generation() < generation {
            universe.run_to(universe.generation() + 1, progress)?;
            rasteriser.catch_up(&universe.observer(), request)?;
        }
        let picture = rasteriser.picture(&universe.observer(), request)?;
        target.draw(&mut renderer, &camera, &picture)?;
        Ok(target.image()?)
    };
    with_bar("drawing", |progress| -> Result<()> {
        let mut file = BufWriter::new(AtomicFile::create(path)?);
        if frames.is_some() {
            let mut animation = Animation::new(&mut file, arguments.image)?;
            for (done, &generation) in (0..).zip(&shots) {
                progress.report(done, count).map_err(Failure::from)?;
                animation.add(&shoot(generation, &progress.unseen())?)?;
            }
            animation.finish()?;
        } else {
            shoot(first, progress)?.write_png(&mut file)?;
        }
        Ok(file.into_inner().map_err(|error| error.into_error())?.commit()?)
    })
    .with_context(|| cannot_write(path))
}

/// The number of frames for a GIF, and none for a PNG.
fn frames(arguments: &Render) -> Result<Option<u32>> {
    let ending = arguments.output.extension().unwrap_or_default().to_ascii_lowercase();
    let frames = match (ending.to_str(), arguments.frames) {
        (Some("png"), None) => return Ok(None),
        (Some("png"), Some(_)) => {
            return Err(anyhow!("--frames needs an --output that ends in .gif"));
        }
        (Some("gif"), frames) => frames.unwrap_or(DEFAULT_FRAMES),
        _ => return Err(anyhow!("--output must end in .png or .gif")),
    };
    let most = MAX_PIXELS / u64::from(arguments.image.width * arguments.image.height);
    anyhow::ensure!(
        u64::from(frames) <= most,
        "at this --image size an animation has at most {most} frames"
    );
    Ok(Some(frames))
}

/// What the picture shows: a bounded grid whole, or else the pattern as it is in all the shots.
fn framing(universe: &mut Universe, shots: &[u64], progress: &Progress) -> Result<Rect, Failure> {
    if let Some(grid) = universe.rule().topology().bounded() {
        return Ok(grid);
    }
    let mut bounds = Vec::new();
    if shots == [universe.generation()] {
        bounds.extend(universe.extent()?.bounds);
    } else {
        let mut scout =
            Universe::restore(universe.engines(), &universe.snapshot(progress)?, progress)?;
        for (done, &generation) in (0..).zip(shots) {
            progress.report(done, shots.len() as u64)?;
            scout.run_to(generation, &progress.unseen())?;
            bounds.extend(scout.extent()?.bounds);
        }
    }
    let all = bounds.into_iter().reduce(Rect::union).unwrap_or(Rect::centred(Point::splat(16)));
    Ok(all.expanded(all.size() / 32 + 1))
}
