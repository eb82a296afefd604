//! LifeViewer's scripts, which stand in comments between `[[` and `]]`. They are kept, and only
//! their labels are acted on.

use std::ops::Range;

use super::text::one_line;
use crate::geometry::{MAX_COORDINATE, Point};

/// The commands that would have changed the cells.
const EDITS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];
/// The zooms that LifeViewer takes for a label, in hundredths.
const ZOOMS: [f64; 2] = [4.0, 6400.0];

/// Text that is centred on a cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub cell: Point,
    /// The pixels to a cell at which it has its usual size.
    pub zoom: f64,
    pub text: String,
}

impl Label {
    /// The comment that makes it.
    pub(super) fn script(&self) -> String {
        let zoom = (self.zoom * 100.0).round().clamp(ZOOMS[0], ZOOMS[1]) / 100.0;
        // A lone # would start one of LifeViewer's substitutions.
        let text = self
            .text
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('#', "##")
            .replace('\n', r"\n");
        one_line(&format!("[[ LABEL {} {} {zoom} \"{text}\" ]]", self.cell.x, self.cell.y))
    }
}

/// The words of all the scripts in `text`. A string is one word, with its quotes.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let mut in_script = false;
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].find(|c: char| !c.is_whitespace())?;
            let rest = &text[start..];
            let string = (in_script && rest.starts_with('"')).then(|| string_length(rest));
            end = start
                + string.unwrap_or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len());
            match &text[start..end] {
                bracket @ ("[[" | "]]") => in_script = bracket == "[[",
                _ if in_script => return Some(start..end),
                _ => {}
            }
        }
    })
}

/// That of the string that `text` starts with, if it is closed.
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

fn coordinate(word: &str) -> Option<i64> {
    let rounded = || {
        word.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(|number| number.round() as i64)
    };
    word.parse()
        .ok()
        .or_else(rounded)
        .filter(|number: &i64| number.unsigned_abs() <= MAX_COORDINATE as u64)
}

/// A `LABEL` command in some text.
pub(super) struct Found {
    pub label: Label,
    pub command: Range<usize>,
    pub coordinates: Range<usize>,
}

/// Those of `text`, in order. A command that is not well formed is passed over.
pub(super) fn labels(text: &str) -> Vec<Found> {
    let words: Vec<Range<usize>> =
        words(text).filter(|word| &text[word.clone()] != "FIXED").collect();
    let found = words.windows(5).filter_map(|words| {
        let [command, x, y, zoom, string] = [0, 1, 2, 3, 4].map(|n| &text[words[n].clone()]);
        (command == "LABEL").then_some(())?;
        // A negative zoom is so many cells to a pixel.
        let zoom = zoom.parse().ok().filter(|zoom: &f64| zoom.is_normal())?;
        let zoom = if zoom < 0.0 { -zoom.recip() } else { zoom };
        Some(Found {
            label: Label {
                cell: Point::new(coordinate(x)?, coordinate(y)?),
                zoom,
                text: unescaped(string)?,
            },
            command: words[0].start..words[4].end,
            coordinates: words[1].start..words[2].end,
        })
    });
    found.collect()
}

pub(super) fn warning(comments: &[String]) -> Option<String> {
    let text = comments.join("\n");
    let word = words(&text).map(|word| &text[word]).find(|word| EDITS.contains(word))?;
    Some(format!("its LifeViewer script is not run, so {word} changes no cells here"))
}
