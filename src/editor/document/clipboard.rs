//! Copying cells as text.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::cells::Region;
use crate::editor::event::{Event, Events};
use crate::geometry::Rect;
use crate::numbers::counted;
use crate::pattern::{Format, Pattern};

/// More cells than this make over 100 MB of text, which clipboards do not carry.
const MAX_RLE_CELLS: u128 = 1 << 26;
/// The most bytes that the cells may take in memory: as chunks for RLE, or as a macrocell's tree.
const MAX_COPY_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) enum ClipboardText {
    /// Text that was read from the desktop's clipboard.
    Read(Arc<str>),
    /// The text of the latest copy or cut, which has not reached the desktop's clipboard yet.
    LatestCopy,
}

impl<Text: Into<Arc<str>>> From<Text> for ClipboardText {
    fn from(text: Text) -> Self {
        Self::Read(text.into())
    }
}

/// What the latest copy or cut has put on the clipboard.
#[derive(Clone)]
pub(in crate::editor) struct LatestCopy {
    pub text: Arc<str>,
    /// The selection's bounds, counted from the corner of its cells. The text has no margins.
    pub with_margins: Option<Rect>,
}

impl ClipboardText {
    pub(in crate::editor) fn resolve(self, latest_copy: Option<&LatestCopy>) -> Result<Arc<str>> {
        match self {
            Self::Read(text) => Ok(text),
            Self::LatestCopy => Ok(latest_copy.context("Nothing was copied")?.text.clone()),
        }
    }
}

/// Sends the pattern to the desktop's clipboard, and returns its text.
pub(in crate::editor) fn copy_as_text(pattern: &Pattern, events: &Events) -> Result<Arc<str>> {
    let population = pattern.cells.population();
    ensure!(population > 0, "There are no cells to copy");
    let (format, name) = match pattern.cells.bytes_to_list() {
        ..=MAX_COPY_BYTES if population <= MAX_RLE_CELLS => (Format::Rle, "RLE"),
        _ => (Format::Macrocell, "a macrocell"),
    };
    ensure!(
        format == Format::Rle
            || matches!(&pattern.cells, Region::Tree(tree) if tree.bytes() <= MAX_COPY_BYTES),
        "{population} cells are too many for the clipboard; save a file instead"
    );
    let mut text = Vec::new();
    pattern.write(&mut text, format)?;
    let text = String::from_utf8(text)?;
    let kept = text.as_str().into();
    events.send(Event::Copied(text));
    let live = pattern.rule.marks().map_or(population, |_| pattern.cells.odd_cells().population());
    let marks = match population - live {
        0 => String::new(),
        marks => format!(" and {}", counted(marks, "mark")),
    };
    events.notice(format!("The clipboard holds {}{marks} as {name}", counted(live, "cell")));
    Ok(kept)
}
