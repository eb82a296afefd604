//! The script's own process: its one session, and its connection to the host.

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Stream};
use spin::mutex::SpinMutex;

use super::launch::ScriptLaunch;
use super::protocol::{
    FromHost, FromScript, Outcome, PROTOCOL_VERSION, ScriptSetup, receive, send,
};
use crate::progress::Progress;
use crate::script::error::ScriptError;
use crate::script::host::{Host, Input, Question, ScriptMessage};
use crate::script::session::Session;
use crate::script::workspace::Workspace;
use crate::sync::lock;

/// A stopped script has this long to tidy up. Then its layers are handed over, and it is ended.
const TIME_TO_TIDY_UP: Duration = Duration::from_secs(1);

/// The session that this process's commands act on. It is locked only during a command, so another
/// thread can always rescue the layers from a script that loops. A spin lock is released by a plain
/// store, where a mutex needs a second atomic operation. Each takes nearly a tenth of `getcell`.
pub(crate) static SESSION: SpinMutex<Option<Session>, Sleep> = SpinMutex::new(None);

/// Waits for a spin lock without using the processor, since a command may take any time.
pub(crate) struct Sleep;

impl spin::RelaxStrategy for Sleep {
    fn relax() {
        thread::sleep(Duration::from_micros(200));
    }
}

/// The socket to the host, once there is one.
static TO_HOST: Mutex<Option<&Stream>> = Mutex::new(None);

/// Sends a message, or ends the process if the host has gone.
fn tell_host(message: &FromScript) {
    if let Some(socket) = *lock(&TO_HOST)
        && let Err(error) = send(socket, message)
    {
        eprintln!("error: the script cannot reach lifescope: {error}");
        std::process::exit(1);
    }
}

struct RemoteHost {
    replies: Receiver<FromHost>,
    has_window: bool,
}

impl RemoteHost {
    fn request(&self, message: &FromScript) -> Option<FromHost> {
        tell_host(message);
        self.replies.recv().ok()
    }

    fn request_text(&self, message: &FromScript) -> Option<String> {
        if let FromHost::Text(text) = self.request(message)? { text } else { None }
    }
}

impl Host for RemoteHost {
    fn has_window(&self) -> bool {
        self.has_window
    }

    fn tell(&mut self, message: ScriptMessage) {
        tell_host(&FromScript::Tell(message));
    }

    fn ask(&mut self, question: Question, _: &Progress) -> Option<String> {
        self.request_text(&FromScript::Ask(question))
    }

    fn clipboard(&mut self) -> String {
        self.request_text(&FromScript::Clipboard).unwrap_or_default()
    }

    fn set_clipboard(&mut self, text: String) {
        tell_host(&FromScript::SetClipboard(text));
    }

    fn update(&mut self, workspace: Workspace) {
        self.request(&FromScript::Update(workspace));
    }

    fn input(&mut self, is_listening: bool) -> Input {
        match self.request(&FromScript::Input { is_listening }) {
            Some(FromHost::Input(input)) => input,
            _ => Input::default(),
        }
    }

    fn handle_event(&mut self, event: String) {
        tell_host(&FromScript::HandleEvent(event));
    }
}

/// Connects to the host, makes the [`SESSION`] from its layers, and changes to the script's folder.
/// If the user stops the script, `interrupt` is called on another thread.
pub(crate) fn connect_to_host(address: &Path, interrupt: fn()) -> io::Result<ScriptLaunch> {
    let socket = Stream::connect(address.to_fs_name::<GenericFilePath>()?)?;
    let socket: &Stream = Box::leak(socket.into());
    let mut reader = BufReader::new(socket);
    send(socket, &PROTOCOL_VERSION)?;
    let ScriptSetup { launch, workspace, has_window } = receive(&mut reader)?;
    *lock(&TO_HOST) = Some(socket);

    let (sender, replies) = mpsc::channel();
    let progress = Progress::default();
    let host = Box::new(RemoteHost { replies, has_window });
    let session = Session::new(launch.clone(), workspace, host, progress.clone());
    *SESSION.lock() = Some(session.map_err(io::Error::other)?);
    std::env::set_current_dir(launch.script.parent().unwrap_or(Path::new(".")))?;

    thread::Builder::new().name("host reader".into()).spawn(move || {
        while let Ok(message) = receive(&mut reader) {
            if let FromHost::Stop = message {
                progress.cancel();
                thread::spawn(interrupt);
                thread::spawn(end_after_a_while);
            } else {
                _ = sender.send(message);
            }
        }
        // Without its host, a script would run on unseen.
        std::process::exit(1);
    })?;
    Ok(launch)
}

fn end_after_a_while() {
    thread::sleep(TIME_TO_TIDY_UP);
    // The lock is never given back, so that the script cannot go on while the process exits.
    let mut session = SESSION.lock();
    if let Some(session) = session.take() {
        report_end(session, Outcome::Stopped);
        std::process::exit(0);
    }
}

/// Hands the layers to the host, and tells it that the script has ended, with this `error` if any.
pub(crate) fn finish(error: Option<String>) {
    let Some(mut session) = SESSION.lock().take() else { return };
    session.resume();
    let outcome = match error.or(session.deferred_error.take()) {
        Some(reason) => Outcome::Failed(reason),
        None if session.was_stopped => Outcome::Stopped,
        None => Outcome::Finished,
    };
    report_end(session, outcome);
}

fn report_end(mut session: Session, outcome: Outcome) {
    let lost =
        |error: ScriptError| Outcome::Failed(format!("the script's cells are lost: {error}"));
    let outcome = session.hand_over().map_or_else(lost, |()| outcome);
    tell_host(&FromScript::End(outcome));
}
