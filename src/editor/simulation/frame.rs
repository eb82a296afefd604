//! What the window asks to see, and what it is shown.

use std::sync::Arc;
use std::time::Duration;

use super::Lens;
use crate::editor::{Status, TabId};
use crate::engine::Observer;
use crate::geometry::Rect;
use crate::view::{Differences, Picture, PictureRequest, Ride, Subject};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View {
    /// The tab and the [`Status::opened`] that the camera has been set for. Any other pattern gets no
    /// picture, since the camera is about to move.
    pub framed: (TabId, u64),
    pub picture: PictureRequest,
    /// If the camera rides along: how, and the generation that the `picture` is right for.
    pub ride: Option<(Ride, u64)>,
    pub minimap: Option<PictureRequest>,
    /// The cells whose fates are wanted.
    pub lens: Option<Rect>,
    /// The display's period.
    pub refresh: Duration,
}

impl View {
    /// For just a picture, of the pattern that has this status.
    pub fn new(status: &Status, picture: PictureRequest, refresh: Duration) -> Self {
        Self {
            framed: (status.tab, status.opened),
            picture,
            ride: None,
            minimap: None,
            lens: None,
            refresh,
        }
    }

    /// Two tabs that are compared have one camera.
    pub(super) fn is_for(&self, status: &Status) -> bool {
        let (tab, opened) = self.framed;
        opened == status.opened && (tab == status.tab || status.is_compared_with(tab))
    }

    /// Where the camera will be at a generation. A fast ship would leave any picture that waited to be told.
    pub(super) fn picture_at(&self, generation: u64) -> PictureRequest {
        self.ride.map_or(self.picture, |(ride, from)| {
            self.picture.translated(ride.drift(from, generation).cell)
        })
    }
}

/// The editor at one moment, for the publisher to make frames of.
pub(super) struct Scene {
    pub status: Arc<Status>,
    pub observer: Observer,
    /// That of the tab that it is compared with.
    pub other: Option<Observer>,
    pub is_moving: bool,
    /// The serial number of the last command that has been carried out.
    pub serial: u64,
}

impl Scene {
    pub fn subject(&self) -> Subject<'_> {
        Subject { observer: &self.observer, other: self.other.as_ref() }
    }
}

/// All that the window shows. Its status, picture and lens are of the same cells.
#[derive(Clone)]
pub(crate) struct Frame {
    pub status: Arc<Status>,
    pub picture: Option<Arc<Picture>>,
    pub lens: Option<Arc<Lens>>,
    /// It may be older than the rest.
    pub minimap: Option<Arc<Picture>>,
    pub(super) serial: u64,
    /// The one that it was made for.
    pub(super) view: Option<View>,
}

impl Frame {
    /// Those from a compared tab, in and near the view.
    pub fn differences(&self) -> Option<Differences> {
        self.picture.as_ref()?.differences
    }

    /// One without pictures.
    pub(super) fn of(scene: &Scene) -> Self {
        Self {
            status: scene.status.clone(),
            picture: None,
            lens: None,
            minimap: None,
            serial: scene.serial,
            view: None,
        }
    }
}
