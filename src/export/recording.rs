//! Writes a clip's frames to a file.

use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;

use super::{Clip, ExportFormat, gif, video};
use crate::atomic_file::AtomicFile;
use crate::engine::EngineError;
use crate::progress::Progress;
use crate::view::{Image, ImageSize};

/// Writes a GIF or a video that starts at generation `first`. `image_at` draws each frame in turn.
pub(crate) fn write_clip(
    path: &Path,
    format: ExportFormat,
    size: ImageSize,
    (clip, first): (Clip, u64),
    progress: &Progress,
    mut image_at: impl FnMut(u64, &Progress) -> Result<Image, EngineError>,
) -> Result<()> {
    let mut file = BufWriter::new(AtomicFile::create(path)?);
    let frames = (0..).zip(clip.generations(first)?).map(|(done, generation)| {
        progress.report(done, clip.frames.into()).map_err(EngineError::from)?;
        Ok(image_at(generation, &progress.unreported())?)
    });
    let encoded = match format.is_video() {
        true => video::encode(&mut file, format, size, clip.rate, frames),
        false => gif::encode(&mut file, size, clip.rate, frames),
    };
    // Ctrl+C stops ffmpeg too, so a cancellation is reported in preference to ffmpeg's failure.
    progress.check().map_err(EngineError::from)?;
    encoded?;
    Ok(file.into_inner().map_err(|error| error.into_error())?.commit()?)
}
