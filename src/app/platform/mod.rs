//! Everything that touches winit: the event loop, the window, its surface and its input.

mod event_loop;
mod icon;
mod input_queue;
mod losses;
mod surface;
mod window;
#[cfg(windows)]
mod windows;

pub(crate) use event_loop::run;
#[cfg(test)]
pub(super) use input_queue::InputQueue;
