//! One open window: its events go to egui, and its frames come from the shell.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use egui::ViewportId;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
#[cfg(target_os = "linux")]
use winit::platform::x11::WindowAttributesExtX11;
use winit::window::{Fullscreen, Window};

use super::icon::icon;
use super::input_queue::InputQueue;
use super::losses::DeviceLosses;
use super::surface::WindowSurface;
use crate::app::Launch;
use crate::app::job::{BackgroundJob, DroppedJobs};
use crate::app::places::Places;
use crate::app::settings::{Settings, SettingsFile};
use crate::app::shell::{Shell, WindowRequest};
use crate::editor::{ClipboardCommand, Event, FileCommand, FillCommand, SettingCommand};
use crate::engine::{Engines, GpuEngine, tune};
use crate::folders;
use crate::gpu::{self, AdapterChoice, GpuError};
use crate::view::{UiShapes, theme};

const MIN_SIZE: LogicalSize<u16> = LogicalSize::new(640, 480);
/// The least time between frames, for when the display does not pace them.
const MIN_FRAME_TIME: Duration = Duration::from_millis(6);
/// How soon to try again when the surface has no frame to give, as when it is hidden.
const RETRY_DELAY: Duration = Duration::from_millis(50);
/// How often a progress bar moves.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Why another thread wakes the loop.
pub(super) enum Wake {
    Repaint,
    /// The GPU's kernel shapes have been measured.
    Tuned,
    /// The user has pressed Ctrl+C in the terminal, or is logging out.
    Interrupted,
}

pub(super) struct OpenWindow {
    window: Arc<Window>,
    instance: wgpu::Instance,
    adapter: AdapterChoice,
    input: egui_winit::State,
    input_queue: InputQueue,
    shell: Shell,
    /// The surface. It comes after the shell so that it outlives the threads that use its device.
    surface: WindowSurface,
    settings_file: SettingsFile,
    proxy: EventLoopProxy<Wake>,
    title: String,
    refresh: Duration,
    opened_at: Instant,
    last_frame: Instant,
    losses: DeviceLosses,
    /// When the next frame is due, or `None` to wait for input or for the simulation.
    next_frame: Option<Instant>,
    tuning: Option<BackgroundJob<()>>,
    /// [`WindowRequest::Exit`] or [`WindowRequest::Fail`], once the shell has asked for one.
    ending: Option<WindowRequest>,
}

/// The refresh period of the window's display. A rate that is unknown or under 20 Hz counts as 60.
fn refresh_period(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    let millihertz = millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
    (Duration::from_secs(1000) / millihertz).max(MIN_FRAME_TIME)
}

/// Whether the window is minimised. Windows reports that as a size of 0×0.
fn is_minimised(window: &Window) -> bool {
    window.is_minimized() == Some(true) || window.inner_size().width == 0
}

/// Makes a new egui context, with the state that feeds it the window's events.
fn input_for(
    window: &Window,
    surface: &WindowSurface,
    proxy: &EventLoopProxy<Wake>,
) -> egui_winit::State {
    let context = egui::Context::default();
    theme::install(&context);
    let proxy = proxy.clone();
    let main = std::thread::current().id();
    // Repaint requests from this thread are in each frame's output. Only others must wake the loop.
    context.set_request_repaint_callback(move |_| {
        _ = (std::thread::current().id() != main).then(|| proxy.send_event(Wake::Repaint))
    });
    let scale = window.scale_factor() as f32;
    let max_side = surface.gpu.device.limits().max_texture_dimension_2d as usize;
    egui_winit::State::new(context, ViewportId::ROOT, window, Some(scale), None, Some(max_side))
}

fn create_window(event_loop: &ActiveEventLoop, settings: &Settings) -> Result<Arc<Window>> {
    let width = settings.window.width.clamp(MIN_SIZE.width, 8192);
    let height = settings.window.height.clamp(MIN_SIZE.height, 8192);
    let attributes = Window::default_attributes()
        .with_title("lifescope")
        .with_inner_size(LogicalSize::new(width, height))
        .with_min_inner_size(MIN_SIZE)
        .with_maximized(settings.window.maximised)
        .with_window_icon(Some(icon()));
    // The name by which desktops find `lifescope.desktop`.
    #[cfg(target_os = "linux")]
    let attributes = WindowAttributesExtX11::with_name(attributes, "lifescope", "lifescope");
    Ok(Arc::new(event_loop.create_window(attributes).context("cannot open a window")?))
}

