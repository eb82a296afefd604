//! Short messages over the grid. They fade by themselves, and errors can be read again in a log.

use std::time::Duration;

use crate::pattern::one_line;

/// Of those with a button, there is only ever one.
const MOST_NOTICES: usize = 2;
const MOST_LOGGED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum ObjectKind {
    Notice,
    /// Comes with a button that pauses.
    PauseHint,
    /// Comes with a button that shows the drawings.
    Recovered,
    Error,
}

pub(in crate::app) struct Message {
    pub kind: ObjectKind,
    pub text: String,
    left: Duration,
    /// It has not been through a frame yet, so the time since the last one does not count.
    is_new: bool,
}

#[derive(Default)]
pub(in crate::app) struct Messages {
    pub notices: Vec<Message>,
    /// The latest of those that have a button.
    pub prompt: Option<Message>,
    /// The errors that it has taken the place of.
    pub hidden_errors: usize,
    /// The latest errors, the newest last.
    pub log: Vec<String>,
}

impl Message {
    fn new(kind: ObjectKind, text: &str) -> Self {
        let mut letters = text.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let text = one_line(&first.chain(letters.take(400)).collect::<String>());
        let time_to_notice = match kind {
            ObjectKind::Notice | ObjectKind::PauseHint => 2000,
            ObjectKind::Recovered | ObjectKind::Error => 15_000,
        };
        Self {
            kind,
            left: Duration::from_millis(time_to_notice + 40 * text.len() as u64),
            text,
            is_new: true,
        }
    }

    /// What comes before a colon. A new palette's name takes the place of the last one's.
    fn topic(&self) -> &str {
        self.text.split(':').next().unwrap_or_default()
    }

    fn is_error(&self) -> bool {
        self.kind == ObjectKind::Error
    }
}

impl Messages {
    pub fn notice(&mut self, text: impl Into<String>) {
        let notice = Message::new(ObjectKind::Notice, &text.into());
        self.notices.retain(|old| old.topic() != notice.topic());
        self.prompt.take_if(|old| old.topic() == notice.topic());
        self.notices.push(notice);
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    pub fn error(&mut self, text: impl Into<String>) {
        let error = Message::new(ObjectKind::Error, &text.into());
        self.hidden_errors = match self.prompt.as_ref().filter(|old| old.is_error()) {
            Some(old) => self.hidden_errors + usize::from(old.text != error.text),
            None => 0,
        };
        self.log.retain(|old| *old != error.text);
        self.log.push(error.text.clone());
        self.log.drain(..self.log.len().saturating_sub(MOST_LOGGED));
        self.prompt = Some(error);
    }

    pub fn hint_to_pause(&mut self) {
        self.prompt = Some(Message::new(ObjectKind::PauseHint, "Pause to draw"));
    }

    pub fn mention_recovered(&mut self, drawings: usize) {
        let text = match drawings {
            0 => return,
            1 => "An unsaved drawing was".into(),
            _ => format!("{drawings} unsaved drawings were"),
        };
        self.prompt =
            Some(Message::new(ObjectKind::Recovered, &format!("{text} kept, in the Library")));
    }

    /// For when something has gone well.
    pub fn dismiss_error(&mut self) {
        self.prompt.take_if(|prompt| prompt.is_error());
    }

    /// Lets time pass, and says how soon the messages need drawing again.
    pub fn pass(&mut self, elapsed: Duration) -> Option<Duration> {
        let mut soonest = None;
        for message in self.notices.iter_mut().chain(&mut self.prompt) {
            let is_new = std::mem::take(&mut message.is_new);
            message.left =
                message.left.saturating_sub(if is_new { Duration::ZERO } else { elapsed });
            soonest = soonest
                .into_iter()
                .chain([if is_new { Duration::ZERO } else { message.left }])
                .min();
        }
        self.notices.retain(|notice| !notice.left.is_zero());
        self.prompt.take_if(|prompt| prompt.left.is_zero());
        soonest
    }
}
