//! Tests of the options of `lifescope render`.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use super::{TestDir, assert_fails};

/// The red channel of a picture, by row.
type Reds = Vec<Vec<u8>>;

fn reds(bytes: &[u8], width: usize, channels: usize) -> Reds {
    let rows = bytes.chunks(width * channels);
    rows.map(|row| row.iter().step_by(channels).copied().collect()).collect()
}

impl TestDir {
    /// Renders a PNG in black and white, and returns its pixels.
    fn picture(&self, arguments: &str) -> Reds {
        self.run(&format!("render {arguments} --palette mono --output a.png"));
        let file = BufReader::new(File::open(self.path("a.png")).unwrap());
        let mut png = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; png.output_buffer_size().unwrap()];
        let width = png.next_frame(&mut bytes).unwrap().width;
        reds(&bytes, width as usize, 3)
    }

    /// Renders a GIF, and returns its frames and their delays in hundredths of a second.
    fn clip(&self, arguments: &str) -> (Vec<Reds>, Vec<u16>) {
        self.run(&format!("render {arguments} --palette mono --output a.gif"));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let file = File::open(self.path("a.gif")).unwrap();
        let frames = options.read_info(file).unwrap().into_iter().map(Result::unwrap);
        frames.map(|frame| (reds(&frame.buffer, frame.width.into(), 4), frame.delay)).unzip()
    }
}

#[test]
fn a_view_has_just_its_cells_with_or_without_lines_and_labels() {
    let dir = TestDir::new();
    dir.write("a.rle", "#CXRLE Pos=-2,-1\n#C [[ LABEL 0 0 64 \"Here\" ]]\nx = 3, y = 2\n3o$o!");
    assert_eq!(dir.picture("a.rle --view -3,-1,3,2 --image 3x2"), [[0, 255, 255], [0, 255, 0]]);
    let size_and_greys = |flags: &str| {
        let picture = dir.picture(&format!("a.rle --view -3,-1,8,4 {flags}"));
        let has_greys = picture.concat().into_iter().any(|red| red > 0 && red < 255);
        (picture[0].len(), picture.len(), has_greys)
    };
    assert_eq!(size_and_greys(""), (1024, 512, true));
    assert_eq!(size_and_greys("--grid-lines off"), (1024, 512, false));
    assert_eq!(size_and_greys("--image 24x12"), (24, 12, false));
    assert_eq!(size_and_greys("--image 24x12 --grid-lines on"), (24, 12, true));
    let (_, _, labels_add_greys) = size_and_greys("--grid-lines off --labels");
    assert!(labels_add_greys);
}

#[test]
fn a_picture_of_many_tiles_is_seamless_and_a_torus_repeats() {
    let dir = TestDir::new();
    for flags in ["--view 0,0,9000,30 --mode trails", "--view -8,-8,36000,120"] {
        let scene = "--size 200x160 --generations 70 --repeat --image 9000x30";
        let picture = dir.picture(&format!("{scene} {flags}"));
        let repeats = picture.iter().all(|row| row.len() == 9000 && row[..8800] == row[200..]);
        assert!(repeats, "{flags}");
        assert!(picture.concat().iter().filter(|&&red| red > 0).count() > 9000);
    }
}

#[test]
fn a_loop_is_seamless_and_starts_with_its_trails() {
    let dir = TestDir::new();
    for (scene, period) in [
        ("figure-eight", 8),
        ("glider --ride --grid-lines off", 4),
        ("glider --size 12 --ride --grid-lines off", 4),
    ] {
        let (frames, delays) = dir.clip(&format!("{scene} --mode trails --image 64x64 --fps 30"));
        assert_eq!(frames.len(), 60_usize.next_multiple_of(period));
        assert_eq!(delays[..30].iter().sum::<u16>(), 100);
        assert!(frames[0] != frames[1], "{scene}");
        assert!(frames.iter().zip(&frames[period..]).all(|(now, later)| now == later), "{scene}");
    }
    let view = "glider --view -20,-20,40,40 --image 40x40 --frames 1";
    let [plain, trails] = ["plain", "trails"].map(|mode| {
        let (frames, _) = dir.clip(&format!("{view} --mode {mode}"));
        frames[0].concat()
    });
    let live_cells = |reds: &[u8]| Vec::from_iter(reds.iter().map(|&red| red == 255));
    assert!(live_cells(&plain) == live_cells(&trails), "the modes show different live cells");
    assert!(trails.iter().filter(|&&red| red > 0).count() > 30);
}

