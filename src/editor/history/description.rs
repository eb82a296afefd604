//! What is said about a pattern, and whose it is said to be.

use std::sync::Arc;

use crate::pattern::{Info, Label};

#[derive(Clone)]
pub(crate) enum Rewording {
    Name(String),
    Author(String),
    /// A comment to each line.
    Comments(String),
    /// It replaces those on its cell. One with no text only removes them.
    Label(Label),
    /// Gives an edited pattern its first name and author again.
    RestoreCredit,
}

impl Rewording {
    /// The noun in "Undo the change of name".
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Name(_) => "change of name",
            Self::Author(_) => "change of author",
            Self::Comments(_) => "change of comments",
            Self::Label(_) => "label",
            Self::RestoreCredit => "credit",
        }
    }

    /// Whether it comes with every key, so that a series is one change.
    pub(in crate::editor) fn is_typed(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Author(_) | Self::Comments(_))
    }
}

#[derive(Clone, Default)]
enum Credit {
    /// There is no author, or the user has said who it is.
    #[default]
    Settled,
    /// The author is of the pattern as it was opened, and not of what it may be made into.
    Borrowed,
    /// With what was said before the first edit.
    Withdrawn(Arc<Info>),
}

#[derive(Clone, Default)]
pub(crate) struct Description {
    pub info: Arc<Info>,
    /// Those in the comments.
    pub labels: Arc<[Label]>,
    credit: Credit,
}

/// The comment that takes the place of an author.
fn acknowledgement(original: &Info) -> String {
    let name = original.name().unwrap_or("a pattern");
    let author = original.author().unwrap_or_default();
    format!("Based on {name}, by {author}.")
}

impl Description {
    /// That of a pattern that has been opened by a user of this name.
    pub(in crate::editor) fn opened(info: Arc<Info>, user: Option<&str>) -> Self {
        let is_borrowed = info.author().is_some_and(|author| Some(author) != user);
        Self {
            labels: info.labels().into(),
            info,
            credit: if is_borrowed { Credit::Borrowed } else { Credit::Settled },
        }
    }

    /// The author whose name an edit has taken off the pattern.
    pub fn former_author(&self) -> Option<&str> {
        if let Credit::Withdrawn(original) = &self.credit { original.author() } else { None }
    }

    pub(super) fn settle_credit(&mut self) {
        self.credit = Credit::Settled;
    }

    /// For when the cells or the rule have been changed by hand. True if that moves the author to a comment.
    pub(super) fn withdraw_credit(&mut self) -> bool {
        let Credit::Borrowed = self.credit else { return false };
        let original = self.info.clone();
        let info = Arc::make_mut(&mut self.info);
        info.set_author("");
        original.name().into_iter().for_each(|name| info.set_name(&format!("{name} (edited)")));
        info.add_comment(&acknowledgement(&original));
        self.credit = Credit::Withdrawn(original);
        true
    }

    pub(super) fn reworded(&self, rewording: &Rewording) -> Self {
        let mut info = Info::clone(&self.info);
        let mut credit = self.credit.clone();
        match (rewording, &self.credit) {
            (Rewording::Name(name), _) => info.set_name(name),
            (Rewording::Comments(text), _) => info.set_comments(text),
            (Rewording::Label(label), _) => info.set_label(label),
            (Rewording::Author(author), _) => {
                info.set_author(author);
                credit = Credit::Settled;
            }
            (Rewording::RestoreCredit, Credit::Withdrawn(original)) => {
                let added = acknowledgement(original);
                let others = self.info.comments().iter().filter(|comment| **comment != added);
                info.set_comments(
                    &others.map(|comment| format!("{comment}\n")).collect::<String>(),
                );
                info.set_name(original.name().unwrap_or_default());
                info.set_author(original.author().unwrap_or_default());
                credit = Credit::Settled;
            }
            (Rewording::RestoreCredit, _) => {}
        }
        Self { labels: info.labels().into(), info: info.into(), credit }
    }
}
