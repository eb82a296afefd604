//! `lifescope bench --frames`: panning and pausing on huge grids, drawn into a texture.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use glam::DVec2;
use serde_json::json;

use super::statistics::median;
use crate::cli::terminal;
use crate::editor::{Event, FileCommand, PlaybackCommand, Setup, Simulation, Speed, View};
use crate::engine::{GpuEngine, Snapshot};
use crate::gpu::Bytes;
use crate::rule::Rule;
use crate::view::{Camera, ImageSize, Look, Offscreen, PictureRequest, Position, Renderer};

const SIZE: ImageSize = ImageSize { width: 1280, height: 800 };
const ZOOMS: [f64; 7] = [16.0, 1.0, 0.4, 0.1, 0.04, 0.02, 0.01];
/// A brisk drag, in pixels a frame.
const PAN: DVec2 = DVec2::new(8.0, 5.0);
const REFRESH: Duration = Duration::from_micros(16_667);

struct Window {
    simulation: Simulation,
    camera: Camera,
    renderer: Renderer,
    target: Offscreen,
}

impl Window {
    /// Paused on a dense torus.
    fn new(engine: &GpuEngine, side: u32) -> Result<Self> {
        let setup = Setup { history_limit: Bytes::mib(1024), recovery_folder: None };
        let mut simulation = Simulation::start(engine, setup, || {})?;
        let snapshot = Snapshot::dense_torus(&Rule::default(), side);
        simulation.send(FileCommand::load(snapshot));
        simulation.settle();
        if let Some(Event::Error(message)) = simulation.take_events().pop() {
            bail!(message);
        }
        Ok(Self {
            simulation,
            camera: Camera::new(SIZE.viewport()),
            renderer: Renderer::new(&engine.gpu, Offscreen::FORMAT),
            target: Offscreen::new(&engine.gpu, SIZE, Offscreen::FORMAT),
        })
    }

    /// The milliseconds until the camera's view is drawn, with all commands carried out.
    fn frame(&mut self) -> Result<f64> {
        let started = Instant::now();
        let picture = PictureRequest::with_margin(&self.camera, Look::default());
        self.simulation.set_view(Some(View::new(self.simulation.status(), picture, REFRESH)));
        self.simulation.settle();
        let picture = self.simulation.frame().picture.as_ref().context("there is no picture")?;
        self.target.draw(&mut self.renderer, &self.camera, picture)?;
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    }

    /// The median frame at this zoom, after the first.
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

    /// From a pause at full speed to the end of the paused frame.
    fn pause(&mut self, after_frames: usize) -> Result<f64> {
        self.simulation.send(PlaybackCommand::Run);
        (0..after_frames).try_for_each(|_| self.frame().map(drop))?;
        self.simulation.send(PlaybackCommand::Pause);
        self.frame()
    }
}

pub(super) fn bench(engine: &GpuEngine, as_json: bool) -> Result<()> {
    let small = Window::new(engine, 1024)?.frames(0.78, PAN)?;
    let mut huge = Window::new(engine, 65_536)?;
    let panning: Vec<(f64, f64)> =
        ZOOMS.into_iter().map(|zoom| Ok((zoom, huge.frames(zoom, PAN)?))).collect::<Result<_>>()?;
    drop(huge);

    let mut busy = Window::new(engine, 32_768)?;
    let idle = busy.frames(0.024, DVec2::ZERO)?;
    busy.simulation.send(PlaybackCommand::SetSpeed(Speed::MAX));
    let pauses: Vec<f64> = (5..30).map(|frames| busy.pause(frames)).collect::<Result<_>>()?;
    let worst = pauses.iter().copied().fold(0.0, f64::max);
    let pause = median(pauses);

    if as_json {
        let panning: Vec<_> = panning
            .iter()
            .map(|(zoom, millis)| json!({ "zoom": zoom, "milliseconds": millis }))
            .collect();
        return terminal::print(json!({
            "adapter": engine.gpu.name(),
            "small_grid_milliseconds": small,
            "panning": panning,
            "idle_milliseconds": idle,
            "pause_milliseconds": pause,
            "worst_pause_milliseconds": worst,
        }));
    }
    terminal::print(format_args!(
        "{}, {}×{} pixels\n",
        engine.gpu.name(),
        SIZE.width,
        SIZE.height
    ))?;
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
