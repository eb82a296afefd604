//! A pattern's name, author, comments and labels, and how an edit changes the author's credit.

use std::sync::Arc;

use crate::pattern::{Info, Label, ViewSetup};

#[derive(Clone)]
pub(crate) enum DescriptionEdit {
    Name(String),
    Author(String),
    /// Replaces the comments with one for each line of the text.
    Comments(String),
    /// Replaces the labels on these labels' cells. A label with no text only removes them.
    Labels(Vec<Label>),
    /// Gives an edited pattern its original name and author again.
    RestoreCredit,
}

impl DescriptionEdit {
    /// The noun in "Undo the change of name".
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Name(_) => "change of name",
            Self::Author(_) => "change of author",
            Self::Comments(_) => "change of comments",
            Self::Labels(_) => "label",
            Self::RestoreCredit => "credit",
        }
    }

    /// Whether the edit is sent at every keystroke, so that a series should be one step of undo.
    pub(super) fn is_typed(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Author(_) | Self::Comments(_))
    }
}

/// What editing the pattern does to its author's name.
#[derive(Clone, Default)]
enum Credit {
    /// The name stays, because there is no author or the user has said who it is.
    #[default]
    Settled,
    /// Someone else made the pattern, so the first edit moves their name to a comment.
    Borrowed,
    /// The name has been moved to a comment. This holds the description from before that.
    Withdrawn(Arc<Info>),
}

#[derive(Clone, Default)]
pub(crate) struct Description {
    pub info: Arc<Info>,
    /// The labels that are stored in the comments of `info`.
    pub labels: Arc<[Label]>,
    /// What a LifeViewer script in those comments asks of the view.
    pub setup: Arc<ViewSetup>,
    credit: Credit,
}

/// The comment that takes the place of an author.
fn acknowledgement(original: &Info) -> String {
    let name = original.name().unwrap_or("a pattern");
    let author = original.author().unwrap_or_default();
    format!("Based on {name}, by {author}.")
}

impl Description {
    /// Creates the description of a newly opened pattern. `user` is the user's name as an author.
    pub(in crate::editor) fn opened(info: Arc<Info>, user: Option<&str>) -> Self {
        let is_borrowed = info.author().is_some_and(|author| Some(author) != user);
        let credit = if is_borrowed { Credit::Borrowed } else { Credit::Settled };
        Self { labels: info.labels().into(), setup: info.view_setup().into(), info, credit }
    }

    /// The author whose name an edit has taken off the pattern.
    pub fn former_author(&self) -> Option<&str> {
        if let Credit::Withdrawn(original) = &self.credit { original.author() } else { None }
    }

    /// Makes later edits leave the author's name as it is.
    pub(super) fn settle_credit(&mut self) {
        self.credit = Credit::Settled;
    }

    /// Moves a borrowed credit to a comment, after an edit. Returns whether there was one.
    pub(in crate::editor) fn withdraw_credit(&mut self) -> bool {
        let Credit::Borrowed = self.credit else { return false };
        let original = self.info.clone();
        let info = Arc::make_mut(&mut self.info);
        info.set_author("");
        if let Some(name) = original.name() {
            info.set_name(&format!("{name} (edited)"));
        }
        info.add_comment(&acknowledgement(&original));
        self.credit = Credit::Withdrawn(original);
        true
    }

    pub(super) fn edited(&self, edit: &DescriptionEdit) -> Self {
        let mut info = Info::clone(&self.info);
        let mut credit = self.credit.clone();
        match (edit, &self.credit) {
            (DescriptionEdit::Name(name), _) => info.set_name(name),
            (DescriptionEdit::Comments(text), _) => info.set_comments(text),
            (DescriptionEdit::Labels(labels), _) => info.set_labels(labels),
            (DescriptionEdit::Author(author), _) => {
                info.set_author(author);
                credit = Credit::Settled;
            }
            (DescriptionEdit::RestoreCredit, Credit::Withdrawn(original)) => {
                let added = acknowledgement(original);
                let others = self.info.comments().iter().filter(|comment| **comment != added);
                let text: String = others.map(|comment| format!("{comment}\n")).collect();
                info.set_comments(&text);
                info.set_name(original.name().unwrap_or_default());
                info.set_author(original.author().unwrap_or_default());
                credit = Credit::Settled;
            }
            (DescriptionEdit::RestoreCredit, _) => {}
        }
        Self {
            labels: info.labels().into(),
            setup: info.view_setup().into(),
            info: info.into(),
            credit,
        }
    }
}
