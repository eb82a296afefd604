//! `lifescope bench --frames`: panning and pausing on huge grids, drawn into a texture.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::DVec2;
use serde_json::json;

use super::common::{median, start_simulation};
use crate::cli::terminal;
use crate::editor::{PlaybackCommand, Simulation, Speed, View};
use crate::engine::{GpuEngine, Snapshot};
use crate::rule::Rule;
use crate::view::{Camera, ImageSize, Look, Offscreen, PictureRequest, Position, Renderer};

const SIZE: ImageSize = ImageSize { width: 1280, height: 800 };
/// The zooms at which panning is timed, in pixels a cell. The last blends two levels of detail.
const ZOOMS: [f64; 8] = [16.0, 1.0, 0.4, 0.1, 0.04, 0.02, 0.01, 0.45];
/// A brisk drag, in pixels a frame.
const PAN: DVec2 = DVec2::new(8.0, 5.0);
const REFRESH: Duration = Duration::from_micros(16_667);

struct OffscreenWindow {
    simulation: Simulation,
    camera: Camera,
    renderer: Renderer,
    target: Offscreen,
}

impl OffscreenWindow {
    /// Opens a window that is paused on a dense torus of Life.
    fn new(engine: &GpuEngine, side: u32) -> Result<Self> {
        let torus = Snapshot::dense_torus(&Rule::default(), side);
        Ok(Self {
            simulation: start_simulation(engine.into(), torus)?,
            camera: Camera::new(SIZE.viewport()),
            renderer: Renderer::new(&engine.gpu, Offscreen::FORMAT),
            target: Offscreen::new(&engine.gpu, SIZE),
        })
    }

    /// Carries out all commands and draws the camera's view. Returns the time in milliseconds.
    fn frame(&mut self) -> Result<f64> {
        let started = Instant::now();
        let picture = PictureRequest::with_margin(&self.camera, Look::default());
        self.simulation.set_view(Some(View::new(self.simulation.status(), picture, REFRESH)));
        self.simulation.settle();
        let picture = self.simulation.frame().picture.as_ref().context("there is no picture")?;
        self.target.draw(&mut self.renderer, &self.camera, picture)?;
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    }

    /// The median milliseconds of a frame that pans by `pan` at `zoom`, not counting the first.
    fn frames(&mut self, zoom: f64, pan: DVec2) -> Result<f64> {
        self.camera.look_at(Position::default());
        self.camera.zoom_about(SIZE.viewport() / 2.0, zoom / self.camera.zoom(), 0.0);
        self.frame()?;
        let frame = |_| {
            self.camera.pan(pan);
            self.frame()
        };
        Ok(median((0..15).map(frame).collect::<Result<_>>()?))
    }

    /// Runs for `after_frames`, pauses, and returns the milliseconds to draw the paused frame.
    fn pause(&mut self, after_frames: usize) -> Result<f64> {
        self.simulation.send(PlaybackCommand::Run);
        (0..after_frames).try_for_each(|_| self.frame().map(drop))?;
        self.simulation.send(PlaybackCommand::Pause);
        self.frame()
    }
}

pub(super) fn bench(engine: &GpuEngine, as_json: bool) -> Result<()> {
    let small = OffscreenWindow::new(engine, 1024)?.frames(0.78, PAN)?;
    let mut huge = OffscreenWindow::new(engine, 65_536)?;
    let panning: Vec<(f64, f64)> =
        ZOOMS.into_iter().map(|zoom| Ok((zoom, huge.frames(zoom, PAN)?))).collect::<Result<_>>()?;
    drop(huge);

    let mut busy = OffscreenWindow::new(engine, 32_768)?;
    let idle = busy.frames(0.024, DVec2::ZERO)?;
    busy.simulation.send(PlaybackCommand::SetSpeed(Speed::MAX));
    let pauses: Vec<f64> = (5..30).map(|frames| busy.pause(frames)).collect::<Result<_>>()?;
    let worst = pauses.iter().copied().fold(0.0, f64::max);
    let pause = median(pauses);

    let adapter = engine.gpu.name();
    if as_json {
        let entry = |(zoom, millis): &(f64, f64)| json!({ "zoom": zoom, "milliseconds": millis });
        let panning: Vec<_> = panning.iter().map(entry).collect();
        return terminal::print(json!({
            "adapter": adapter,
            "small_grid_milliseconds": small,
            "panning": panning,
            "idle_milliseconds": idle,
            "pause_milliseconds": pause,
            "worst_pause_milliseconds": worst,
        }));
    }
    terminal::print(format_args!("{adapter}, {}×{} pixels\n", SIZE.width, SIZE.height))?;
    let line = |what: &str, millis: f64, base: f64| {
        terminal::print(format_args!("{what:<44}{millis:>7.1} ms{:>7.2}×", millis / base))
    };
    line("panning 1024², all in view", small, small)?;
    for (zoom, millis) in panning {
        line(&format!("panning 65,536² at {zoom} pixels a cell"), millis, small)?;
    }
    line("an idle frame on 32,768²", idle, idle)?;
    line("pausing it from full speed, median", pause, idle)?;
    line("pausing it from full speed, worst of 25", worst, idle)
}
