//! The kinds of file that can be exported, and their limits.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Clip;
use crate::view::ImageSize;

/// The most pixels in all the frames of a GIF together.
const MAX_GIF_PIXELS: u64 = 1 << 32;
/// The most frames a second in a GIF. Browsers slow a faster GIF down to ten frames a second.
const MAX_GIF_RATE: u32 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    #[default]
    Png,
    Gif,
    Mp4,
    Webm,
}

impl ExportFormat {
    pub const ALL: [Self; 4] = [Self::Png, Self::Gif, Self::Mp4, Self::Webm];
    /// The longest side of a clip's frame, in pixels. Every adapter can draw a texture this large.
    pub const MAX_FRAME_SIDE: u32 = 8192;

    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }

    /// The default number of frames a second.
    pub fn default_rate(self) -> u32 {
        if self.is_video() { 30 } else { 20 }
    }

    /// Returns an error if this format cannot hold `clip` at `size`.
    pub fn check_clip(self, size: ImageSize, clip: Clip) -> Result<()> {
        let side = Self::MAX_FRAME_SIDE;
        ensure!(size.width.max(size.height) <= side, "a clip has at most {side} pixels a side");
        if self == Self::Gif {
            let most = MAX_GIF_PIXELS / u64::from(size.width * size.height);
            ensure!(u64::from(clip.frames) <= most, "at this size a GIF has at most {most} frames");
            ensure!(clip.rate <= MAX_GIF_RATE, "a GIF has at most {MAX_GIF_RATE} frames a second");
        }
        Ok(())
    }
}