impl OpenWindow {
    pub fn new(
        event_loop: &ActiveEventLoop,
        mut launch: Launch,
        proxy: EventLoopProxy<Wake>,
    ) -> Result<Self> {
        let (settings_file, settings, problem) = folders::config()
            .map(|folder| SettingsFile::load(folder.join("settings.toml")))
            .unwrap_or_default();
        launch.pattern.warnings.extend(problem.inspect(|problem| log::warn!("{problem}")));
        let window = create_window(event_loop, &settings)?;
        let instance = gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        let adapter = launch.adapter.clone();
        let surface = WindowSurface::new(&instance, &window, &adapter, &[])?;
        let engine = GpuEngine::new(surface.gpu.clone());
        launch.enlarge_default_soup(&engine);
        Engines::with(&engine, launch.engine).check_room(&launch.pattern.snapshot)?;

        let places = Places {
            settings_file: settings_file.path().map(Into::into),
            recovery_folder: folders::data().map(|folder| folder.join("recovery")),
            library_folder: folders::data().map(|folder| folder.join("library")),
            gollys_patterns: folders::gollys_patterns(),
            gollys_scripts: folders::gollys_scripts().pop(),
        };
        let waker = proxy.clone();
        let wake = move || _ = waker.send_event(Wake::Repaint);
        let mut shell = Shell::new(&engine, launch, settings, places, wake)?;
        shell.set_window(window.clone());
        let tuning = (engine.gpu.suits_stepping() && !engine.is_tuned()).then(|| {
            let proxy = proxy.clone();
            BackgroundJob::start(move |progress| {
                tune(&engine, progress).map(|_| _ = proxy.send_event(Wake::Tuned))
            })
        });
        let now = Instant::now();
        Ok(Self {
            input: input_for(&window, &surface, &proxy),
            input_queue: InputQueue::default(),
            refresh: refresh_period(&window),
            window,
            instance,
            adapter,
            surface,
            shell,
            settings_file,
            proxy,
            title: String::new(),
            opened_at: now,
            last_frame: now,
            losses: DeviceLosses::default(),
            next_frame: Some(now),
            tuning,
            ending: None,
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.shell.quit(),
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
                self.refresh = refresh_period(&self.window)
            }
            _ => {}
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.want_frame(Duration::ZERO);
        }
    }

    pub fn wake(&mut self, wake: Wake) {
        if matches!(wake, Wake::Tuned) {
            self.shell.simulation.send(SettingCommand::AdoptTuning);
        }
        self.want_frame(Duration::ZERO);
    }

    fn want_frame(&mut self, after: Duration) {
        let at =
            Instant::now().checked_add(after).map(|at| at.max(self.last_frame + MIN_FRAME_TIME));
        self.next_frame = self.next_frame.into_iter().chain(at).min();
    }

    /// Does the work that must go on without frames, since Wayland gives a hidden window none, and
    /// requests a frame if one is due. Returns when to call this again.
    pub fn tick(&mut self) -> Option<Instant> {
        let next_tick = self.shell.simulation.tick().map(|after| Instant::now() + after);
        self.shell.take_events(self.input.egui_ctx());
        self.serve_requests();
        if self.next_frame.take_if(|at| *at <= Instant::now()).is_some() {
            self.window.request_redraw();
        } else if self.shell.simulation.busy().is_some() || self.shell.simulation.is_late() {
            self.want_frame(PROGRESS_INTERVAL);
        }
        self.next_frame.into_iter().chain(next_tick).min()
    }

    /// The program's result, once the shell has asked to end it.
    pub fn ending(&self) -> Option<Result<()>> {
        self.ending.as_ref().map(|request| match request {
            WindowRequest::Fail(reason) => Err(anyhow!("{reason}")),
            _ => Ok(()),
        })
    }

    pub fn frame(&mut self) -> Result<()> {
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.last_frame, started);
        self.next_frame = None;
        let context = self.input.egui_ctx().clone();
        if self.shell.begin_frame(elapsed) {
            self.want_frame(Duration::ZERO);
        }
        // Events are taken after the simulation's frame, so that none of its events is left over.
        self.shell.take_events(&context);
        let controls = self.lay_out(&context);

