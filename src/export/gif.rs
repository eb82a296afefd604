//! Looping GIFs.

use std::io::Write;

use anyhow::Result;

use crate::view::{Image, ImageSize};

/// A frame of up to 256 colours keeps them exactly.
pub(super) fn encode(
    out: impl Write,
    size: ImageSize,
    rate: u32,
    frames: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let (width, height) = (size.width as u16, size.height as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, so each frame starts as near its time as they allow.
    let start_of = |frame: u32| (frame * 100 + rate / 2) / rate;
    for (number, image) in (0..).zip(frames) {
        let frame = gif::Frame::from_rgb_speed(width, height, image?.pixels.as_flattened(), 10);
        encoder.write_frame(&gif::Frame {
            delay: (start_of(number + 1) - start_of(number)) as u16,
            ..frame
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}
