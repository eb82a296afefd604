//! Short messages over the grid. They expire by themselves, and errors are also kept in a log.

use std::time::Duration;

use crate::pattern::one_line;

/// The most notices that are shown at once.
const MAX_NOTICES: usize = 2;
const MAX_LOGGED_ERRORS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum MessageKind {
    Notice,
    /// A hint that drawing needs a pause, with a button that pauses.
    PauseHint,
    /// A mention of recovered drawings, with a button that shows them.
    Recovered,
    /// The last thing that a script has shown, which is often its result. It stays until dismissed.
    FromScript,
    Error,
}

pub(in crate::app) struct UserMessage {
    pub kind: MessageKind,
    pub text: String,
    time_left: Duration,
    /// Whether the message came after the last frame, so that the time since then does not count.
    is_new: bool,
}

#[derive(Default)]
pub(in crate::app) struct Messages {
    pub notices: Vec<UserMessage>,
    /// The latest message that has a button. Only one such message is shown at a time.
    pub prompt: Option<UserMessage>,
    /// The number of earlier errors that the error in `prompt` has replaced.
    pub hidden_errors: usize,
    /// The latest errors, with the newest last.
    pub log: Vec<String>,
}

impl UserMessage {
    fn new(kind: MessageKind, text: &str) -> Self {
        let mut letters = text.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let text = one_line(&first.chain(letters.take(400)).collect::<String>());
        let base_millis = match kind {
            MessageKind::Notice | MessageKind::PauseHint => 2000,
            MessageKind::Recovered | MessageKind::Error => 15_000,
            MessageKind::FromScript => 24 * 3_600_000,
        };
        let time_left = Duration::from_millis(base_millis + 40 * text.len() as u64);
        Self { kind, text, time_left, is_new: true }
    }

    /// The text before the first colon. A notice replaces any earlier message on the same topic.
    fn topic(&self) -> &str {
        self.text.split(':').next().unwrap_or_default()
    }

    fn is_error(&self) -> bool {
        self.kind == MessageKind::Error
    }
}

impl Messages {
    pub fn notice(&mut self, text: impl Into<String>) {
        let notice = UserMessage::new(MessageKind::Notice, &text.into());
        self.notices.retain(|old| old.topic() != notice.topic());
        self.prompt.take_if(|old| old.topic() == notice.topic());
        self.notices.push(notice);
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    pub fn error(&mut self, text: impl Into<String>) {
        let error = UserMessage::new(MessageKind::Error, &text.into());
        self.hidden_errors = match self.prompt.as_ref().filter(|old| old.is_error()) {
            Some(old) => self.hidden_errors + usize::from(old.text != error.text),
            None => 0,
        };
        self.log.retain(|old| *old != error.text);
        self.log.push(error.text.clone());
        self.log.drain(..self.log.len().saturating_sub(MAX_LOGGED_ERRORS));
        self.prompt = Some(error);
    }

    pub fn keep_from_script(&mut self, text: &str) {
        self.prompt = Some(UserMessage::new(MessageKind::FromScript, &format!("Script: {text}")));
    }

    pub fn hint_to_pause(&mut self) {
        self.prompt = Some(UserMessage::new(MessageKind::PauseHint, "Pause to draw"));
    }

    pub fn mention_recovered(&mut self, drawings: usize) {
        let text = match drawings {
            0 => return,
            1 => "An unsaved drawing was".into(),
            _ => format!("{drawings} unsaved drawings were"),
        };
        let text = format!("{text} kept, in the Library");
        self.prompt = Some(UserMessage::new(MessageKind::Recovered, &text));
    }

    /// Removes the error that is showing, once something has succeeded.
    pub fn dismiss_error(&mut self) {
        self.prompt.take_if(|prompt| prompt.is_error());
    }

    /// Ages the messages by `elapsed`, and returns how soon they need to be drawn again.
    pub fn advance_time(&mut self, elapsed: Duration) -> Option<Duration> {
        let age = |message: &mut UserMessage| {
            if std::mem::take(&mut message.is_new) {
                return Duration::ZERO;
            }
            message.time_left = message.time_left.saturating_sub(elapsed);
            message.time_left
        };
        let soonest = self.notices.iter_mut().chain(&mut self.prompt).map(age).min();
        self.notices.retain(|notice| !notice.time_left.is_zero());
        self.prompt.take_if(|prompt| prompt.time_left.is_zero());
        soonest
    }
}
