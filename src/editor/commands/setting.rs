//! Commands for settings, which leave the pattern as it is.

use anyhow::Result;

use super::properties::table::*;
use crate::editor::document::{Document, PasteMode};
use crate::engine::EngineChoice;
use crate::progress::Progress;
use crate::rule::TableSources;

#[derive(Clone)]
pub(crate) enum SettingCommand {
    Engine(EngineChoice),
    /// Sets where rule tables are looked for.
    Tables(TableSources),
    /// Sets the name by which the user's own patterns are known.
    Author(Option<String>),
    PasteMode(PasteMode),
    /// Switches to the kernel that tuning has found.
    AdoptTuning,
}

impl SettingCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Engine(_) => row("Changing engines", Nothing, Continue, Long, Skip),
            Self::Tables(_) => row("Changing the rule", Nothing, Continue, Long, Keep),
            Self::Author(_) => row("Writing", Nothing, Continue, Long, Keep),
            Self::PasteMode(_) => row("Pasting", Nothing, Continue, Instant, Keep),
            Self::AdoptTuning => row("Switching kernels", Nothing, Continue, Unreported, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, preferences, .. } = document;
        match self {
            Self::Engine(choice) => universe.choose_engine(choice, progress)?,
            Self::Tables(tables) => preferences.tables = tables,
            Self::Author(author) => preferences.author = author,
            Self::PasteMode(mode) => preferences.paste_mode = mode,
            // If there is no room for a second copy of the cells, the old kernel stays in use.
            Self::AdoptTuning => _ = universe.adopt_tuning(progress),
        }
        Ok(())
    }
}
