//! The document: all that belongs to one tab.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::preferences::Preferences;
use super::selection;
use super::statistics::Statistics;
use super::tools::Tools;
use crate::editor::event::Events;
use crate::editor::history::{Description, Operation, PatternId, Released, UndoableUniverse};
use crate::editor::persistence::{Autosave, Mention, Storage};
use crate::editor::{Tab, TabId};
use crate::engine::{EngineError, Engines, Snapshot, Soup};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::TableSources;

/// The side of a soup along an unbounded axis.
const OPEN_SOUP_SIDE: i64 = 512;

pub(in crate::editor) struct Document {
    pub tab: TabId,
    pub universe: UndoableUniverse,
    pub statistics: Statistics,
    pub storage: Storage,
    pub tools: Tools,
    /// How many patterns have been opened.
    pub opened: u64,
    pub preferences: Preferences,
    /// The pattern that was forked from another tab's.
    fork: Option<PatternId>,
    pub events: Events,
}

impl Document {
    /// An empty plane. Undo and the timeline keep within `history_limit`.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        autosave: Autosave,
        events: Events,
    ) -> Result<Self, EngineError> {
        let universe = UndoableUniverse::new(engines, history_limit, events.clone())?;
        Ok(Self {
            tab: autosave.tab,
            storage: Storage::new(&universe, autosave),
            universe,
            statistics: Statistics::default(),
            tools: Tools::new(events.clone()),
            opened: 0,
            preferences: Preferences::default(),
            fork: None,
            events,
        })
    }

    /// One for a new tab: a `fork` of the pattern as it stands, or else an empty plane under its rule.
    pub fn for_tab(
        &self,
        tab: TabId,
        history_limit: Bytes,
        fork: bool,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let universe = &self.universe;
        let autosave = self.storage.autosave.for_tab(tab);
        let mut new =
            Self::new(universe.engines().clone(), history_limit, autosave, self.events.clone())?;
        if !fork {
            let plane = Snapshot { rule: universe.rule().unbounded(), ..Snapshot::default() };
            return new.replace(&plane, Description::default(), None, progress).map(|()| new);
        }
        new.replace(
            &universe.snapshot(progress)?,
            universe.state().description.clone(),
            None,
            progress,
        )?;
        new.fork = Some(new.universe.state().pattern);
        new.opened = self.opened;
        new.tools.selection = self.tools.selection;
        if self.is_unsaved() {
            new.storage.files.note_unsaved(&new.universe, None);
            new.storage.schedule(&new.universe);
        }
        Ok(new)
    }

    /// See [`UndoableUniverse::revive`].
    pub fn revive(&mut self, engines: &Engines, released: Released) -> Result<(), EngineError> {
        self.universe.revive(engines, released)?;
        self.storage.schedule(&self.universe);
        self.recount()
    }

    pub fn as_tab(&self) -> Tab {
        let state = self.universe.state();
        let path = self.storage.files.path(&self.universe);
        let file_name = path.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name = file_name.as_deref().or(state.description.info.name());
        let number = self.tab.number();
        let is_fork = path.is_none() && self.fork == Some(state.pattern);
        let title = match name {
            Some(name) if is_fork => format!("Fork {number} of {name}"),
            Some(name) => name.into(),
            None if is_fork => format!("Fork {number}"),
            None if number == 1 => "Untitled".into(),
            None => format!("Untitled {number}"),
        };
        Tab { id: self.tab, title, is_unsaved: self.is_unsaved() }
    }

    pub fn is_unsaved(&self) -> bool {
        self.storage.files.is_unsaved(&self.universe)
    }

    /// Where a rule's name is looked up.
    pub fn tables(&self) -> TableSources {
        self.universe.rule().add_table_in_use(self.preferences.tables.clone())
    }

    pub fn recount(&mut self) -> Result<(), EngineError> {
        self.statistics.count(&mut self.universe)
    }

    pub fn count_selection(&mut self) -> Result<(), EngineError> {
        self.tools
            .selection
            .map_or(Ok(()), |rect| self.statistics.count_within(&mut self.universe, rect))
    }

    pub fn keep_work(&mut self, progress: &Progress) -> Result<(), EngineError> {
        self.storage.keep_work(&mut self.universe, progress)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    pub fn set_work_aside(&mut self, progress: &Progress) -> Result<(), EngineError> {
        self.storage.set_work_aside(&mut self.universe, Mention::Once, progress)
    }

    /// The selection, or with none the whole pattern, as a pattern of its own.
    pub fn excerpt(&self, progress: &Progress) -> Result<Pattern, EngineError> {
        let Some(rect) = self.tools.selection else { return self.universe.pattern(progress) };
        let Snapshot { rule, generation, cells, .. } =
            selection::excerpt(&self.universe, rect, progress)?;
        Ok(Pattern { cells: Arc::unwrap_or_clone(cells), rule, generation, ..Pattern::default() })
    }

    /// Starts again from generation 0 on the same grid, empty or with a soup. That throws a
    /// drawing away on purpose, so the next one takes its recovery file.
    pub fn restart(&mut self, soup: Option<Soup>, progress: &Progress) -> Result<(), EngineError> {
        let rule = self.universe.rule().clone();
        let size = rule.topology().size().map(|side| if side == 0 { OPEN_SOUP_SIDE } else { side });
        let operation = Operation::Other(if soup.is_some() { "random fill" } else { "clear" });
        let soup = soup.map(|soup| (Rect::centred(size), soup));
        let snapshot = Snapshot { rule, soup, ..Snapshot::default() };
        self.universe.load(operation, &snapshot, Description::default(), progress)?;
        self.storage.files.note_opened(&self.universe, None);
        Ok(())
    }

    /// Puts another pattern in place of this one, as one step of undo.
    pub fn replace(
        &mut self,
        snapshot: &Snapshot,
        description: Description,
        path: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.universe.load(Operation::Load, snapshot, description, progress)?;
        self.storage.files.note_opened(&self.universe, path);
        (self.tools.selection, self.tools.ghost, self.statistics) = Default::default();
        self.opened += 1;
        // The camera is set by the first status of this pattern that the window sees.
        self.recount()
    }
}
