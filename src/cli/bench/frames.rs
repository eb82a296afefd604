//! `lifescope bench --frames`: the window's work for a frame, drawn into a texture.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use glam::DVec2;
use serde_json::json;

use super::statistics::median;
use crate::cli::terminal;
use crate::editor::{Command, Editor, Event, Speed, Start, Viewer};
use crate::engine::{Engine, Snapshot};
use crate::gpu::Bytes;
use crate::rule::Rule;
use crate::view::{ImageSize, Look, Offscreen};

const SIZE: ImageSize = ImageSize { width: 1280, height: 800 };
const ZOOMS: [f64; 7] = [16.0, 1.0, 0.4, 0.1, 0.04, 0.02, 0.01];
/// A brisk drag, in pixels a frame.
const PAN: DVec2 = DVec2::new(8.0, 5.0);

struct Window {
    editor: Editor,
    viewer: Viewer,
    target: Offscreen,
    last_frame: Duration,
}

impl Window {
    /// Paused on a dense torus.
    fn new(engine: &Engine, side: u32) -> Result<Self> {
        let mut editor = Editor::new(engine, Bytes::mib(1024), None)?;
        let snapshot = Snapshot::dense_torus(&Rule::default(), side);
        editor.handle(Command::Load(Box::new(Start { snapshot, ..Start::default() })));
        editor.settle();
        if let Some(Event::Error(message)) = editor.take_events().pop() {
            bail!(message);
        }
        let viewer = Viewer::new(&engine.gpu, Offscreen::FORMAT, SIZE.viewport(), Look::default());
        Ok(Self {
            editor,
            viewer,
            target: Offscreen::new(&engine.gpu, SIZE, Offscreen::FORMAT),
            last_frame: Duration::ZERO,
        })
    }

    /// One frame's milliseconds.
    fn frame(&mut self) -> Result<f64> {
        let started = Instant::now();
        self.viewer.update(&mut self.editor, self.last_frame)?;
        let updated = Instant::now();
        self.target.draw(
            &mut self.viewer.renderer,
            &self.viewer.camera,
            self.viewer.look.palette,
        )?;
        (self.viewer.drawing_time, self.last_frame) = (updated.elapsed(), started.elapsed());
        Ok(self.last_frame.as_secs_f64() * 1000.0)
    }

    /// The median frame at this zoom, once the picture is complete.
    fn frames(&mut self, zoom: f64, pan: DVec2) -> Result<f64> {
        let camera = &mut self.viewer.camera;
        camera.look_at(DVec2::ZERO);
        camera.zoom_about(SIZE.viewport() / 2.0, zoom / camera.zoom(), 0.0);
        while self.frame().map(|_| self.viewer.is_behind())? {}
        let frame = |_| {
            self.viewer.camera.pan(pan);
            self.frame()
        };
        Ok(median((0..15).map(frame).collect::<Result<_>>()?))
    }

    /// From a key that is pressed just after a frame has begun, to the end of the paused frame.
    fn pause(&mut self, after_frames: usize) -> Result<f64> {
        self.editor.handle(Command::Run);
        (0..after_frames).try_for_each(|_| self.frame().map(drop))?;
        let missed = self.frame()?;
        self.editor.handle(Command::Pause);
        Ok(missed + self.frame()?)
    }
}

pub(super) fn bench(engine: &Engine, as_json: bool) -> Result<()> {
    let small = Window::new(engine, 1024)?.frames(0.78, PAN)?;
    let mut huge = Window::new(engine, 65_536)?;
    let panning: Vec<(f64, f64)> =
        ZOOMS.into_iter().map(|zoom| Ok((zoom, huge.frames(zoom, PAN)?))).collect::<Result<_>>()?;
    drop(huge);

    let mut busy = Window::new(engine, 32_768)?;
    let idle = busy.frames(0.024, DVec2::ZERO)?;
    busy.editor.handle(Command::SetSpeed(Speed::MAX));
    let pauses: Vec<f64> = (5..30).map(|frames| busy.pause(frames)).collect::<Result<_>>()?;
    let (worst, pause) = (pauses.iter().copied().fold(0.0, f64::max), median(pauses));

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
