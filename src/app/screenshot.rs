//! Saving the picture as a PNG.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::editor::Frame;
use crate::export::write_png;
use crate::folders;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::view::{Camera, ImageSize, Offscreen, Renderer};

/// Saves what the camera sees of a frame, under a new name in the user's pictures.
pub(super) fn save_screenshot(gpu: &Gpu, frame: &Frame, camera: &Camera) -> Result<PathBuf> {
    let picture = frame.picture.as_ref().context("there is no picture yet")?;
    let size = camera.viewport.as_uvec2();
    let target =
        Offscreen::new(gpu, ImageSize { width: size.x, height: size.y }, Offscreen::FORMAT);
    target.draw(&mut Renderer::new(gpu, Offscreen::FORMAT), camera, picture)?;
    let (folder, generation) = (folders::pictures(), frame.status.generation);
    let path = (1..)
        .map(|n| folder.join(format!("lifescope-{generation}-{n}.png")))
        .find(|path| !path.exists());
    let path = path.expect("some number is free");
    let image = target.image()?;
    std::fs::create_dir_all(folder)?;
    write_png(&path, image.size, &Progress::default(), |tile| Ok(image.cropped(tile)))?;
    Ok(path)
}
