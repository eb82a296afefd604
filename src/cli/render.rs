//! `lifescope render`.

use std::io::BufWriter;

use anyhow::{Context, Result, anyhow};

use super::args::{AtlasRules, Colours, Render};
use super::terminal::{self, BadInput, cannot_write, with_bar};
use crate::analysis::{Sample, Selection};
use crate::app::AtlasCamera;
use crate::atomic_file::AtomicFile;
use crate::engine::{Failure, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{
    Animation, Camera, Image, Look, Offscreen, PictureRequest, Rasteriser, Renderer,
};

const DEFAULT_FRAMES: u32 = 60;
/// By then rules have shown their differences.
const ATLAS_GENERATIONS: u64 = 200;
/// The most pixels in all the frames of an animation together.
const MAX_PIXELS: u64 = 1 << 32;

pub(super) fn render(arguments: &Render) -> Result<()> {
    let frames = frames(arguments).map_err(BadInput)?;
    terminal::check_writable(&arguments.output)?;
    let start = arguments.scene.load(0)?.snapshot;
    let (count, every) = (u64::from(frames.unwrap_or(1)), arguments.every);
    let before = arguments.generations.or(arguments.atlas.map(|_| ATLAS_GENERATIONS)).unwrap_or(0);
    let length = (count - 1)
        .checked_mul(every)
        .and_then(|frames| frames.checked_add(before))
        .ok_or(Failure::TooLate)?;
    let universe = arguments.machine.restore(&start, length)?;
    let shots: Vec<u64> =
        (0..count).map(|frame| start.generation + before + frame * every).collect();
    let Colours { palette, mode } = arguments.colours;
    let look = Look {
        palette: palette.unwrap_or_default(),
        mode: mode.unwrap_or_default(),
        overrides_rules: palette.is_some(),
    };

    terminal::catch_interrupts();
    let mut shoot = match arguments.atlas {
        None => pattern_shooter(arguments, universe, &shots, look)?,
        Some(rules) => atlas_shooter(arguments, universe, rules, look)?,
    };
    with_bar("drawing", |progress| -> Result<()> {
        let mut file = BufWriter::new(AtomicFile::create(&arguments.output)?);
        if frames.is_some() {
            let mut animation = Animation::new(&mut file, arguments.image)?;
            for (done, &generation) in (0..).zip(&shots) {
                progress.report(done, count).map_err(Failure::from)?;
                animation.add(&shoot(generation, &progress.unseen())?)?;
            }
            animation.finish()?;
        } else {
            shoot(shots[0], progress)?.write_png(&mut file)?;
        }
        Ok(file.into_inner().map_err(|error| error.into_error())?.commit()?)
    })
    .with_context(|| cannot_write(&arguments.output))
}

/// Runs on to a generation, and takes its picture.
type Shooter = dyn FnMut(u64, &Progress) -> Result<Image, Failure>;

fn pattern_shooter(
    arguments: &Render,
    mut universe: Universe,
    shots: &[u64],
    look: Look,
) -> Result<Box<Shooter>> {
    let (gpu, memory) = (&universe.engines().grid()?.gpu.clone(), look.mode.memory());
    with_bar("running", |progress| universe.run_to(shots[0].saturating_sub(memory), progress))?;
    let mut camera = Camera::new(arguments.image.viewport());
    camera.lattice = universe.rule().lattice();
    camera.fit(with_bar("framing", |progress| framing(&mut universe, shots, progress))?);

    let target = Offscreen::new(gpu, arguments.image, Offscreen::FORMAT);
    let (mut renderer, mut rasteriser) =
        (Renderer::new(gpu, Offscreen::FORMAT), Rasteriser::new(gpu));
    let request = PictureRequest::exactly(&camera, look);
    Ok(Box::new(move |generation, progress| {
        // Ages, trails and activity come from watching the last generations one by one.
        universe.run_to(generation.saturating_sub(memory), progress)?;
        rasteriser.catch_up(&universe.observer(), request)?;
        while universe.generation() < generation {
            universe.run_to(universe.generation() + 1, progress)?;
            rasteriser.catch_up(&universe.observer(), request)?;
        }
        let picture = rasteriser.picture(&universe.observer(), request)?;
        target.draw(&mut renderer, &camera, &picture)?;
        Ok(target.image()?)
    }))
}

fn atlas_shooter(
    arguments: &Render,
    mut universe: Universe,
    rules: AtlasRules,
    look: Look,
) -> Result<Box<Shooter>> {
    let seed = arguments.scene.seed.unwrap_or(0);
    let selection = match rules {
        AtlasRules::Neighbours => Selection::Neighbours(seed),
        AtlasRules::Random => Selection::Random(seed),
    };
    let rules = selection.rules(universe.rule()).map_err(|reason| BadInput(anyhow!(reason)))?;
    let mut camera = with_bar("sorting the rules", |progress| {
        let sample = Sample::taken_from(&mut universe, None, progress)?;
        let sample =
            sample.unwrap_or(Sample { generation: universe.generation(), ..Sample::soup(seed) });
        AtlasCamera::new(
            &universe.engines().grid()?.gpu,
            rules,
            &sample,
            arguments.image,
            look,
            progress,
        )
    })?;
    Ok(Box::new(move |generation, progress| camera.shoot(generation, progress)))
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
