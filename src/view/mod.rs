//! The picture: a rasteriser colours a universe's cells into a texture, and a renderer draws that
//! wherever the camera has it.

mod camera;
mod image;
mod look;
mod memory;
mod mode;
mod offscreen;
mod palette;
mod pass;
mod picture;
mod position;
mod rasteriser;
mod renderer;
mod sampling;
#[cfg(test)]
mod tests;

pub(crate) use camera::Camera;
pub(crate) use image::{Animation, Image, ImageSize};
pub(crate) use look::Look;
pub(crate) use mode::Mode;
pub(crate) use offscreen::Offscreen;
pub(crate) use palette::{Colour, PALETTES, Palette};
pub(crate) use pass::begin_pass;
pub(crate) use picture::{Picture, PictureRequest};
pub(crate) use position::Position;
pub(crate) use rasteriser::{ACTIVITY_COLOURS, Outcome, Rasteriser};
pub(crate) use renderer::Renderer;
pub(crate) use sampling::Sampling;
