//! The options of `lifescope render`.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

use super::{Desk, assert_fails};

/// The red channel of a picture, by row.
type Reds = Vec<Vec<u8>>;

fn reds(bytes: &[u8], width: usize, channels: usize) -> Reds {
    bytes
        .chunks(width * channels)
        .map(|row| row.iter().step_by(channels).copied().collect())
        .collect()
}

impl Desk {
    fn picture(&self, arguments: &str) -> Reds {
        self.run(&format!("render {arguments} --palette mono --output a.png"));
        let mut png = png::Decoder::new(BufReader::new(File::open(self.path("a.png")).unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; png.output_buffer_size().unwrap()];
        let width = png.next_frame(&mut bytes).unwrap().width;
        reds(&bytes, width as usize, 3)
    }

    /// Each frame with its delay.
    fn clip(&self, arguments: &str) -> (Vec<Reds>, Vec<u16>) {
        self.run(&format!("render {arguments} --palette mono --output a.gif"));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options
            .read_info(File::open(self.path("a.gif")).unwrap())
            .unwrap()
            .into_iter()
            .map(Result::unwrap);
        frames.map(|frame| (reds(&frame.buffer, frame.width.into(), 4), frame.delay)).unzip()
    }
}

#[test]
fn a_view_has_just_its_cells_with_or_without_lines_and_labels() {
    let desk = Desk::new();
    desk.write("a.rle", "#CXRLE Pos=-2,-1\n#C [[ LABEL 0 0 64 \"Here\" ]]\nx = 3, y = 2\n3o$o!");
    assert_eq!(desk.picture("a.rle --view -3,-1,3,2 --image 3x2"), [[0, 255, 255], [0, 255, 0]]);
    let greys = |flags: &str| {
        let picture = desk.picture(&format!("a.rle --view -3,-1,8,4 {flags}"));
        (
            picture[0].len(),
            picture.len(),
            picture.concat().into_iter().any(|red| red > 0 && red < 255),
        )
    };
    assert_eq!([greys(""), greys("--grid-lines off")], [(1024, 512, true), (1024, 512, false)]);
    assert_eq!(
        [greys("--image 24x12"), greys("--image 24x12 --grid-lines on")],
        [(24, 12, false), (24, 12, true)]
    );
    assert!(greys("--grid-lines off --labels").2);
}

#[test]
fn a_picture_of_many_tiles_is_seamless_and_a_torus_repeats() {
    let desk = Desk::new();
    for flags in ["--view 0,0,9000,30 --mode trails", "--view -8,-8,36000,120"] {
        let picture = desk
            .picture(&format!("--size 200x160 --generations 70 --repeat --image 9000x30 {flags}"));
        assert!(
            picture.iter().all(|row| row.len() == 9000 && row[..8800] == row[200..]),
            "{flags}"
        );
        assert!(picture.concat().iter().filter(|&&red| red > 0).count() > 9000);
    }
}

#[test]
fn a_loop_is_seamless_and_starts_with_its_trails() {
    let desk = Desk::new();
    for (scene, period) in [
        ("figure-eight", 8),
        ("glider --ride --grid-lines off", 4),
        ("glider --size 12 --ride --grid-lines off", 4),
    ] {
        let (frames, delays) = desk.clip(&format!("{scene} --mode trails --image 64x64 --fps 30"));
        assert_eq!(
            (frames.len(), delays[..30].iter().sum::<u16>()),
            (60_usize.next_multiple_of(period), 100)
        );
        assert!(
            frames[0] != frames[1]
                && frames.iter().zip(&frames[period..]).all(|(now, later)| now == later),
            "{scene}"
        );
    }
    let view = "glider --view -20,-20,40,40 --image 40x40 --frames 1";
    let [plain, trails] =
        ["plain", "trails"].map(|mode| desk.clip(&format!("{view} --mode {mode}")).0[0].concat());
    assert!(
        plain.iter().zip(&trails).all(|(&plain, &trails)| (plain == 255) == (trails == 255)),
        "the live cells are the same"
    );
    assert!(trails.iter().filter(|&&red| red > 0).count() > 30);
}

#[test]
fn without_ffmpeg_a_video_is_refused_at_once() {
    let desk = Desk::new();
    assert_fails(
        desk.command("render glider --output a.mp4").env("PATH", desk.path("")),
        2,
        "needs the program ffmpeg",
    );
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_gives_its_reason_and_leaves_the_old_file() {
    let desk = Desk::new();
    // Written by another process, since one that this one has open for writing could not be run.
    let script =
        "printf '#!/bin/sh\\necho No such encoder >&2\\nexit 1\\n' > ffmpeg; chmod +x ffmpeg";
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    desk.write("a.webm", "old");
    assert_fails(
        desk.command("render glider --output a.webm").env("PATH", desk.path("")),
        1,
        "ffmpeg failed: No such encoder",
    );
    assert_eq!(desk.text("a.webm"), "old");
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_has_its_frames_and_its_rate() {
    let desk = Desk::new();
    for name in ["a.mp4", "a.webm"] {
        desk.run(&format!("render blinker --view -1,-1,3,3 --image 33x33 --frames 5 --fps 12 --palette mono --output {name}"));
        let decode = |arguments: &str| {
            Command::new("ffmpeg")
                .args(["-i", name])
                .args(arguments.split(' '))
                .current_dir(desk.path(""))
                .output()
                .unwrap()
        };
        let decoded = decode("-f rawvideo -pix_fmt gray -");
        assert!(String::from_utf8_lossy(&decoded.stderr).contains(" 12 fps"), "{name}");
        let frames = Vec::from_iter(
            decoded
                .stdout
                .chunks(34 * 34)
                .map(|frame| frame.iter().filter(|&&grey| grey > 128).count()),
        );
        assert!(frames.len() == 5 && frames.iter().all(|&lit| lit > 150), "{name}: {frames:?}");
        assert_ne!(decoded.stdout[..34 * 34], decoded.stdout[34 * 34..][..34 * 34]);
    }
}