#[test]
fn a_flight_starts_and_ends_on_its_views() {
    let dir = TestDir::new();
    let [far, near] = ["-31,-31,64,64", "0,0,2,2"];
    let scene = "block --image 64x64 --grid-lines off";
    let (frames, _) = dir.clip(&format!("{scene} --view {far} --to-view {near} --frames 6"));
    let lit = Vec::from_iter(
        frames.iter().map(|frame| frame.concat().iter().filter(|&&red| red > 128).count()),
    );
    assert_eq!(lit, [4, 16, 64, 256, 1024, 4096]);
    assert_fails(
        &mut dir.command("render block --to-view 0,0,2,2 --output a.png"),
        2,
        "--to-view needs",
    );
}

#[test]
fn icons_are_drawn_as_the_flag_says() {
    let dir = TestDir::new();
    let lit = ["auto", "on", "off"].map(|icons| {
        let picture = dir.picture(&format!(
            "block --view 0,0,2,2 --image 64x64 --grid-lines off --icons {icons}"
        ));
        picture.concat().iter().filter(|&&red| red > 128).count()
    });
    assert!(lit[0] == 4096 && (2500..3000).contains(&lit[1]) && lit[2] == 4096, "{lit:?}");
}

#[test]
fn without_ffmpeg_a_video_is_refused_at_once() {
    let dir = TestDir::new();
    let mut command = dir.command("render glider --output a.mp4");
    assert_fails(command.env("PATH", dir.path("")), 2, "needs the program ffmpeg");
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_gives_its_reason_and_leaves_the_old_file() {
    let dir = TestDir::new();
    // A shell writes the fake ffmpeg, since a file that we had open for writing might not run.
    let script =
        "printf '#!/bin/sh\\necho No such encoder >&2\\nexit 1\\n' > ffmpeg; chmod +x ffmpeg";
    let status = Command::new("sh").args(["-c", script]).current_dir(dir.path("")).status();
    assert!(status.unwrap().success());
    dir.write("a.webm", "old");
    let mut command = dir.command("render glider --output a.webm");
    assert_fails(command.env("PATH", dir.path("")), 1, "ffmpeg failed: No such encoder");
    assert_eq!(dir.text("a.webm"), "old");
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_has_its_frames_and_its_rate() {
    let dir = TestDir::new();
    for name in ["a.mp4", "a.webm"] {
        let scene = "blinker --view -1,-1,3,3 --image 33x33 --frames 5 --fps 12 --palette mono";
        dir.run(&format!("render {scene} --output {name}"));
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-i", name, "-f", "rawvideo", "-pix_fmt", "gray", "-"]);
        let decoded = ffmpeg.current_dir(dir.path("")).output().unwrap();
        assert!(String::from_utf8_lossy(&decoded.stderr).contains(" 12 fps"), "{name}");
        let lit_pixels = |frame: &[u8]| frame.iter().filter(|&&grey| grey > 128).count();
        let frames = Vec::from_iter(decoded.stdout.chunks(34 * 34).map(lit_pixels));
        assert!(frames.len() == 5 && frames.iter().all(|&lit| lit > 150), "{name}: {frames:?}");
        assert_ne!(decoded.stdout[..34 * 34], decoded.stdout[34 * 34..][..34 * 34]);
    }
}
