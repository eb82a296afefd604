//! The window as a script's host. It runs on the script's thread, and waits for the window there.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::progress::Progress;
use crate::script::{Host, Input, Outcome, Question, ScriptMessage, Workspace};
use crate::sync::lock;

/// Updates are at least this far apart. As in Golly, that is what paces an animation.
const UPDATE_INTERVAL: Duration = Duration::from_micros(16_667);
/// Text takes a frame to reach the desktop's clipboard. For this long, the script gets its own back.
const CLIPBOARD_DELAY: Duration = Duration::from_millis(500);

/// What the script's thread asks of the window. It waits for any sender that it includes.
pub(super) enum HostRequest {
    /// There is something new in the [`SharedState`].
    Look,
    Remark(String),
    Ask(Question, Sender<String>),
    Clipboard(Sender<String>),
    Update(Box<Workspace>, Sender<()>),
    HandleEvent(String),
    End(Outcome),
}

/// What changes too often to be sent as requests. Only the latest value of each matters.
#[derive(Default)]
pub(super) struct SharedState {
    pub input: Input,
    pub is_listening: bool,
    pub title: Option<String>,
    /// The script's last message, and whether that was an error.
    pub status: (String, bool),
    pub for_clipboard: Option<String>,
    /// Whether the window has been asked to look here, and has yet to do so.
    pub has_news: bool,
}

pub(super) struct WindowHost<'a> {
    pub send: &'a dyn Fn(HostRequest),
    pub shared: Arc<Mutex<SharedState>>,
    pub last_update: Option<Instant>,
    /// The text that the script last copied, and when.
    pub copied: Option<(String, Instant)>,
}

impl WindowHost<'_> {
    fn share(&self, change: impl FnOnce(&mut SharedState)) {
        let mut shared = lock(&self.shared);
        change(&mut shared);
        if !std::mem::replace(&mut shared.has_news, true) {
            drop(shared);
            (self.send)(HostRequest::Look);
        }
    }
}

impl Host for WindowHost<'_> {
    fn has_window(&self) -> bool {
        true
    }

    fn tell(&mut self, message: ScriptMessage) {
        match message {
            ScriptMessage::Status(text) => self.share(|shared| shared.status = (text, false)),
            ScriptMessage::Error(text) => self.share(|shared| shared.status = (text, true)),
            ScriptMessage::Title(text) => self.share(|shared| shared.title = Some(text)),
            ScriptMessage::Remark(text) => (self.send)(HostRequest::Remark(text)),
        }
    }

    fn ask(&mut self, question: Question, progress: &Progress) -> Option<String> {
        let was_stopped = progress.is_cancelled();
        let (sender, answer) = mpsc::channel();
        (self.send)(HostRequest::Ask(question, sender));
        // A script that has been stopped may still show a last note as it tidies up.
        while was_stopped || !progress.is_cancelled() {
            match answer.recv_timeout(UPDATE_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return answer.ok(),
            }
        }
        None
    }

    fn clipboard(&mut self) -> String {
        if let Some((text, _)) =
            self.copied.as_ref().filter(|(_, at)| at.elapsed() < CLIPBOARD_DELAY)
        {
            return text.clone();
        }
        let (sender, text) = mpsc::channel();
        (self.send)(HostRequest::Clipboard(sender));
        text.recv().unwrap_or_default()
    }

    fn set_clipboard(&mut self, text: String) {
        self.copied = Some((text.clone(), Instant::now()));
        self.share(|shared| shared.for_clipboard = Some(text));
    }

    fn update(&mut self, workspace: Workspace) {
        let since = self.last_update.map_or(UPDATE_INTERVAL, |at| at.elapsed());
        std::thread::sleep(UPDATE_INTERVAL.saturating_sub(since));
        self.last_update = Some(Instant::now());
        let (sender, done) = mpsc::channel();
        (self.send)(HostRequest::Update(workspace.into(), sender));
        _ = done.recv();
    }

    fn input(&mut self, is_listening: bool) -> Input {
        if lock(&self.shared).is_listening != is_listening {
            self.share(|shared| shared.is_listening = is_listening);
        }
        let input = &mut lock(&self.shared).input;
        Input { events: std::mem::take(&mut input.events), ..*input }
    }

    fn handle_event(&mut self, event: String) {
        (self.send)(HostRequest::HandleEvent(event));
    }
}
