//! The messages between a script and its host, and how they are framed on the socket.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::launch::ScriptLaunch;
use crate::script::host::{Input, Question, ScriptMessage};
use crate::script::workspace::Workspace;

/// The script's first message. The Python package is installed apart from the program, so raise
/// this with every change to a type that is sent.
pub(super) const PROTOCOL_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// The script has reached its end, or has called `exit`.
    Finished,
    /// The user has stopped the script, or has cancelled one of its questions.
    Stopped,
    /// The script has failed. The reason starts with the file and the line, if those are known.
    Failed(String),
}

/// The host's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct ScriptSetup {
    pub launch: ScriptLaunch,
    pub workspace: Workspace,
    pub has_window: bool,
}

/// A call of one of the methods of `Host`, or the end of the script.
#[derive(Serialize, Deserialize)]
pub(super) enum FromScript {
    Tell(ScriptMessage),
    Ask(Question),
    Clipboard,
    SetClipboard(String),
    Update(Workspace),
    Input { is_listening: bool },
    HandleEvent(String),
    End(Outcome),
}

#[derive(Serialize, Deserialize)]
pub(super) enum FromHost {
    /// The answer to a question, or the text of the clipboard.
    Text(Option<String>),
    Input(Input),
    Updated,
    /// Asks the script to stop. Unlike the others, this can come at any time.
    Stop,
}

/// Writes a message after its length.
pub(super) fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    const HEADER: usize = size_of::<u64>();
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(io::Error::other)?;
    let length = (frame.len() - HEADER) as u64;
    frame[..HEADER].copy_from_slice(&length.to_le_bytes());
    socket.write_all(&frame)
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: impl Read) -> io::Result<T> {
    let mut length = [0; size_of::<u64>()];
    socket.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    socket.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
