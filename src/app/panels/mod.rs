//! The bars, panels, cards and dialogs around and over the canvas.

mod context_bar;
mod dialogs;
mod files;
mod messages;
mod notifications;
mod offers;
mod side;
mod state_picker;
mod status_bar;
mod toolbar;

pub(super) use context_bar::{ContextBar, legend};
pub(super) use dialogs::{Dialog, QuitDialog};
pub(super) use files::{FileChooser, Purpose};
pub(super) use notifications::Notifications;
pub(super) use side::SidePanel;
pub(super) use status_bar::StatusBar;
pub(super) use toolbar::{tool_rail, toolbar};
