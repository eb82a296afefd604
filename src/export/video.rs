//! Encodes MP4 and WebM videos by piping frames to an installed `ffmpeg`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail};

use super::ExportFormat;
use crate::view::{Image, ImageSize};

/// ffmpeg's video filter. Players need even sides and 4:2:0 chroma, and they guess the colour
/// matrix unless it is named.
const FILTER: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
const COLOURS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709";

fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}

fn cannot_start(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::NotFound => anyhow!(
            "a video needs the program ffmpeg, which is not on the PATH. Install it, or make a GIF"
        ),
        _ => anyhow!("ffmpeg cannot be started: {error}"),
    }
}

/// Checks that ffmpeg can be started, before any long work is done for a video.
pub(crate) fn check_ffmpeg() -> Result<()> {
    ffmpeg().arg("-version").output().map(drop).map_err(cannot_start)
}

/// ffmpeg's options for a sharp video, given its list of `encoders`. Builds differ in their
/// encoders, and only some take a constant quality. The others get a bit rate of one bit a pixel.
fn quality_options(format: ExportFormat, encoders: &str, size: ImageSize, rate: u32) -> String {
    let (best, constant_quality, container) = match format {
        ExportFormat::Mp4 => ("libx264", "-crf 16", " -movflags +faststart"),
        _ => ("libvpx-vp9", "-crf 22 -b:v 0", ""),
    };
    if encoders.split_whitespace().any(|name| name == best) {
        format!("-c:v {best} {constant_quality}{container}")
    } else {
        let pixels_a_second = u64::from(size.width) * u64::from(size.height) * u64::from(rate);
        format!("-b:v {}{container}", pixels_a_second.clamp(2_000_000, 200_000_000))
    }
}

pub(super) fn encode(
    mut out: impl Write,
    format: ExportFormat,
    size: ImageSize,
    rate: u32,
    mut frames: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    // ffmpeg seeks back to write a video's index, so it needs a file and cannot write to a pipe.
    let folder = tempfile::tempdir()?;
    let video = folder.path().join("clip").with_extension(format.extension());
    let log = folder.path().join("log");
    let ImageSize { width, height } = size;
    let input = format!("-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i -");
    let encoders = ffmpeg().arg("-encoders").output().map_err(cannot_start)?.stdout;
    let quality = quality_options(format, &String::from_utf8_lossy(&encoders), size, rate);
    let mut child = ffmpeg()
        .args([&input, "-vf", FILTER, COLOURS, &quality].iter().flat_map(|words| words.split(' ')))
        .arg(&video)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .map_err(cannot_start)?;

    let mut pipe = child.stdin.take().expect("stdin is piped");
    let mut is_reading = true;
    let drawn = frames.try_for_each(|image| {
        is_reading = pipe.write_all(image?.pixels.as_flattened()).is_ok();
        if is_reading { Ok(()) } else { Err(anyhow!("ffmpeg has stopped reading")) }
    });
    if drawn.is_err() && is_reading {
        _ = child.kill();
    }
    drop(pipe);
    // ffmpeg is to blame for a failure unless it was killed above, after a frame failed to draw.
    if !child.wait()?.success() && (drawn.is_ok() || !is_reading) {
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        bail!("ffmpeg failed: {}", log.lines().next().unwrap_or("it gave no reason"));
    }
    drawn?;
    io::copy(&mut File::open(video)?, &mut out)?;
    Ok(())
}

#[cfg(test)]
#[test]
fn an_ffmpeg_without_x264_is_given_a_bit_rate() {
    let size = ImageSize { width: 1000, height: 800 };
    let options = |encoders| quality_options(ExportFormat::Mp4, encoders, size, 30);
    assert!(options(" V....D libx264  H.264\n V.S... mpeg4").starts_with("-c:v libx264 -crf"));
    assert!(options(" V....D libopenh264  H.264\n V.S... mpeg4").starts_with("-b:v 24000000 "));
}
