//! Starts a script's process, and serves its calls until it ends.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{
    GenericFilePath, Listener, ListenerNonblockingMode, ListenerOptions, Stream,
};

use super::launch::{Language, NO_PACKAGE, ScriptLaunch, python};
use super::protocol::{
    FromHost, FromScript, Outcome, PROTOCOL_VERSION, ScriptSetup, receive, send,
};
use crate::progress::Progress;
use crate::script::host::Host;
use crate::script::workspace::Workspace;

/// How often the host looks whether the user has stopped the script, or the process has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// A stopped script that sends nothing for this long is killed. It should have ended itself sooner.
const KILL_DELAY: Duration = Duration::from_secs(5);
/// A script that has sent this many messages ahead waits for the host.
const MAX_QUEUED_MESSAGES: usize = 64;

/// A process that is killed when this is dropped.
struct ScriptProcess(Child);

impl ScriptProcess {
    /// Waits for the process to end by itself, but not for long once `progress` is cancelled.
    fn wait(&mut self, progress: &Progress) -> io::Result<Option<ExitStatus>> {
        let mut wanted_until = Instant::now();
        while wanted_until.elapsed() < KILL_DELAY {
            if let Some(status) = self.0.try_wait()? {
                return Ok(Some(status));
            } else if progress.check().is_ok() {
                wanted_until = Instant::now();
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(None)
    }
}

impl Drop for ScriptProcess {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs a script on `workspace`. However it ends, `host` has by then been given its last layers,
/// unless the process has died. Cancelling `progress` stops the script.
pub(crate) fn run_script(
    launch: &ScriptLaunch,
    workspace: Workspace,
    host: &mut dyn Host,
    progress: &Progress,
) -> Outcome {
    match try_run_script(launch, workspace, host, progress) {
        Ok(outcome) => outcome,
        Err(_) if progress.is_cancelled() => Outcome::Stopped,
        Err(error) => Outcome::Failed(format!("{}: {error}", launch.script.display())),
    }
}

fn try_run_script(
    launch: &ScriptLaunch,
    workspace: Workspace,
    host: &mut dyn Host,
    progress: &Progress,
) -> io::Result<Outcome> {
    let language = Language::of(&launch.script);
    let language = language.ok_or(io::Error::other("a script's name ends in .lua or .py"))?;
    std::fs::File::open(&launch.script)?;
    // Only this user can enter the folder, so no one else can connect.
    let folder = crate::folders::private_temporary()?;
    let address = address_in(folder.path());
    let listener = ListenerOptions::new()
        .name(address.as_path().to_fs_name::<GenericFilePath>()?)
        .nonblocking(ListenerNonblockingMode::Accept)
        .create_sync()?;
    let mut command = launch.command(language, &address);
    #[cfg(windows)]
    if host.has_window() {
        use std::os::windows::process::CommandExt;
        command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
    }
    let mut process = ScriptProcess(command.spawn().map_err(|error| {
        let program = command.get_program().display();
        io::Error::other(match language {
            Language::Lua => format!("cannot start {program}: {error}"),
            Language::Python => format!(
                "cannot start {program}: {error}. Install Python 3, or name yours in LIFESCOPE_PYTHON"
            ),
        })
    })?);
    let socket = Arc::new(accept(&listener, &mut process, progress)?);
    if receive::<u32>(&*socket)? != PROTOCOL_VERSION {
        let reason = "the Python package and the program are of different versions of lifescope";
        return Err(io::Error::other(format!("{reason}; install the same version of both")));
    }
    let has_window = host.has_window();
    send(&*socket, &ScriptSetup { launch: launch.clone(), workspace, has_window })?;

    let (sender, messages) = mpsc::sync_channel(MAX_QUEUED_MESSAGES);
    let shared_socket = socket.clone();
    thread::Builder::new().name("script reader".into()).spawn(move || {
        let mut reader = BufReader::new(&*shared_socket);
        while receive(&mut reader).is_ok_and(|message| sender.send(message).is_ok()) {}
    })?;
    let outcome = serve(&messages, &socket, host, progress);
    if outcome.is_none() && progress.is_cancelled() {
        return Ok(Outcome::Stopped);
    }
    // The process still has to close the script's files.
    let status = process.wait(progress)?.unwrap_or_default();
    outcome.ok_or_else(|| io::Error::other(format!("the script's process has died ({status})")))
}

/// The path of a socket in `folder`, or on Windows that of a pipe with the folder's random name.
fn address_in(folder: &Path) -> PathBuf {
    match cfg!(windows) {
        true => Path::new(r"\\.\pipe\").join(folder.file_name().unwrap_or_default()),
        false => folder.join("socket"),
    }
}

fn accept(
    listener: &Listener,
    process: &mut ScriptProcess,
    progress: &Progress,
) -> io::Result<Stream> {
    loop {
        match listener.accept() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            // On macOS, a stream starts in the mode of its listener.
            result => {
                return result.and_then(|stream| stream.set_nonblocking(false).map(|()| stream));
            }
        }
        progress.check().map_err(io::Error::other)?;
        match process.0.try_wait()? {
            None => thread::sleep(POLL_INTERVAL),
            Some(status) if status.code() == Some(NO_PACKAGE) => {
                let python = python();
                return Err(io::Error::other(format!(
                    "Python scripts need lifescope's Python package, and {0} does not have it. Run \
                     `{0} -m pip install .` in lifescope's source folder, or install the wheel of a release",
                    python.display()
                )));
            }
            Some(status) => {
                return Err(io::Error::other(format!("the script did not start ({status})")));
            }
        }
    }
}

/// Passes the script's calls on to the host. Returns `None` if the script ends without saying so.
fn serve(
    messages: &Receiver<FromScript>,
    socket: &Stream,
    host: &mut dyn Host,
    progress: &Progress,
) -> Option<Outcome> {
    let mut is_stopping = false;
    let mut last_heard = Instant::now();
    // A failure to send means that the process has gone, which the reader will find too.
    let mut stop_if_cancelled = || {
        if !is_stopping && progress.check().is_err() {
            is_stopping = true;
            _ = send(socket, &FromHost::Stop);
        }
        is_stopping
    };
    loop {
        if !stop_if_cancelled() {
            last_heard = Instant::now();
        }
        let message = match messages.recv_timeout(POLL_INTERVAL) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) if last_heard.elapsed() < KILL_DELAY => continue,
            Err(_) => return None,
        };
        let reply = match message {
            FromScript::End(outcome) => return Some(outcome),
            FromScript::Ask(question) => Some(FromHost::Text(host.ask(question, progress))),
            FromScript::Clipboard => Some(FromHost::Text(Some(host.clipboard()))),
            FromScript::Input { is_listening } => Some(FromHost::Input(host.input(is_listening))),
            FromScript::Update(workspace) => {
                host.update(workspace);
                Some(FromHost::Updated)
            }
            FromScript::Tell(message) => {
                host.tell(message);
                None
            }
            FromScript::SetClipboard(text) => {
                host.set_clipboard(text);
                None
            }
            FromScript::HandleEvent(event) => {
                host.handle_event(event);
                None
            }
        };
        if let Some(reply) = reply {
            // A script that was stopped during a question must know that when it gets the answer.
            stop_if_cancelled();
            _ = send(socket, &reply);
        }
        last_heard = Instant::now();
    }
}
