//! One open window: its events go to egui, and its frames come from the shell.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use egui::ViewportId;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::input::Turnstile;
use super::screen::{Controls, Screen};
use super::settings::{Settings, SettingsFile};
use super::shell::{Request, Shell};
use super::{Launch, Wake, emblem, theme};
use crate::editor::{Command, Event, Pace};
use crate::engine::Engine;
use crate::folders;
use crate::gpu::{self, Choice};
use crate::progress::Progress;

const SMALLEST: LogicalSize<u16> = LogicalSize::new(640, 480);
/// Where the display does not pace the frames, they come no faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);
/// How soon to try again when the surface has no frame to give, as when it is hidden.
const RETRY: Duration = Duration::from_millis(50);
/// How long to wait for a frame that was asked for.
const UNANSWERED: Duration = Duration::from_millis(250);
/// A device that is lost again within so long is beyond help.
const RELAPSE: Duration = Duration::from_secs(5);

pub(super) struct OpenWindow {
    window: Arc<Window>,
    instance: wgpu::Instance,
    adapter: Choice,
    /// None only while one device gives way to the next.
    screen: Option<Screen>,
    input: egui_winit::State,
    turnstile: Turnstile,
    pub shell: Shell,
    settings_file: SettingsFile,
    proxy: EventLoopProxy<Wake>,
    title: String,
    last_frame: Instant,
    last_loss: Option<Instant>,
    /// When the next frame is wanted; none if only input can call for one.
    pub next_frame: Option<Instant>,
    /// When a frame was asked for that has not come.
    unanswered: Option<Instant>,
    tuning: Option<(Progress, std::thread::JoinHandle<()>)>,
}

fn input_for(window: &Window, screen: &Screen, proxy: &EventLoopProxy<Wake>) -> egui_winit::State {
    let context = egui::Context::default();
    theme::install(&context);
    let (proxy, main) = (proxy.clone(), std::thread::current().id());
    // Requests from this thread are in each frame's output; only others need to wake the loop.
    context.set_request_repaint_callback(move |_| {
        _ = (std::thread::current().id() != main).then(|| proxy.send_event(Wake::Repaint))
    });
    let largest = screen.gpu.device.limits().max_texture_dimension_2d as usize;
    egui_winit::State::new(
        context,
        ViewportId::ROOT,
        window,
        Some(window.scale_factor() as f32),
        None,
        Some(largest),
    )
}

