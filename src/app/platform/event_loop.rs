//! The winit loop, which sleeps until there is input, a frame to show or a timer.

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::window::{OpenWindow, Wake};
use crate::app::Launch;
use crate::interrupt::on_interrupt;

struct Application {
    launch: Option<Launch>,
    proxy: EventLoopProxy<Wake>,
    window: Option<OpenWindow>,
    result: Result<()>,
}

/// Opens the window, and returns when it has been closed.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let mut builder = EventLoop::with_user_event();
    // Quit in winit's default menu would take Cmd+Q, and exit without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| {
        log::debug!("{error}");
        anyhow!(
            "no display could be opened. `lifescope run` and `lifescope render` work without one"
        )
    })?;
    let proxy = event_loop.create_proxy();
    // Ctrl+C in the terminal, or logging out, closes the window with its recovery file written.
    let close = move || _ = proxy.send_event(Wake::Interrupted);
    #[cfg(windows)]
    {
        super::windows::leave_own_console();
        super::windows::on_logging_out(close.clone());
    }
    _ = on_interrupt(close);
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
    fn frame(&mut self) -> Result<()> {
        if let Some(fault) = self.window.as_ref().and_then(OpenWindow::fault) {
            self.window = self.window.take().map(|window| window.recover(fault)).transpose()?;
        }
        self.window.as_mut().map_or(Ok(()), OpenWindow::frame)
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        self.result = result;
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(event_loop, launch, self.proxy.clone()) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.stop(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.frame() {
                    self.stop(event_loop, Err(error));
                }
            }
            event => window.take_event(&event),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        match (wake, &mut self.window) {
            (Wake::Interrupted, _) => event_loop.exit(),
            (wake, Some(window)) => window.wake(wake),
            (_, None) => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let next = window.tick();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if let Some(result) = window.ending() {
            self.stop(event_loop, result);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.window.take().map_or(Ok(()), OpenWindow::close);
        self.result = std::mem::replace(&mut self.result, Ok(())).and(closed);
    }
}
