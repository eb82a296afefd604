//! Commands that carry a script's work. They concern all the tabs, so the editor executes them.

use std::sync::mpsc::Sender;

use super::properties::table::*;
use crate::script::Workspace;

#[derive(Clone)]
pub(crate) enum ScriptCommand {
    /// Asks for the tabs as layers. If they cannot be read, nothing is sent.
    Begin(Sender<Workspace>),
    /// Makes the tabs match the script's layers. The sender is dropped once they do.
    Update(Box<Workspace>, Sender<()>),
    /// Makes all the updates since the beginning one step of undo.
    End,
}

impl ScriptCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Begin(_) => row("Starting the script", Nothing, Pause, Long, Skip),
            Self::Update(..) | Self::End => {
                row("Running the script", Pattern, Pause, Unreported, Keep)
            }
        }
    }
}
