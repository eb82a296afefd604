//! Writes images and clips of a pattern to files, for both `lifescope render` and the window.
//!
//! An [`ExportRequest`] says what to show. [`PreparedExport`] finds the first frame and its camera,
//! and then draws each image with `capture.rs`. A still image is written by `tiled_png.rs`, and a
//! clip by `recording.rs`, as a GIF or a video. The atlas of rules has its own capture and layout.

mod atlas_capture;
mod atlas_crop;
mod atlas_sheet;
mod capture;
mod format;
mod gif;
mod looping;
mod prepared;
mod recording;
mod request;
mod tiled_png;
mod video;

pub(crate) use atlas_capture::AtlasCapture;
pub(crate) use atlas_sheet::AtlasSheet;
pub(crate) use format::ExportFormat;
pub(crate) use prepared::PreparedExport;
pub(crate) use recording::write_clip;
pub(crate) use request::{Clip, ExportRequest, Framing, Looping, size_to_show};
pub(crate) use tiled_png::write_png;
pub(crate) use video::check_ffmpeg;
