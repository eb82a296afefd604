//! What a file says about its pattern in words.

use super::script::{self, Label};
use super::text::{one_line, short_lines, split_tag};
use crate::geometry::Point;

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

    pub fn set_name(&mut self, text: &str) {
        self.name = field(text);
    }

    pub fn set_author(&mut self, text: &str) {
        self.author = field(text);
    }

    /// A comment to each line.
    pub fn set_comments(&mut self, text: &str) {
        self.comments = text.lines().map(one_line).collect();
    }

    /// Whether a file with all of it could be read again.
    pub fn fits_a_file(&self) -> bool {
        let bytes = self.labelled().map(|line| line.len() + "#C ".len() + size_of::<String>());
        bytes.sum::<usize>() < MAX_COMMENTS - 1024
    }

    /// Those that LifeViewer scripts in the comments make.
    pub fn labels(&self) -> Vec<Label> {
        script::labels(&self.comments.join("\n")).into_iter().map(|found| found.label).collect()
    }

    /// Puts a label in the place of those on its cell. One with no text only removes them.
    pub fn set_label(&mut self, label: &Label) {
        let mut text = self.comments.join("\n");
        for old in
            script::labels(&text).into_iter().rev().filter(|old| old.label.cell == label.cell)
        {
            text.replace_range(old.command, "");
        }
        let is_emptied = |line: &&str| line.split_whitespace().eq(["[[", "]]"]);
        let lines = text.lines().filter(|line| !is_emptied(line));
        self.comments = lines.map(|line| one_line(&line.replace(" [[  ]]", ""))).collect();
        self.comments.extend((!label.text.trim().is_empty()).then(|| label.script()));
    }

    /// For a file in which the cells have moved.
    pub(super) fn with_labels_moved(&self, by: Point) -> Self {
        let mut moved = self.clone();
        let mut text = self.comments.join("\n");
        let labels = script::labels(&text);
        for found in labels.iter().rev() {
            let Point { x, y } = found.label.cell + by;
            text.replace_range(found.coordinates.clone(), &format!("{x} {y}"));
        }
        if by != Point::ZERO && !labels.is_empty() {
            moved.set_comments(&text);
        }
        moved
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
        let lines = name.chain(author).chain(self.comments.iter().cloned());
        lines.flat_map(|line| short_lines(&line).map(String::from).collect::<Vec<_>>())
    }
}
