//! Copying cells as text.

use anyhow::{Result, ensure};

use crate::cells::Region;
use crate::editor::event::{Event, Events};
use crate::pattern::{Format, Pattern};

/// More cells than this make over 100 MB of text, which clipboards do not carry.
const MOST_COPIED: u128 = 1 << 26;
/// A tree that would take more than this as chunks is copied as a macrocell.
const MOST_UNFOLDED: u64 = 64 << 20;

pub(super) fn copy(pattern: &Pattern, events: &Events) -> Result<()> {
    let population = pattern.cells.population();
    ensure!(population > 0, "There are no cells to copy");
    let (format, name) = match pattern.cells.bytes_to_list() {
        ..=MOST_UNFOLDED if population <= MOST_COPIED => (Format::Rle, "RLE"),
        _ => (Format::Macrocell, "a macrocell"),
    };
    ensure!(
        format == Format::Rle
            || matches!(&pattern.cells, Region::Tree(tree) if tree.bytes() <= MOST_UNFOLDED),
        "{population} cells are too many for the clipboard; save a file instead"
    );
    let mut text = Vec::new();
    pattern.write(&mut text, format)?;
    events.send(Event::Copied(String::from_utf8(text)?));
    events.notice(format!("The clipboard holds {population} cells as {name}"));
    Ok(())
}
