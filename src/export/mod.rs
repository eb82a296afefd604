//! Pictures and clips of a pattern as files, for `lifescope render` and the window alike.

mod format;
mod gif;
mod looping;
mod order;
mod plan;
mod poster;
mod recording;
mod shooter;
mod video;

pub(crate) use format::Format;
pub(crate) use order::{Clip, Framing, Order, size_to_show};
pub(crate) use plan::Plan;
pub(crate) use poster::write_png;
pub(crate) use recording::record;
pub(crate) use video::check_ffmpeg;