fn create_window(event_loop: &ActiveEventLoop, settings: &Settings) -> Result<Arc<Window>> {
    let size = LogicalSize::new(
        settings.window.width.clamp(SMALLEST.width, 8192),
        settings.window.height.clamp(SMALLEST.height, 8192),
    );
    let attributes = Window::default_attributes()
        .with_title("lifescope")
        .with_inner_size(size)
        .with_min_inner_size(SMALLEST)
        .with_maximized(settings.window.maximised)
        .with_window_icon(Some(emblem::icon()));
    // The name by which desktops find `lifescope.desktop`.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
        attributes,
        "lifescope",
        "lifescope",
    );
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
        launch.warnings.extend(problem.inspect(|problem| log::warn!("{problem}")));
        let window = create_window(event_loop, &settings)?;
        let instance = gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        let adapter = launch.adapter.clone();
        let screen = Screen::new(&instance, &window, &adapter)?;
        let engine = Engine::new(screen.gpu.clone());
        launch.size_soup(&engine);
        engine.check_room(launch.snapshot.footprint())?;

        let recovery = folders::data().map(|folder| folder.join("recovery"));
        let mut shell = Shell::new(&engine, screen.format(), launch, settings, recovery)?;
        shell.settings_path = settings_file.path().map(Into::into);
        let tuning = (!engine.is_tuned()).then(|| {
            let (progress, proxy) = (Progress::default(), proxy.clone());
            let shared = progress.clone();
            (
                progress,
                std::thread::spawn(move || {
                    _ = engine.tune(&shared).map(|_| proxy.send_event(Wake::Tuned))
                }),
            )
        });
        Ok(Self {
            input: input_for(&window, &screen, &proxy),
            turnstile: Turnstile::default(),
            window,
            instance,
            adapter,
            screen: Some(screen),
            shell,
            settings_file,
            proxy,
            title: String::new(),
            last_frame: Instant::now(),
            last_loss: None,
            unanswered: None,
            next_frame: Some(Instant::now()),
            tuning,
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.want_frame(Duration::ZERO);
        }
    }

    pub fn want_frame(&mut self, after: Duration) {
        let at =
            Instant::now().checked_add(after).map(|at| at.max(self.last_frame + SHORTEST_FRAME));
        self.next_frame = self.next_frame.into_iter().chain(at).min();
    }

    /// Asks for the frame that is due.
    pub fn request_redraw(&mut self) {
        self.window.request_redraw();
        // Wayland gives a hidden window no frames, but saving and the recovery file must go on.
        if let Some(asked) = self.unanswered.replace(Instant::now()) {
            self.shell.editor.update(asked.elapsed(), Pace::default());
        }
        self.next_frame = self.shell.editor.next_update().map(|_| Instant::now() + UNANSWERED);
    }

    /// Draws a frame. False once the user has asked to quit.
    pub fn frame(&mut self) -> Result<bool> {
        if let Err(fault) = self.shell.gpu.check() {
            self.recover(&fault)?;
        }
        let started = Instant::now();
        let elapsed = started - std::mem::replace(&mut self.last_frame, started);
        (self.next_frame, self.unanswered) = (None, None);
        let context = self.input.egui_ctx().clone();
        // Large text gives way where the controls would no longer fit.
        let size = self.window.inner_size().to_logical::<f32>(self.window.scale_factor());
        let room =
            (size.width / f32::from(SMALLEST.width)).min(size.height / f32::from(SMALLEST.height));
        context.set_zoom_factor(
            self.shell.settings.text_size.min((room * 8.0).floor().max(6.0) / 8.0),
        );
        let mut input = self.input.take_egui_input(&self.window);
        if self.turnstile.admit(&mut input.events, context.text_edit_focused()) {
            self.want_frame(Duration::ZERO);
        }
        let output = context.run_ui(input, |ui| self.shell.show(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        output
            .viewport_output
            .values()
            .for_each(|viewport| self.want_frame(viewport.repaint_delay));
        let laid_out = started.elapsed();

        match self.shell.update(&context, elapsed) {
            Ok(next) => next.into_iter().for_each(|after| self.want_frame(after)),
            Err(error) if self.shell.gpu.check().is_ok() => {
                self.shell.messages.error(error.to_string())
            }
            Err(_) => {}
        }
        let updated = Instant::now();
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        let controls = Controls {
            primitives,
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        };
        let screen = self.screen.as_mut().expect("recovery has left a screen");
        let is_painted = screen.paint(&mut self.shell, controls)?;
        let is_occluded = screen.is_occluded;
        // A real GPU's frames take no time but for the wait for the display.
        if self.shell.gpu.is_software() && self.shell.gpu.run(self.shell.gpu.encoder()).is_ok() {
            self.shell.viewer.drawing_time = laid_out + updated.elapsed();
        }
        let is_hidden = is_occluded
            || self.window.is_minimized() == Some(true)
            || self.window.inner_size().width == 0;
        if (!is_painted && !is_hidden) || self.shell.gpu.check().is_err() {
            self.want_frame(RETRY);
        }
        self.keep_up(&context);
        Ok(self.serve_requests())
    }

    /// Keeps the title and the settings file true.
    fn keep_up(&mut self, context: &egui::Context) {
        let status = self.shell.editor.status();
        let name = status.file_name().or_else(|| status.name()).map_or(String::new(), |name| {
            format!("{} – ", name.chars().take(80).collect::<String>())
        });
        let state = if self.shell.editor.is_running() {
            "running".into()
        } else {
            format!("paused at {}", status.generation)
        };
        let title =
            format!("{}{name}lifescope ({state})", if status.is_unsaved { "• " } else { "" });
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        // Not in the middle of dragging a colour about.
        if !context.input(|input| input.pointer.any_down())
            && let Err(error) = self.settings_file.store(&self.shell.settings)
        {
            self.shell.messages.error(format!("Cannot store the settings: {error}"));
        }
    }

    fn serve_requests(&mut self) -> bool {
        for request in std::mem::take(&mut self.shell.requests) {
            match request {
                Request::ToggleFullScreen => self.window.set_fullscreen(
                    self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))),
                ),
                Request::LeaveFullScreen => self.window.set_fullscreen(None),
                Request::Paste => {
                    self.shell.use_clipboard(self.input.clipboard_text(), Command::Paste)
                }
                Request::OpenClipboard => {
                    self.shell.use_clipboard(self.input.clipboard_text(), Command::OpenText)
                }
                Request::Quit => return false,
            }
            self.want_frame(Duration::ZERO);
        }
        true
    }

    /// Makes a new device, and all that lived on the old one.
    fn recover(&mut self, fault: &gpu::GpuError) -> Result<()> {
        log::warn!("{fault}");
        if self.last_loss.replace(Instant::now()).is_some_and(|last| last.elapsed() < RELAPSE) {
            return Err(fault.clone().into());
        }
        // A window can have only one surface at a time.
        self.screen = None;
        let screen = Screen::new(&self.instance, &self.window, &self.adapter)?;
        self.input = input_for(&self.window, &screen, &self.proxy);
        self.shell.revive(&Engine::new(screen.gpu.clone()), screen.format())?;
        self.screen = Some(screen);
        Ok(())
    }

    /// Stores what must outlast the window.
    pub fn close(mut self) {
        let remembered = &mut self.shell.settings.window;
        if self.window.fullscreen().is_none() {
            remembered.maximised = self.window.is_maximized();
            if !remembered.maximised {
                (remembered.width, remembered.height) =
                    self.window.inner_size().to_logical::<u16>(self.window.scale_factor()).into();
            }
        }
        self.window.set_visible(false);
        self.tuning.iter().for_each(|(progress, _)| progress.cancel());
        for event in self.shell.editor.close() {
            if let Event::Error(message) = event {
                log::warn!("{message}");
            }
        }
        if let Err(error) = self.settings_file.store(&self.shell.settings) {
            log::warn!("cannot store the settings: {error}");
        }
        // Drivers may crash if the process exits under a thread that is using them.
        self.tuning.into_iter().for_each(|(_, thread)| _ = thread.join());
    }
}
