//! The description of an export: what it shows, at which size, and for how many frames.

use glam::DVec2;

use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::pattern::Label;
use crate::rule::Lattice;
use crate::view::{Camera, ImageSize, Look, Ride};

/// The part of the plane that an export shows. An image of another shape shows more around it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    /// All of a bounded grid, or else the bounding box of the pattern over all the frames.
    Whole,
    Cells(Rect),
    View(Camera),
}

/// How a clip's number of frames changes if its pattern repeats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Looping {
    Off,
    /// Frames are added until the end meets the start.
    AddFrames,
    /// The clip is one period long. If it shows the whole pattern, it keeps pace with that.
    OneLoop,
}

/// The timing of a GIF or a video.
#[derive(Clone, Copy)]
pub(crate) struct Clip {
    pub frames: u32,
    pub looping: Looping,
    pub generations_per_frame: u64,
    /// The number of frames a second.
    pub rate: u32,
    /// Whether the clip may start later, to give its colour mode time to build up trails or ages.
    pub may_start_late: bool,
}

impl Clip {
    pub const DEFAULT_FRAMES: u32 = 60;
    pub const MAX_FRAMES: u32 = 10_000;
    pub const MAX_RATE: u32 = 240;

    /// The fewest frames that take a whole number of `period`s, if a clip can have that many.
    pub fn frames_per_loop(self, period: u64) -> Option<u32> {
        let is_whole = |&frames: &u32| {
            (u128::from(frames) * u128::from(self.generations_per_frame))
                .is_multiple_of(period.into())
        };
        (1..=Self::MAX_FRAMES).find(is_whole)
    }

    pub fn generations(self, first: u64) -> Result<Vec<u64>, EngineError> {
        let at =
            |frame: u32| self.generations_per_frame.checked_mul(frame.into())?.checked_add(first);
        (0..self.frames).map(at).collect::<Option<_>>().ok_or(EngineError::GenerationOverflow)
    }
}

pub(crate) struct ExportRequest {
    pub framing: Framing,
    /// The cells that a clip shows at its end, if the camera flies there from its first view.
    pub last_view: Option<Rect>,
    pub size: ImageSize,
    pub look: Look,
    /// The generation of a still image, or of a clip's first frame.
    pub first_generation: u64,
    /// The timing of the frames, or `None` for a still image.
    pub clip: Option<Clip>,
    pub ride: Option<Ride>,
    pub labels: Vec<Label>,
}

/// The image size that just shows `cells`, with no side over `longest` pixels. A cell takes a whole
/// number of pixels, unless it is smaller than one.
pub(crate) fn size_to_show(cells: Rect, lattice: Lattice, longest: f64) -> ImageSize {
    let mut camera = Camera::new(DVec2::ONE);
    camera.lattice = lattice;
    let span = camera.span_of(cells);
    let zoom = longest / span.max_element();
    ImageSize::of(span * if zoom >= 1.0 { zoom.floor() } else { zoom })
}
