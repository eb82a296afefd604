//! Commands for copying cells, and for picking up a ghost to paste.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::file::{load, switch_rule};
use super::properties::table::*;
use crate::editor::document::{
    ClipboardText, Document, Ghost, LatestCopy, copy_as_text, rule_mismatch,
};
use crate::engine::Fill;
use crate::library::LibraryEntry;
use crate::pattern::Draft;
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum ClipboardCommand {
    /// Copies the selection, or else the whole pattern.
    Copy,
    Cut,
    /// Makes a ghost of any text that holds a pattern. A rule table alone changes the rule.
    Paste(ClipboardText),
    PasteFile(PathBuf),
    /// Makes a ghost of a built-in pattern. If the pattern needs another rule, and there is no
    /// unsaved work, it is opened instead.
    PickUp(&'static LibraryEntry),
}

impl ClipboardCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Copy => row("Copying", Nothing, Continue, Long, Skip),
            Self::Cut => row("Cutting", Cells, PauseIfSelected, Long, Skip),
            Self::Paste(_) | Self::PasteFile(_) => row("Pasting", Cells, Pause, Long, Skip),
            Self::PickUp(_) => row("Pasting", Pattern, Pause, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let draft = match self {
            Self::Copy => return copy(document, progress),
            Self::Cut => {
                document.preferences.latest_copy = None;
                if document.tools.selection.is_some() {
                    copy(document, progress)?;
                }
                let selected = document.tools.selected(&mut document.universe, progress);
                return selected.map_or(Ok(()), |mut selected| selected.fill("cut", Fill::Clear));
            }
            Self::Paste(text) => {
                let text = text.resolve(document.preferences.latest_copy.as_ref())?;
                let draft = Draft::read(text.as_bytes(), &document.tables(), progress);
                draft.context("Cannot paste")?
            }
            Self::PasteFile(path) => Draft::open(&path, &document.tables(), progress)
                .with_context(|| format!("Cannot paste {}", path.display()))?,
            Self::PickUp(entry) => {
                let mismatch = rule_mismatch(&entry.draft().rule(), document.universe.rule());
                if mismatch.is_some() && !document.is_unsaved() {
                    return load(document, entry.pattern().into(), progress);
                }
                entry.draft()
            }
        };
        if draft.is_only_a_rule {
            return switch_rule(document, &draft.rule(), progress);
        }
        let Document { universe, tools, events, .. } = document;
        tools.ghost = Some(Ghost::pick_up(draft, universe, events, progress)?);
        Ok(())
    }
}

fn copy(document: &mut Document, progress: &Progress) -> Result<()> {
    // If this copy fails, a paste must not use the previous copy.
    document.preferences.latest_copy = None;
    let pattern = document.excerpt(progress)?;
    let text = copy_as_text(&pattern, &document.events)?;
    let bounds = document.tools.selection.as_ref().zip(pattern.cells.bounds());
    let with_margins = bounds.map(|(selection, cells)| selection.bounds().translated(-cells.min()));
    document.preferences.latest_copy = Some(LatestCopy { text, with_margins });
    Ok(())
}
