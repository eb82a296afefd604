//! The file that keeps each adapter's fastest shape.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::atomic_file::AtomicFile;
use crate::engine::gpu::step::Shape;
use crate::folders;
use crate::gpu::Gpu;

/// Goes up when the kernels or their timing change, so that no choice outlives what it was made for.
const EDITION: u32 = 3;

fn key(gpu: &Gpu) -> String {
    format!("{}, edition {EDITION}", gpu.identity())
}

/// Shapes by adapter and driver. A file that cannot be read only means tuning again.
fn stored() -> (Option<PathBuf>, BTreeMap<String, String>) {
    let path = folders::cache().map(|folder| folder.join("kernels.toml"));
    let text = path.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
    (path, text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default())
}

pub(crate) fn remembered(gpu: &Gpu) -> Option<Shape> {
    let name = stored().1.remove(&key(gpu))?;
    Shape::candidates_for(gpu).into_iter().find(|shape| shape.to_string() == name)
}

pub(super) fn remember(gpu: &Gpu, shape: Shape) -> Result<(), Box<dyn std::error::Error>> {
    let (path, mut shapes) = stored();
    let path = path.ok_or("there is no home folder")?;
    shapes.insert(key(gpu), shape.to_string());
    Ok(AtomicFile::store(&path, toml::to_string(&shapes)?.as_bytes())?)
}
