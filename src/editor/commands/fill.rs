//! Commands that change the cells inside the selection or outside it, and leave it where it is.

use anyhow::{Context, Result, ensure};

use super::properties::table::*;
use crate::editor::document::{ClipboardText, Document, SelectedCells};
use crate::engine::{Fill, Soup};
use crate::geometry::{Point, Rect};
use crate::pattern::Draft;
use crate::progress::Progress;
use crate::rule::{MARKED, Marks};

#[derive(Clone)]
pub(crate) enum FillCommand {
    Delete,
    Invert,
    /// Fills the selection with a soup. With no selection, a soup replaces the whole pattern.
    Randomise(Soup),
    /// Gives every selected cell this state.
    FillWith(u8),
    /// Marks the selected live cells. A plain rule becomes its History rule first.
    Mark,
    Unmark,
    /// Repeats the pattern in the selection all over it.
    Tile,
    /// Repeats a copied pattern, with its margins, from the selection's top-left corner.
    TileWith(ClipboardText),
    ClearOutside,
    /// Steps the cells outside the selection by one generation.
    AdvanceOutside,
}

impl FillCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Randomise(_) => row("Filling", Pattern, PauseIfSelectedElseRestart, Long, Skip),
            Self::AdvanceOutside => row("Stepping", Cells, PauseIfSelected, Brief, Skip),
            _ => row("Filling", Cells, PauseIfSelected, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        if let Self::Randomise(soup) = self
            && document.tools.selection.is_none()
        {
            return Ok(document.restart(Some(soup), progress)?);
        }
        let tables = document.tables();
        let Document { universe, tools, preferences, .. } = document;
        let Some(mut selected) = tools.selected(universe, progress) else { return Ok(()) };
        let rule = selected.universe.rule().clone();
        match self {
            Self::Delete => selected.fill("delete", Fill::Clear),
            Self::Invert => selected.fill("inversion", Fill::Invert),
            Self::Randomise(soup) => selected.fill("random fill", Fill::Soup(soup)),
            Self::FillWith(state) => selected.fill_with(rule.state_or_alive(state)),
            Self::Mark => mark(selected),
            Self::Unmark => {
                ensure!(rule.marks().is_some(), "Only a History or Super rule has marks");
                selected.set_live_cells("unmarking", 1)
            }
            Self::Tile => selected.tile_with_itself(),
            Self::TileWith(text) => {
                let latest = preferences.latest_copy.as_ref();
                let text = text.resolve(latest)?;
                let draft = Draft::read(text.as_bytes(), &tables, progress);
                let tile = draft.and_then(|draft| draft.into_raw_cells_under(&rule));
                let mut tile = tile.context("Cannot tile with the clipboard")?;
                ensure!(tile.cells.population() > 0, "That pattern has no cells");
                // The desktop may have changed the line endings of the text.
                let own =
                    latest.filter(|latest| latest.text.trim().lines().eq(text.trim().lines()));
                let rect = own.and_then(|own| own.with_margins);
                let rect = rect.unwrap_or(Rect::new(Point::ZERO, tile.size));
                let by = selected.selection.bounds().min() - rect.min();
                tile.cells.translate(by);
                selected.tile(&tile.cells, rect.translated(by))
            }
            Self::ClearOutside => selected.clear_outside(),
            Self::AdvanceOutside => selected.advance_outside(),
        }
    }
}

fn mark(mut selected: SelectedCells) -> Result<()> {
    let rule = selected.universe.rule();
    if rule.marks().is_none() {
        let history = rule.with_marks(Some(Marks::History)).context(
            "Only a two-state rule of range 1 can have marks, and not one whose background flashes",
        )?;
        selected.universe.set_rule(&history, selected.progress)?;
    }
    selected.set_live_cells("marking", MARKED)
}
