//! The read-only state that the canvas and the panels are given for one pass of egui.

use super::action::Action;
use super::keys::Keymap;
use super::places::Places;
use super::settings::Settings;
use crate::editor::Status;
use crate::gpu::Gpu;
use crate::view::{Camera, Look, Ride};

pub(super) struct UiState<'a> {
    pub status: &'a Status,
    pub settings: &'a Settings,
    pub places: &'a Places,
    pub keymap: &'a Keymap,
    pub look: Look,
    pub camera: Camera,
    pub ride: Option<Ride>,
    pub gpu: &'a Gpu,
    /// Whether what the window shows is running: the pattern, or the atlas in its place.
    pub is_running: bool,
    pub is_exporting: bool,
    /// Whether a script has asked for the clicks and the keys.
    pub is_script_listening: bool,
    /// The actions whose buttons show as switched on: the tool, the open panel and so on.
    pub switched_on: Vec<Action>,
}

impl UiState<'_> {
    pub fn is_on(&self, action: Action) -> bool {
        self.switched_on.contains(&action)
    }

    /// Whether the current tool has a brush, which is outlined under the pointer.
    pub fn has_brush(&self) -> bool {
        [Action::Pencil, Action::Eraser, Action::Bucket, Action::Pick]
            .into_iter()
            .any(|tool| self.is_on(tool))
    }
}
