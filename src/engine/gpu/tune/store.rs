//! The file that keeps each adapter's fastest shape.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::atomic_file::AtomicFile;
use crate::engine::gpu::step::KernelShape;
use crate::folders;
use crate::gpu::Gpu;

/// Part of each key. Raise it when the kernels or their timing change, so that old choices lapse.
const EDITION: u32 = 3;

fn key(gpu: &Gpu) -> String {
    format!("{}, edition {EDITION}", gpu.identity())
}

/// The file's path, and its shapes by adapter and driver. An unreadable file counts as empty, which
/// only means tuning again.
fn load() -> (Option<PathBuf>, BTreeMap<String, String>) {
    let path = folders::cache().map(|folder| folder.join("kernels.toml"));
    let text = path.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
    (path, text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default())
}

pub(crate) fn stored_shape(gpu: &Gpu) -> Option<KernelShape> {
    let (_, mut shapes) = load();
    let name = shapes.remove(&key(gpu))?;
    KernelShape::candidates_for(gpu).into_iter().find(|shape| shape.to_string() == name)
}

pub(super) fn store_shape(gpu: &Gpu, shape: KernelShape) -> Result<(), Box<dyn std::error::Error>> {
    let (path, mut shapes) = load();
    let path = path.ok_or("there is no home folder")?;
    shapes.insert(key(gpu), shape.to_string());
    Ok(AtomicFile::store(&path, toml::to_string(&shapes)?.as_bytes())?)
}
