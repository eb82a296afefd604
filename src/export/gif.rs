//! Encodes looping GIFs.

use std::io::Write;

use anyhow::{Result, anyhow};

use crate::view::{Image, ImageSize};

/// The encoder's message includes that of its cause, which a report would then print again.
fn without_source(error: gif::EncodingError) -> anyhow::Error {
    anyhow!("{error}")
}

/// Writes a GIF of `rate` frames a second. A frame with up to 256 colours keeps them exactly.
pub(super) fn encode(
    out: impl Write,
    size: ImageSize,
    rate: u32,
    frames: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let width = size.width as u16;
    let height = size.height as u16;
    let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(without_source)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(without_source)?;
    // Delays are whole hundredths of a second, so each frame's start is rounded to the nearest.
    let start_of = |frame: u32| (frame * 100 + rate / 2) / rate;
    for (number, image) in (0..).zip(frames) {
        let mut frame = gif::Frame::from_rgb_speed(width, height, image?.pixels.as_flattened(), 10);
        frame.delay = (start_of(number + 1) - start_of(number)) as u16;
        encoder.write_frame(&frame).map_err(without_source)?;
    }
    encoder.into_inner().map_err(without_source)?;
    Ok(())
}
