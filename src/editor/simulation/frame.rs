//! What the window asks to see, and what it is shown.

use std::sync::Arc;
use std::time::Duration;

use super::Lens;
use crate::editor::Status;
use crate::engine::Observer;
use crate::geometry::Rect;
use crate::view::{Picture, PictureRequest};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View {
    /// The [`Status::opened`] that the camera has been set for. A pattern that has only just been
    /// opened gets no picture, since the camera is about to move.
    pub opened: u64,
    pub picture: PictureRequest,
    pub minimap: Option<PictureRequest>,
    /// The cells whose fates are wanted.
    pub lens: Option<Rect>,
    /// The display's period.
    pub refresh: Duration,
}

/// The editor at one moment, for the publisher to make frames of.
pub(super) struct Scene {
    pub status: Arc<Status>,
    pub observer: Observer,
    pub is_moving: bool,
    /// The serial number of the last command that has been carried out.
    pub serial: u64,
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
