//! The window: the winit loop, the key bindings and the egui controls.

mod acting;
mod action;
mod browser;
mod buttons;
mod canvas;
mod emblem;
mod files;
mod floating;
mod icons;
mod input;
mod keys;
mod launch;
mod messages;
mod minimap;
mod offers;
mod overlay;
mod panels;
mod screen;
mod settings;
mod shell;
mod status_bar;
mod steering;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnail;
mod toolbar;
mod window;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

pub(crate) use self::launch::Launch;
use self::window::OpenWindow;

/// Why another thread wakes the loop.
enum Wake {
    Repaint,
    Tuned,
    Interrupted,
}

struct Application {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Wake>,
    window: Option<OpenWindow>,
    result: Result<()>,
}

/// Opens the window, and returns when it has been closed.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| {
        log::debug!("{error}");
        anyhow!(
            "no display could be opened. `lifescope run` and `lifescope render` work without one"
        )
    })?;
    let proxy = event_loop.create_proxy();
    // Ctrl+C in the terminal, or logging out, closes the window in good order, with its recovery file written.
    _ = ctrlc::set_handler(move || _ = proxy.send_event(Wake::Interrupted));
    let mut application = Application {
        launch: Some(launch),
        proxy: event_loop.create_proxy(),
        window: None,
        result: Ok(()),
    };
    event_loop.run_app(&mut application)?;
    application.result
}

impl Application {
    fn stop(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        self.result = result;
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self
            .launch
            .take()
            .map(|launch| OpenWindow::new(event_loop, launch, self.proxy.clone()))
        {
            Some(Ok(window)) => self.window = Some(window),
            Some(Err(error)) => self.stop(event_loop, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match window.frame() {
                Ok(true) => {}
                ended => self.stop(event_loop, ended.map(drop)),
            },
            event => window.take_event(&event),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        let Some(window) = &mut self.window else { return };
        match wake {
            Wake::Repaint => {}
            Wake::Tuned => window.shell.editor.adopt_tuning(),
            Wake::Interrupted => event_loop.exit(),
        }
        window.want_frame(Duration::ZERO);
    }

    /// Sleeps until a frame is due, or for ever if none is.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        if window.next_frame.take_if(|at| *at <= Instant::now()).is_some() {
            window.request_redraw();
        }
        event_loop
            .set_control_flow(window.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window.take().into_iter().for_each(OpenWindow::close);
    }
}
