//! The picture: a camera, palettes, and a renderer that draws into any texture.

mod camera;
mod history;
mod image;
mod layer;
mod mode;
mod offscreen;
mod palette;
mod renderer;
#[cfg(test)]
mod tests;

pub(crate) use camera::Camera;
pub(crate) use history::Sampling;
pub(crate) use image::{Animation, Image, ImageSize};
pub(crate) use mode::Mode;
pub(crate) use offscreen::Offscreen;
pub(crate) use palette::{Colour, PALETTES, Palette};
pub(crate) use renderer::{ACTIVITY_COLOURS, Look, Renderer, begin_pass};
