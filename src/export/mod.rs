//! Pictures and clips of a pattern as files, for `lifescope render` and the window alike.

mod atlas_capture;
mod atlas_sheet;
mod capture;
mod format;
mod gif;
mod looping;
mod order;
mod plan;
mod poster;
mod recording;
mod video;

pub(crate) use atlas_capture::AtlasCapture;
pub(crate) use atlas_sheet::AtlasSheet;
pub(crate) use format::Format;
pub(crate) use order::{Clip, Framing, Order, size_to_show};
pub(crate) use plan::Plan;
pub(crate) use poster::write_png;
pub(crate) use recording::record;
pub(crate) use video::check_ffmpeg;
