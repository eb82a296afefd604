//! The bars, panels, cards and dialogs around and over the canvas.

mod context_bar;
mod dialogs;
mod files;
mod legend;
mod messages;
mod notifications;
mod side;
mod state_picker;
mod status_bar;
mod tab_strip;
mod toolbar;
mod welcome;

pub(super) use context_bar::context_bar;
pub(super) use dialogs::{Dialog, Dialogs, QuitDialog};
pub(super) use files::{DialogParent, FileChooser, FilePurpose};
pub(super) use legend::legend;
pub(super) use messages::Messages;
pub(super) use notifications::notifications;
pub(super) use side::SidePanel;
pub(super) use status_bar::status_bar;
pub(super) use tab_strip::tab_strip;
pub(super) use toolbar::{tool_rail, toolbar};
pub(super) use welcome::welcome;
