//! What an export is to show.

use glam::DVec2;

use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::pattern::Label;
use crate::rule::Lattice;
use crate::view::{Camera, ImageSize, Look, Ride};

/// What a picture has in it. Where its shape differs, it shows more.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    /// A bounded grid whole, or else the pattern as it lies in all the frames.
    Whole,
    Cells(Rect),
    View(Camera),
}

#[derive(Clone, Copy)]
pub(crate) struct Clip {
    pub frames: u32,
    /// Whether a pattern that repeats gets as many more or fewer frames as make its loop seamless.
    pub closes_loop: bool,
    /// Generations from one frame to the next.
    pub every: u64,
    /// Frames a second.
    pub rate: u32,
    /// Whether a pattern with too short a past for its colour mode may start later.
    pub may_start_late: bool,
}

impl Clip {
    pub const USUAL_FRAMES: u32 = 60;
    pub const MAX_FRAMES: u32 = 10_000;
    pub const MAX_RATE: u32 = 240;

    /// The generation of each frame.
    pub fn generations(self, first: u64) -> Result<Vec<u64>, EngineError> {
        let at = |frame: u32| self.every.checked_mul(frame.into())?.checked_add(first);
        (0..self.frames).map(at).collect::<Option<_>>().ok_or(EngineError::GenerationOverflow)
    }
}

pub(crate) struct Order {
    pub framing: Framing,
    pub size: ImageSize,
    pub look: Look,
    /// The generation of the picture, or of the first frame.
    pub first: u64,
    /// None for a still picture.
    pub clip: Option<Clip>,
    pub ride: Option<Ride>,
    pub labels: Vec<Label>,
}

/// The size that just shows `cells` within a `longest` side, with whole pixels to a cell if it can.
pub(crate) fn size_to_show(cells: Rect, lattice: Lattice, longest: f64) -> ImageSize {
    let mut camera = Camera::new(DVec2::ONE);
    camera.lattice = lattice;
    let span = camera.span_of(cells);
    let zoom = longest / span.max_element();
    ImageSize::of(span * if zoom >= 1.0 { zoom.floor() } else { zoom })
}
