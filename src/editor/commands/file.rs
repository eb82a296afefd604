//! Commands on the pattern as a whole: opening it, describing it and saving it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::properties::table::*;
use crate::editor::document::{ClipboardText, Document};
use crate::editor::event::Event;
use crate::editor::history::{Description, DescriptionEdit};
use crate::editor::persistence::{rename_pattern, save_as_new};
use crate::editor::tab::TabId;
use crate::engine::Snapshot;
use crate::pattern::{self, Draft, Info, PatternError};
use crate::progress::Progress;
use crate::rule::Rule;

/// A pattern or a soup that is ready to be opened, from a file or from the command line.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadedPattern {
    pub snapshot: Snapshot,
    pub info: Info,
    /// Notices of what had to be changed while the pattern was read.
    pub warnings: Vec<String>,
    pub path: Option<PathBuf>,
    /// Whether the pattern is a soup whose size the user did not choose.
    pub has_default_size: bool,
}

impl From<Snapshot> for LoadedPattern {
    fn from(snapshot: Snapshot) -> Self {
        Self { snapshot, ..Self::default() }
    }
}

impl From<pattern::Pattern> for LoadedPattern {
    fn from(pattern: pattern::Pattern) -> Self {
        let pattern::Pattern { cells, rule, generation, info, warnings } = pattern;
        Self { info, warnings, ..Snapshot::of_cells(rule, generation, cells).into() }
    }
}

#[derive(Clone)]
pub(crate) enum FileCommand {
    /// Empties the grid, and starts again from generation 0.
    Clear,
    Load(Box<LoadedPattern>),
    /// Opens a file. A file with only a rule table changes the rule, and keeps the cells.
    Open(PathBuf),
    /// Opens any text that holds a pattern, with its rule, grid and comments.
    OpenText(ClipboardText),
    /// Opens a recovery file, whose pattern still counts as unsaved.
    Recover(PathBuf),
    /// Changes the pattern's name, author, comments or labels.
    EditDescription(DescriptionEdit),
    Save {
        tab: TabId,
        path: PathBuf,
        /// Whether to save without asking, even if the format cannot hold all of the pattern.
        accepts_loss: bool,
    },
    /// Saves the selection, or else the whole pattern, as a new file in the user's library.
    AddToLibrary {
        folder: PathBuf,
        name: String,
    },
    /// Gives a file of the user's library, and the pattern in it, another name.
    RenameInLibrary {
        path: PathBuf,
        name: String,
    },
    DeleteFromLibrary(PathBuf),
}

impl FileCommand {
    pub fn load(pattern: impl Into<LoadedPattern>) -> Self {
        Self::Load(Box::new(pattern.into()))
    }

