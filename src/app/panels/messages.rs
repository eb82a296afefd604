//! Short messages over the grid. Notices fade by themselves; errors wait to be dismissed.

use std::time::Duration;

use crate::pattern::one_line;

const MOST_SHOWN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Kind {
    Notice,
    /// Comes with a button that pauses.
    PauseHint,
    Error,
}

pub(in crate::app) struct Message {
    pub kind: Kind,
    pub text: String,
    /// None for an error.
    left: Option<Duration>,
    /// It has not been through a frame yet, so the time since the last one does not count.
    is_new: bool,
}

#[derive(Default)]
pub(in crate::app) struct Messages(pub Vec<Message>);

impl Messages {
    pub fn notice(&mut self, text: impl Into<String>) {
        self.add(Kind::Notice, &text.into());
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.add(Kind::Error, &text.into());
    }

    pub fn hint_to_pause(&mut self) {
        self.add(Kind::PauseHint, "Pause to draw");
    }

    /// True if there were any.
    pub fn dismiss_errors(&mut self) -> bool {
        self.0.extract_if(.., |message| message.kind == Kind::Error).count() > 0
    }

    fn add(&mut self, kind: Kind, text: &str) {
        let mut letters = text.chars();
        let text = one_line(
            &letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters.take(400))
                .collect::<String>(),
        );
        // A new palette's name takes the place of the last one's.
        let topic = |text: &str| text.split(':').next().unwrap_or_default().to_owned();
        self.0.retain(|old| topic(&old.text) != topic(&text));
        let reading_time = Duration::from_millis(2000 + 40 * text.len() as u64);
        self.0.push(Message {
            kind,
            text,
            left: (kind != Kind::Error).then_some(reading_time),
            is_new: true,
        });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    /// Lets time pass, and says how soon the messages need drawing again.
    pub fn pass(&mut self, elapsed: Duration) -> Option<Duration> {
        let before = self.0.len();
        let mut has_new = false;
        self.0.retain_mut(|message| {
            let is_new = std::mem::take(&mut message.is_new);
            has_new |= is_new;
            message.left =
                message.left.map(|left| if is_new { left } else { left.saturating_sub(elapsed) });
            message.left != Some(Duration::ZERO)
        });
        if has_new || self.0.len() < before {
            Some(Duration::ZERO)
        } else {
            self.0.iter().filter_map(|message| message.left).min()
        }
    }
}
