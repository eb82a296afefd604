//! The values that pass between the threads: the window's [`View`] and the simulation's [`Scene`],
//! from which the publisher makes a [`Frame`].

use std::sync::Arc;
use std::time::Duration;

use super::Lens;
use crate::editor::{Status, TabId};
use crate::engine::Observer;
use crate::geometry::{Point, Rect};
use crate::view::{Differences, Picture, PictureRequest, PictureSubject, Ride};

/// What the window asks to see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View {
    /// The tab and the [`Status::patterns_opened`] that the camera has been set for. Any other
    /// pattern gets no picture, since the camera is about to move.
    pub camera_set_for: (TabId, u64),
    pub picture: PictureRequest,
    /// If the camera follows a spaceship: its motion, and the generation that `picture` is for.
    pub ride: Option<(Ride, u64)>,
    pub minimap: Option<PictureRequest>,
    /// The cells that the lens should cover, if it is on.
    pub lens: Option<Rect>,
    /// The cell whose state the window wants to name.
    pub probe: Option<Point>,
    /// Whether the frame should have an observer of its cells.
    pub wants_cells: bool,
    pub refresh: Duration,
}

impl View {
    /// A view that asks only for a picture, of the pattern that has this status.
    pub fn new(status: &Status, picture: PictureRequest, refresh: Duration) -> Self {
        let camera_set_for = (status.tab, status.patterns_opened);
        Self {
            camera_set_for,
            picture,
            ride: None,
            minimap: None,
            lens: None,
            probe: None,
            wants_cells: false,
            refresh,
        }
    }

    /// Whether the camera has been set for this status's pattern. Compared tabs share one camera.
    pub(super) fn is_for(&self, status: &Status) -> bool {
        let (tab, opened) = self.camera_set_for;
        opened == status.patterns_opened && (tab == status.tab || status.is_compared_with(tab))
    }

    /// The picture to make at a generation, moved along with the spaceship that the camera follows.
    /// A fast spaceship would leave the picture if the publisher waited for the window to move it.
    pub(super) fn picture_at(&self, generation: u64) -> PictureRequest {
        self.ride.map_or(self.picture, |(ride, from)| {
            self.picture.translated(ride.displacement(from, generation).cell)
        })
    }
}

/// The editor at one moment, for the publisher to make frames of.
pub(super) struct Scene {
    pub status: Arc<Status>,
    pub observer: Observer,
    /// The observer of the compared tab, while that tab is in step.
    pub other: Option<Observer>,
    pub is_moving: bool,
    /// The serial number of the last command that has been carried out.
    pub serial: u64,
}

impl Scene {
    pub fn subject(&self) -> PictureSubject<'_> {
        PictureSubject { observer: &self.observer, other: self.other.as_ref() }
    }
}

/// All that the window shows. Its status, picture and lens are of the same cells.
#[derive(Clone)]
pub(crate) struct Frame {
    pub status: Arc<Status>,
    pub picture: Option<Arc<Picture>>,
    pub lens: Option<Arc<Lens>>,
    /// The cell that the view asked about, with its state.
    pub probed: Option<(Point, u8)>,
    /// The cells, if the view has asked for them.
    pub observer: Option<Observer>,
    /// The minimap's picture, which may be older than the rest of the frame.
    pub minimap: Option<Arc<Picture>>,
    /// The serial number of the last command that the frame reflects.
    pub(super) serial: u64,
    pub(super) view: Option<View>,
}

impl Frame {
    /// The differences from the compared tab, in and near the view.
    pub fn differences(&self) -> Option<Differences> {
        self.picture.as_ref()?.differences
    }

    pub(super) fn without_pictures(scene: &Scene) -> Self {
        let status = scene.status.clone();
        Self {
            status,
            picture: None,
            lens: None,
            probed: None,
            observer: None,
            minimap: None,
            serial: scene.serial,
            view: None,
        }
    }
}
