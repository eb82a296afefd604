//! What a file says about its pattern in words.

use super::text::{one_line, split_tag};

/// The most comment text that a file may hold. Golly's wordiest pattern has 100 KB.
pub(super) const MAX_COMMENTS: usize = 4 << 20;

/// A name, an author and comments, each a single line without control codes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

fn field(text: &str) -> Option<String> {
    Some(one_line(text).trim_start().to_owned()).filter(|text| !text.is_empty())
}

impl Info {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// Sets the name. A further one is kept as a comment.
    pub fn add_name(&mut self, text: &str) {
        match self.name {
            None => self.name = field(text),
            Some(_) => self.add_comment(text.trim_start()),
        }
    }

    /// Sets the author. A further one is kept as a comment.
    pub fn add_author(&mut self, text: &str) {
        match self.author {
            None => self.author = field(text),
            Some(_) => self.add_comment(text.trim_start()),
        }
    }

    pub fn add_comment(&mut self, text: &str) {
        self.comments.push(one_line(text));
    }

    /// Takes a `#` line as RLE files have them.
    pub(super) fn add_tagged(&mut self, line: &str) {
        match split_tag(line) {
            (Some('N'), name) => self.add_name(name),
            (Some('O'), author) => self.add_author(author),
            (Some('C' | 'c' | 'D') | None, comment) => self.add_comment(comment),
            _ => self.add_comment(&line[1..]),
        }
    }

    /// Takes a comment of a format that has no field for a name or an author.
    pub(super) fn add_labelled(&mut self, text: &str) {
        match (text.strip_prefix("Name:"), text.strip_prefix("Author:")) {
            (Some(name), _) if self.name.is_none() => self.add_name(name),
            (_, Some(author)) if self.author.is_none() => self.add_author(author),
            _ => self.add_comment(text),
        }
    }

    /// The lines that [`Self::add_labelled`] reads back.
    pub(super) fn labelled(&self) -> impl Iterator<Item = String> {
        let name = self.name.iter().map(|name| format!("Name: {name}"));
        let author = self.author.iter().map(|author| format!("Author: {author}"));
        name.chain(author).chain(self.comments.iter().cloned())
    }
}
