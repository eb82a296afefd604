//! `lifescope render`, which draws a pattern or a rule atlas as a picture or a clip.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::{AtlasArg, ColourArgs, RenderArgs};
use super::terminal::{self, BadInput, cannot_write, with_bar};
use crate::analysis::{AtlasRuleSet, AtlasSample, DEFAULT_WATCH_LIMIT, identify};
use crate::engine::{EngineError, Universe};
use crate::export::{
    AtlasCapture, Clip, ExportFormat, ExportRequest, Framing, Looping, PreparedExport,
    check_ffmpeg, size_to_show, write_clip, write_png,
};
use crate::progress::Progress;
use crate::view::{ImageSize, Look, Mode, Ride};

const DEFAULT_SIDE: u32 = 1024;
const DEFAULT_SIZE: ImageSize = ImageSize { width: DEFAULT_SIDE, height: DEFAULT_SIDE };
/// The default generation of an atlas, by which its rules have shown their differences.
const ATLAS_GENERATIONS: u64 = 200;

pub(super) fn render(arguments: &RenderArgs) -> Result<()> {
    let (format, clip) = output(arguments).map_err(BadInput)?;
    terminal::check_writable(&arguments.output)?;
    let loaded = arguments.scene.load(0)?;
    let start = loaded.snapshot;
    let skipped = arguments.generations.or(arguments.atlas.map(|_| ATLAS_GENERATIONS)).unwrap_or(0);
    let frame_generations = clip.map(|clip| clip.generations(skipped)).transpose()?;
    let length = frame_generations.unwrap_or_default().pop().unwrap_or(skipped);
    let universe = arguments.compute.restore(&start, length)?;
    let is_torus = start.rule.topology().plain_torus().is_some();
    if arguments.repeat && !is_torus {
        return Err(BadInput(anyhow!("--repeat needs a torus whose edges are not shifted")).into());
    }

    terminal::catch_interrupts();
    let ColourArgs { palette, mode, icons } = arguments.colours;
    let to_show = |view| size_to_show(view, start.rule.lattice(), DEFAULT_SIDE.into());
    let request = ExportRequest {
        framing: arguments.view.map_or(Framing::Whole, Framing::Cells),
        last_view: arguments.to_view,
        size: arguments.image.or(arguments.view.map(to_show)).unwrap_or(DEFAULT_SIZE),
        look: Look {
            palette: palette.unwrap_or_default(),
            mode: mode.unwrap_or_default(),
            overrides_rule_colours: palette.is_some(),
            has_fixed_levels: arguments.fixed_levels,
            grid_lines: arguments.grid_lines,
            has_even_grid_lines: false,
            icons: icons.unwrap_or_default(),
            repeats_torus: arguments.repeat || arguments.ride,
            scripted_colours: None,
        },
        first_generation: start.generation + skipped,
        clip,
        ride: arguments.ride.then(|| ride(&universe)).transpose()?,
        labels: if arguments.labels { loaded.info.labels() } else { Vec::new() },
    };
    match arguments.atlas {
        None => render_pattern(arguments, universe, request, format),
        Some(rules) => render_atlas(arguments, universe, &request, format, rules),
    }
}

/// Checks the flags against the output's format. Returns the format, and the clip if it has frames.
fn output(arguments: &RenderArgs) -> Result<(ExportFormat, Option<Clip>)> {
    let format = ExportFormat::from_path(&arguments.output)
        .context("--output must end in .png, .gif, .mp4 or .webm")?;
    let size = arguments.image.unwrap_or(DEFAULT_SIZE);
    let side = ExportFormat::MAX_FRAME_SIDE;
    ensure!(
        arguments.atlas.is_none() || size.width.max(size.height) <= side,
        "an atlas has at most {side} pixels a side"
    );
    if format == ExportFormat::Png {
        let flags = [
            ("frames", arguments.frames.is_some()),
            ("fps", arguments.fps.is_some()),
            ("ride", arguments.ride),
            ("to-view", arguments.to_view.is_some()),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) {
            bail!("--{flag} needs an --output that ends in .gif, .mp4 or .webm");
        }
        return Ok((format, None));
    }
    let clip = Clip {
        frames: arguments.frames.unwrap_or(Clip::DEFAULT_FRAMES),
        looping: if arguments.frames.is_none() && arguments.to_view.is_none() {
            Looping::AddFrames
        } else {
            Looping::Off
        },
        generations_per_frame: arguments.every,
        rate: arguments.fps.unwrap_or(format.default_rate()),
        may_start_late: false,
    };
    format.check_clip(size, clip)?;
    if format.is_video() {
        check_ffmpeg()?;
    }
    Ok((format, Some(clip)))
}

/// Identifies the pattern, to find the movement that `--ride` follows.
fn ride(universe: &Universe) -> Result<Ride> {
    let identity = with_bar("identifying", |progress| {
        identify(universe.engines(), &universe.snapshot(progress)?, DEFAULT_WATCH_LIMIT, progress)
    })?;
    let cycle = identity
        .movement()
        .with_context(|| format!("--ride needs a pattern that moves, and this is: {identity}"));
    Ok(Ride(cycle.map_err(BadInput)?))
}

fn render_pattern(
    arguments: &RenderArgs,
    universe: Universe,
    request: ExportRequest,
    format: ExportFormat,
) -> Result<()> {
    let has_trails = request.clip.is_some() && request.look.mode == Mode::Trails;
    let prepare = |progress: &_| PreparedExport::prepare(universe, request, format, progress);
    let export = with_bar("running", prepare)?;
    if has_trails && arguments.generations.is_none() && export.missing_lead_in() > 0 {
        let generations = export.missing_lead_in();
        terminal::note(format_args!(
            "note: the first frame has no past to leave trails; --generations {generations} starts with them in place"
        ));
    }
    with_bar("drawing", |progress| export.write(&arguments.output, progress))
        .with_context(|| cannot_write(&arguments.output))
}

fn render_atlas(
    arguments: &RenderArgs,
    mut universe: Universe,
    request: &ExportRequest,
    format: ExportFormat,
    rules: AtlasArg,
) -> Result<()> {
    let ExportRequest { size, look, first_generation, clip, .. } = *request;
    let seed = arguments.scene.seed.unwrap_or(0);
    let path = &arguments.output;
    let rule_set = match rules {
        AtlasArg::Neighbours => AtlasRuleSet::Neighbours(seed),
        AtlasArg::Random => AtlasRuleSet::Random(seed),
        AtlasArg::Range => AtlasRuleSet::Range(seed),
    };
    let bounds = universe.extent()?.bounds;
    let read = |rect| universe.read(rect, &Progress::default());
    let sample = AtlasSample::from_middle_of(bounds, &universe, read)?;
    let generation = universe.generation();
    let sample = sample.unwrap_or(AtlasSample { generation, ..AtlasSample::soup(seed) });
    let rules =
        rule_set.rules(universe.rule(), &sample).map_err(|reason| BadInput(anyhow!(reason)))?;
    let mut capture = with_bar("sorting the rules", |progress| -> Result<_, EngineError> {
        let gpu = &universe.engines().gpu_engine()?.gpu;
        AtlasCapture::new(gpu, rules, &sample, size, look, progress)
    })?;
    with_bar("drawing", |progress| match clip {
        Some(clip) => {
            let frame = |generation, progress: &Progress| capture.image_at(generation, progress);
            write_clip(path, format, size, (clip, first_generation), progress, frame)
        }
        None => {
            let image = capture.image_at(first_generation, progress)?;
            write_png(path, size, progress, |tile| Ok(image.cropped(tile)))
        }
    })
    .with_context(|| cannot_write(path))
}
