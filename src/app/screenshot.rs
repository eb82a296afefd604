//! Saving the picture as a PNG, in the background.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::intent::Intent;
use super::job::BackgroundJob;
use crate::editor::Simulation;
use crate::export::write_png;
use crate::folders;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::view::{Camera, ImageSize, Offscreen, Picture, Renderer};

#[derive(Default)]
pub(super) struct Screenshots {
    /// Whether a screenshot has been asked for. It starts once the frame shows every earlier
    /// command, and the previous screenshot has been saved.
    pub is_wanted: bool,
    saving: Option<BackgroundJob<Result<PathBuf>>>,
}

impl Screenshots {
    pub fn start_if_due(&mut self, gpu: &Gpu, simulation: &Simulation, camera: Camera) {
        if self.is_wanted && self.saving.is_none() && simulation.is_settled() {
            let gpu = gpu.clone();
            let picture = simulation.frame().picture.clone();
            let generation = simulation.frame().status.generation;
            self.is_wanted = false;
            let work = move |_: &_| Ok(save(&gpu, picture.as_deref(), generation, &camera));
            self.saving = Some(BackgroundJob::start(work));
        }
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// The message for the user, once a screenshot has been saved or has failed.
    pub fn take_outcome(&mut self) -> Option<Intent> {
        let result = self.saving.as_mut()?.take_result()?;
        self.saving = None;
        Some(match result.map_err(Into::into).and_then(|saved| saved) {
            Ok(path) => Intent::Notice(format!("Saved {}", path.display())),
            Err(error) => Intent::Error(format!("Cannot save the screenshot: {error:#}")),
        })
    }
}

/// Saves what the camera sees of a picture, under a new name in the user's pictures folder.
fn save(gpu: &Gpu, picture: Option<&Picture>, generation: u64, camera: &Camera) -> Result<PathBuf> {
    let picture = picture.context("there is no picture yet")?;
    let target = Offscreen::new(gpu, ImageSize::of(camera.viewport));
    target.draw(&mut Renderer::new(gpu, Offscreen::FORMAT), camera, picture)?;
    let folder = folders::pictures();
    let mut paths = (1..).map(|n| folder.join(format!("lifescope-{generation}-{n}.png")));
    let path = paths.find(|path| !path.exists()).expect("some number is free");
    let image = target.image()?;
    std::fs::create_dir_all(folder)?;
    write_png(&path, image.size, &Progress::default(), |tile| Ok(image.cropped(tile)))?;
    Ok(path)
}
