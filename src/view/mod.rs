//! The picture: a rasteriser colours a universe's cells into a texture, and a renderer draws that
//! wherever the camera has it.

mod camera;
mod colouring;
mod grid_lines;
mod image;
mod lettering;
mod levels;
mod look;
mod memory;
mod mode;
mod offscreen;
mod painter;
mod pairs;
mod palette;
mod pass;
mod picture;
mod position;
mod rasteriser;
mod renderer;
mod ride;
mod sampling;
#[cfg(test)]
mod tests;
pub(crate) mod theme;

pub(crate) use camera::Camera;
pub(crate) use grid_lines::GridLines;
pub(crate) use image::{Image, ImageSize};
pub(crate) use lettering::paint_labels;
pub(crate) use look::Look;
pub(crate) use mode::Mode;
pub(crate) use offscreen::{Offscreen, OffscreenUi};
pub(crate) use painter::{Painter, UiShapes};
pub(crate) use pairs::Differences;
pub(crate) use palette::{Colour, PALETTES, Palette};
pub(crate) use pass::begin_pass;
pub(crate) use picture::{Picture, PictureRequest};
pub(crate) use position::Position;
pub(crate) use rasteriser::{Outcome, Rasteriser, Subject};
pub(crate) use renderer::Renderer;
pub(crate) use ride::Ride;
pub(crate) use sampling::Sampling;