    /// Saves the first tab.
    #[cfg(test)]
    pub fn save(path: PathBuf) -> Self {
        Self::Save { tab: TabId::default(), path, accepts_loss: false }
    }

    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Clear => row("Clearing", Pattern, Pause, Long, Skip),
            Self::Load(_) => row("Loading", Pattern, Pause, Long, Skip),
            Self::Open(_) | Self::OpenText(_) => row("Opening", Pattern, Pause, Long, Skip),
            Self::Recover(_) => row("Recovering", Pattern, Pause, Long, Skip),
            Self::EditDescription(_) => row("Writing", Cells, Pause, Brief, Keep),
            Self::Save { .. } => row("Saving", Nothing, Continue, Long, Keep),
            Self::AddToLibrary { .. }
            | Self::RenameInLibrary { .. }
            | Self::DeleteFromLibrary(_) => row("Saving", Nothing, Continue, Long, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, storage, preferences, events, .. } = document;
        match self {
            Self::Clear => document.restart(None, progress)?,
            Self::Load(pattern) => load(document, *pattern, progress)?,
            Self::Open(path) => match open(document, &path, progress) {
                Ok(()) => document.events.send(Event::Opened(path)),
                Err(error) => match error.downcast_ref().and_then(PatternError::choices) {
                    Some(choices) => {
                        document.events.send(Event::ChooseFromArchive(path, choices.into()))
                    }
                    None => return Err(error),
                },
            },
            Self::OpenText(text) => {
                let text = text.resolve(preferences.latest_copy.as_ref())?;
                let draft = Draft::read(text.as_bytes(), &document.tables(), progress);
                open_draft(document, draft, None, progress).context("Cannot open the clipboard")?;
            }
            Self::Recover(path) => {
                open(document, &path, progress)?;
                document.storage.sources.note_unsaved(&document.universe, None);
                document.universe.settle_credit();
                document.storage.autosave.take_over(path);
            }
            Self::EditDescription(edit) => {
                universe.edit_description(&edit)?;
                if let DescriptionEdit::Author(_) = edit {
                    preferences.author = universe.state().description.info.author().map(Into::into);
                }
            }
            Self::Save { path, .. } => {
                let pattern = universe.pattern(progress)?;
                events.notice(storage.save(universe, &pattern, &path, progress)?);
                events.send(Event::Saved(path));
                document.drop_scripted_title();
            }
            Self::AddToLibrary { folder, name } => {
                let mut pattern = document.excerpt(progress)?;
                ensure!(pattern.cells.population() > 0, "There are no cells to keep");
                pattern.info.set_name(&name);
                let path = save_as_new(&pattern, &folder, &name, progress)
                    .with_context(|| format!("Cannot keep it in {}", folder.display()))?;
                document.events.notice(format!("Kept in your library, as {}", path.display()));
            }
            Self::RenameInLibrary { path, name } => {
                let renamed = rename_pattern(&path, &name, &document.tables(), progress)
                    .with_context(|| format!("Cannot rename {}", path.display()))?;
                document.events.notice(format!("Renamed to {}", renamed.display()));
                document.events.send(Event::LibraryChanged);
            }
            Self::DeleteFromLibrary(path) => {
                std::fs::remove_file(&path)
                    .with_context(|| format!("Cannot delete {}", path.display()))?;
                events.notice(format!("Deleted {}", path.display()));
                events.send(Event::LibraryChanged);
            }
        }
        Ok(())
    }
}

fn open(document: &mut Document, path: &Path, progress: &Progress) -> Result<()> {
    let draft = Draft::open(path, &document.tables(), progress);
    open_draft(document, draft, Some(path), progress)
        .with_context(|| format!("Cannot open {}", path.display()))
}

fn open_draft(
    document: &mut Document,
    draft: Result<Draft, PatternError>,
    path: Option<&Path>,
    progress: &Progress,
) -> Result<()> {
    let draft = draft?;
    if draft.is_only_a_rule {
        return switch_rule(document, &draft.rule(), progress);
    }
    let pattern = LoadedPattern { path: path.map(Into::into), ..draft.into_pattern()?.into() };
    load(document, pattern, progress)
}

pub(super) fn load(
    document: &mut Document,
    pattern: LoadedPattern,
    progress: &Progress,
) -> Result<()> {
    document.set_work_aside(progress)?;
    let user = document.preferences.author.as_deref();
    let description = Description::opened(pattern.info.into(), user);
    document.replace(&pattern.snapshot, description, pattern.path, progress)?;
    pattern.warnings.into_iter().for_each(|warning| document.events.notice(warning));
    Ok(())
}

/// Switches to a rule that came with no pattern, and keeps the cells and their grid.
pub(super) fn switch_rule(document: &mut Document, rule: &Rule, progress: &Progress) -> Result<()> {
    let Document { universe, preferences, events, .. } = document;
    universe.set_rule(&rule.with_topology(universe.rule().topology())?, progress)?;
    preferences.tables = rule.add_opened_table(preferences.tables.clone());
    events.notice(format!("The rule is now {rule}"));
    rule.warning().into_iter().for_each(|warning| events.notice(warning));
    Ok(())
}
