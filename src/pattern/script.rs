//! LifeViewer's scripts, which are written in comments between `[[` and `]]`. They are kept as
//! text, and only their `LABEL` commands are acted on.

use std::ops::Range;

use super::text::one_line;
use crate::geometry::{MAX_COORDINATE, Point};

/// The commands that would have changed the cells.
const EDITING_COMMANDS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];
/// The lowest and highest zoom that LifeViewer accepts for a label, in hundredths.
const ZOOM_LIMITS: [f64; 2] = [4.0, 6400.0];

/// Text that is centred on a cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub cell: Point,
    /// The zoom, in pixels per cell, at which the label has its normal size.
    pub zoom: f64,
    pub text: String,
}

impl Label {
    /// The script that defines this label, as one line of comment.
    pub(super) fn script(&self) -> String {
        let zoom = (self.zoom * 100.0).round().clamp(ZOOM_LIMITS[0], ZOOM_LIMITS[1]) / 100.0;
        let text = self.text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        // A lone # would start one of LifeViewer's substitutions.
        let text = text.replace('#', "##");
        one_line(&format!("[[ LABEL {} {} {zoom} \"{text}\" ]]", self.cell.x, self.cell.y))
    }
}

/// The byte ranges of the words of all the scripts in `text`. A quoted string is one word.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let mut in_script = false;
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].find(|c: char| !c.is_whitespace())?;
            let rest = &text[start..];
            let is_string = in_script && rest.starts_with('"');
            let length =
                if is_string { string_length(rest) } else { rest.find(char::is_whitespace) };
            end = start + length.unwrap_or(rest.len());
            match &text[start..end] {
                bracket @ ("[[" | "]]") => in_script = bracket == "[[",
                _ if in_script => return Some(start..end),
                _ => {}
            }
        }
    })
}

/// The length in bytes, with quotes, of the string that starts `text`, or `None` if it is unclosed.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let is_closing = |byte: u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    Some(text.bytes().skip(1).position(is_closing)? + 2)
}

fn unescaped(string: &str) -> Option<String> {
    let inner = string.strip_prefix('"')?.strip_suffix('"')?.replace('\n', " ").replace("##", "#");
    let parts = inner.split(r"\\").map(|part| part.replace(r"\n", "\n").replace("\\\"", "\""));
    Some(parts.collect::<Vec<_>>().join("\\"))
}

/// Parses a coordinate, rounding a fraction to the nearest cell.
fn coordinate(word: &str) -> Option<i64> {
    let fraction = || word.parse::<f64>().ok().filter(|number| number.is_finite());
    let number = word.parse::<i64>().ok().or_else(|| Some(fraction()?.round() as i64))?;
    (number.unsigned_abs() <= MAX_COORDINATE as u64).then_some(number)
}

/// A `LABEL` command, with the byte ranges of the whole command and of its two coordinates.
pub(super) struct LabelCommand {
    pub label: Label,
    pub command: Range<usize>,
    pub coordinates: Range<usize>,
}

/// The `LABEL` commands in `text`, in order. A malformed command is skipped.
pub(super) fn labels(text: &str) -> Vec<LabelCommand> {
    let words: Vec<Range<usize>> =
        words(text).filter(|word| &text[word.clone()] != "FIXED").collect();
    let found = words.windows(5).filter_map(|words| {
        let [command, x, y, zoom, string] = [0, 1, 2, 3, 4].map(|n| &text[words[n].clone()]);
        (command == "LABEL").then_some(())?;
        // A zoom of -n means n cells to a pixel.
        let zoom = zoom.parse().ok().filter(|zoom: &f64| zoom.is_normal())?;
        let zoom = if zoom < 0.0 { -zoom.recip() } else { zoom };
        let cell = Point::new(coordinate(x)?, coordinate(y)?);
        Some(LabelCommand {
            label: Label { cell, zoom, text: unescaped(string)? },
            command: words[0].start..words[4].end,
            coordinates: words[1].start..words[2].end,
        })
    });
    found.collect()
}

/// A warning for the user, if a script in `comments` would have changed the cells.
pub(super) fn warning(comments: &[String]) -> Option<String> {
    let text = comments.join("\n");
    let word = words(&text).map(|word| &text[word]).find(|word| EDITING_COMMANDS.contains(word))?;
    Some(format!("its LifeViewer script is not run, so {word} changes no cells here"))
}
