//! A pattern's name, author and comments.

use rustc_hash::FxHashSet;

use super::text::{one_line, short_lines, split_tag};
use super::viewer::{Label, ViewSetup, label_commands, moved_coordinate, scripts_for};
use crate::geometry::Point;

/// The most bytes of comments that a file may hold. Golly's wordiest pattern has 100 KB.
pub(super) const MAX_COMMENT_BYTES: usize = 4 << 20;

/// A name, an author and comments, each a single line without control codes.
///
/// The labels in the comments have the coordinates of the cells, whatever their file counted from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

fn nonempty_line(text: &str) -> Option<String> {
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
        self.name = nonempty_line(text);
    }

    pub fn set_author(&mut self, text: &str) {
        self.author = nonempty_line(text);
    }

    pub fn set_comments(&mut self, text: &str) {
        self.comments = text.lines().map(one_line).collect();
    }

    /// Whether the text is short enough that a file which holds it could be read again.
    pub fn fits_a_file(&self) -> bool {
        let bytes =
            self.plain_comments().map(|line| line.len() + "#C ".len() + size_of::<String>());
        bytes.sum::<usize>() < MAX_COMMENT_BYTES - 1024
    }

    /// The labels that LifeViewer scripts in the comments define.
    pub fn labels(&self) -> Vec<Label> {
        label_commands(&self.comments.join("\n")).into_iter().map(|found| found.label).collect()
    }

    pub fn view_setup(&self) -> ViewSetup {
        ViewSetup::read(&self.comments.join("\n"))
    }

    /// Puts `labels` in place of any that are on their cells. One with blank text only removes those.
    pub fn set_labels(&mut self, labels: &[Label]) {
        let mut text = self.comments.join("\n");
        let old = label_commands(&text);
        let cells: FxHashSet<Point> = labels.iter().map(|label| label.cell).collect();
        for replaced in old.iter().rev().filter(|old| cells.contains(&old.label.cell)) {
            text.replace_range(replaced.command.clone(), "");
        }
        let is_emptied = |line: &&str| line.split_whitespace().eq(["[[", "]]"]);
        let lines = text.lines().filter(|line| !is_emptied(line));
        self.comments = lines.map(|line| one_line(&line.replace(" [[  ]]", ""))).collect();
        let shown = labels.iter().filter(|label| !label.text.trim().is_empty());
        // A label with no style goes before any script that would give it one.
        let has_styles = old.iter().any(|old| old.label.style.is_some());
        let first_script = self.comments.iter().position(|line| has_styles && line.contains("[["));
        let at = first_script.unwrap_or(self.comments.len());
        self.comments
            .splice(at..at, scripts_for(shown.clone().filter(|label| label.style.is_none())));
        self.comments.extend(scripts_for(shown.filter(|label| label.style.is_some())));
    }

    /// A copy whose labels are moved by `shift`.
    pub(super) fn with_labels_moved(&self, shift: Point) -> Self {
        if shift == Point::ZERO {
            return self.clone();
        }
        let text = self.comments.join("\n");
        let mut moved = String::new();
        let mut copied = 0;
        for (range, by) in label_commands(&text)
            .into_iter()
            .flat_map(|found| found.coordinates.into_iter().zip(shift.to_array()))
        {
            moved += &text[copied..range.start];
            copied = range.end;
            moved += &moved_coordinate(&text[range], by);
        }
        moved += &text[copied..];
        Self {
            comments: moved.split('\n').take(self.comments.len()).map(Into::into).collect(),
            ..self.clone()
        }
    }

    /// Sets the name, or adds `text` as a comment if there is a name already.
    pub fn add_name(&mut self, text: &str) {
        match self.name {
            None => self.set_name(text),
            Some(_) => self.add_comment(text.trim_start()),
        }
    }

    /// Sets the author, or adds `text` as a comment if there is an author already.
    pub fn add_author(&mut self, text: &str) {
        match self.author {
            None => self.set_author(text),
            Some(_) => self.add_comment(text.trim_start()),
        }
    }

    pub fn add_comment(&mut self, text: &str) {
        self.comments.push(one_line(text));
    }

    /// Adds a `#` line of an RLE file, in which `#N` gives the name and `#O` the author.
    pub(super) fn add_tagged(&mut self, line: &str) {
        match split_tag(line) {
            (Some('N'), name) => self.add_name(name),
            (Some('O'), author) => self.add_author(author),
            (Some('C' | 'c' | 'D') | None, comment) => self.add_comment(comment),
            _ => self.add_comment(&line[1..]),
        }
    }

    /// Adds a plain comment, in which a prefix of `Name:` or `Author:` stands for that field.
    pub(super) fn add_plain_comment(&mut self, text: &str) {
        match (text.strip_prefix("Name:"), text.strip_prefix("Author:")) {
            (Some(name), _) if self.name.is_none() => self.add_name(name),
            (_, Some(author)) if self.author.is_none() => self.add_author(author),
            _ => self.add_comment(text),
        }
    }

    /// The name, author and comments, as the `#` lines of an RLE file.
    pub fn tagged_lines(&self) -> impl Iterator<Item = String> {
        let comments = self.comments.iter().map(|comment| ('C', Some(comment.as_str())));
        let tagged = [('N', self.name()), ('O', self.author())].into_iter().chain(comments);
        tagged.flat_map(|(tag, text)| {
            let lines = text.into_iter().flat_map(short_lines);
            lines.map(move |line| format!("#{tag} {line}").trim_end().to_owned())
        })
    }

    /// The name, author and comments, as lines that [`Self::add_plain_comment`] reads back.
    pub(super) fn plain_comments(&self) -> impl Iterator<Item = String> {
        let name = self.name.iter().map(|name| format!("Name: {name}"));
        let author = self.author.iter().map(|author| format!("Author: {author}"));
        let lines = name.chain(author).chain(self.comments.iter().cloned());
        lines.flat_map(|line| short_lines(&line).map(String::from).collect::<Vec<_>>())
    }
}