        let surface = &mut self.surface;
        let is_minimised = is_minimised(&self.window);
        let was_hidden = is_minimised || surface.is_occluded;
        let next = self.shell.end_frame(elapsed, (!was_hidden).then_some(self.refresh));
        let is_painted = surface.paint(&mut self.shell, controls)?;
        let is_hidden = is_minimised || surface.is_occluded;
        next.into_iter().for_each(|after| self.want_frame(after));
        if (!is_hidden && (!is_painted || was_hidden)) || self.shell.gpu.check().is_err() {
            self.want_frame(RETRY_DELAY);
        }
        // `scripts/bench` reads these log lines.
        let generation = self.shell.simulation.status().generation;
        let seconds = self.opened_at.elapsed().as_secs_f64();
        log::debug!(target: "lifescope::frames", "generation {generation} shown at {seconds:.4} s");
        self.update_title();
        self.store_settings(&context);
        Ok(())
    }

    /// Runs egui until all the input has been taken. Only the last pass is painted.
    fn lay_out(&mut self, context: &egui::Context) -> UiShapes {
        // The text size is capped, in steps of 1/8, so that the controls still fit in the window.
        let size = self.window.inner_size().to_logical::<f32>(self.window.scale_factor());
        let room =
            (size.width / f32::from(MIN_SIZE.width)).min(size.height / f32::from(MIN_SIZE.height));
        let max_text_size = (room * 8.0).floor().max(6.0) / 8.0;
        context.set_zoom_factor(self.shell.settings.text_size.min(max_text_size));
        self.shell.full_screen.is_on = self.window.fullscreen().is_some();
        let mut output = egui::FullOutput::default();
        let mut has_more = true;
        while has_more {
            let mut input = self.input.take_egui_input(&self.window);
            has_more = self.input_queue.admit(&mut input.events, context.text_edit_focused());
            output.append(context.run_ui(input, |ui| self.shell.show(ui)));
            self.serve_requests();
        }
        let platform_output = std::mem::take(&mut output.platform_output);
        self.input.handle_platform_output(&self.window, platform_output);
        for viewport in output.viewport_output.values() {
            self.want_frame(viewport.repaint_delay);
        }
        UiShapes::new(context, output)
    }

    fn update_title(&mut self) {
        let status = self.shell.simulation.status();
        let name = status.file_name().or_else(|| status.name()).map_or(String::new(), |name| {
            format!("{} – ", name.chars().take(80).collect::<String>())
        });
        let state = if self.shell.main_area.is_running(status) {
            "running".into()
        } else {
            format!("paused at {}", status.generation)
        };
        let unsaved = if status.is_unsaved { "• " } else { "" };
        let title = format!("{unsaved}{name}lifescope ({state})");
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Writes changed settings, but not in the middle of a drag, such as of a colour.
    fn store_settings(&mut self, context: &egui::Context) {
        if !context.input(|input| input.pointer.any_down())
            && let Err(error) = self.settings_file.store(&self.shell.settings)
        {
            self.shell.messages.error(format!("Cannot store the settings: {error}"));
            self.want_frame(Duration::ZERO);
        }
    }

    fn serve_requests(&mut self) {
        for request in std::mem::take(&mut self.shell.requests) {
            match request {
                WindowRequest::ToggleFullScreen => self.window.set_fullscreen(
                    self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))),
                ),
                WindowRequest::LeaveFullScreen => self.window.set_fullscreen(None),
                WindowRequest::Paste => {
                    self.shell.use_clipboard(self.input.clipboard_text(), ClipboardCommand::Paste)
                }
                WindowRequest::OpenClipboard => {
                    self.shell.use_clipboard(self.input.clipboard_text(), FileCommand::OpenText)
                }
                WindowRequest::TileWithClipboard => {
                    self.shell.use_clipboard(self.input.clipboard_text(), FillCommand::TileWith)
                }
                WindowRequest::ClipboardForScript => {
                    let text = self.input.clipboard_text();
                    self.shell
                        .scripts
                        .running
                        .iter_mut()
                        .for_each(|script| script.take_clipboard(text.clone()));
                }
                WindowRequest::Exit | WindowRequest::Fail(_) => self.ending = Some(request),
            }
            self.want_frame(Duration::ZERO);
        }
    }

    /// The error that calls for [`Self::recover`], if the device has had one.
    pub fn fault(&self) -> Option<GpuError> {
        self.shell.gpu.check().err()
    }

    /// Drops everything that holds the lost device, and rebuilds it on a new device.
    pub fn recover(mut self, fault: GpuError) -> Result<Self> {
        log::warn!("{fault}");
        self.losses.record(self.shell.gpu.name(), Instant::now());
        drop(self.tuning);
        DroppedJobs::wait();
        let mut opened = None;
        let shell = self.shell.replace_lost_device(|| {
            drop(self.surface);
            let failed = &self.losses.failed_adapters;
            let surface = WindowSurface::new(&self.instance, &self.window, &self.adapter, failed);
            let surface =
                surface.with_context(|| format!("{fault}, and no other could be opened"))?;
            Ok(GpuEngine::new(opened.insert(surface).gpu.clone()))
        })?;
        let surface = opened.expect("replacing the device has opened one");
        let input = input_for(&self.window, &surface, &self.proxy);
        Ok(Self { surface, shell, input, tuning: None, ..self })
    }

    /// Stores the settings and stops the threads. Fails if work is lost and the user was not asked.
    pub fn close(mut self) -> Result<()> {
        let remembered = &mut self.shell.settings.window;
        if self.window.fullscreen().is_none() && !is_minimised(&self.window) {
            remembered.maximised = self.window.is_maximized();
            if !remembered.maximised {
                (remembered.width, remembered.height) =
                    self.window.inner_size().to_logical::<u16>(self.window.scale_factor()).into();
            }
        }
        self.window.set_visible(false);
        self.tuning = None;
        if let Err(error) = self.settings_file.store(&self.shell.settings) {
            log::warn!("cannot store the settings: {error}");
        }
        let mut result = Ok(());
        if self.ending != Some(WindowRequest::Exit) {
            for event in self.shell.simulation.close_and_wait() {
                match event {
                    Event::Error(message) => log::warn!("{message}"),
                    Event::Skipped(count) => log::warn!("{}", Event::describe_skipped(count)),
                    Event::Closed(answer) => result = answer,
                    _ => {}
                }
            }
        }
        self.shell.simulation.stop();
        DroppedJobs::wait();
        result.map_err(|reason| anyhow!("unsaved work was lost. {reason}"))
    }
}
