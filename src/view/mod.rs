//! Turns a universe's cells into pixels, in three stages.
//!
//! 1. **Cells to texels** (`rasteriser.rs`). A texel holds one cell's state or, zoomed out, the
//!    population of a square of 2^level cells a side. The [`Rasteriser`] keeps a GPU buffer of the
//!    texels in view, and has the engine fill those that changed or came into view. The GPU engine
//!    does that with `gather.wgsl`; the other engines fill texels in main memory and upload them.
//! 2. **Texels to a picture** (`colouring.rs`, `colour.wgsl`). The texels are coloured, as the
//!    [`Look`] says, into a [`Picture`]: a texture that never changes. Colours may also depend on:
//!    - the brightness levels, which fit the palette to the densities in view (`levels.rs`,
//!      `levels.wgsl`);
//!    - each texel's past, in the age, trails and activity modes (`memory.rs`, `remember.wgsl`);
//!    - the texels of a second pattern, in a comparison (`pairs.rs`, `pairs.wgsl`, `tally.wgsl`).
//!
//!    Just before a zoom reaches the next level, the colours blend into those of that level.
//! 3. **A picture to pixels** (`renderer.rs`, `draw.wgsl`). The [`Renderer`] draws the picture
//!    where the [`Camera`] puts it, with icons and grid lines, in the window or in an [`Offscreen`]
//!    texture.
//!    This stage needs no universe, so the window can pan and zoom without waiting for one.
//!
//! The shaders are in `shaders/view/`. egui paints the labels and controls on top (`painter.rs`).

mod camera;
mod colouring;
mod grid_lines;
mod icon_sheet;
mod icon_use;
mod image;
mod labels;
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
mod viewer_theme;

pub(crate) use camera::Camera;
pub(crate) use grid_lines::GridLines;
pub(crate) use icon_use::IconUse;
pub(crate) use image::{Image, ImageSize};
pub(crate) use labels::{LabelScene, paint_labels};
pub(crate) use look::{Look, StateColours};
pub(crate) use mode::Mode;
pub(crate) use offscreen::{Offscreen, OffscreenUi};
pub(crate) use painter::{UiPainter, UiShapes};
pub(crate) use pairs::Differences;
pub(crate) use palette::{Colour, PALETTES, Palette};
pub(crate) use pass::begin_pass;
pub(crate) use picture::{Picture, PictureRequest};
pub(crate) use position::Position;
pub(crate) use rasteriser::{PictureSubject, Rasteriser, TexelStatus};
pub(crate) use renderer::Renderer;
pub(crate) use ride::Ride;
pub(crate) use sampling::ActivitySampling;
