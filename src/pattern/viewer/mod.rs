//! LifeViewer's scripts, which are written in comments between `[[` and `]]`.
//!
//! They are kept as text. Their labels and the commands that set up a view are acted on, but their
//! waypoints and the commands that change cells are not.

mod labels;
mod setup;
mod words;

pub(crate) use labels::{Label, LabelAlignment, LabelStyle};
pub(super) use labels::{label_commands, moved_coordinate, scripts_for};
pub(crate) use setup::ViewSetup;
pub(super) use setup::warning;
