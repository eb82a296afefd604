//! The document: everything that belongs to one tab.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use super::floating;
use super::preferences::Preferences;
use super::scripted_look::ScriptedLook;
use super::statistics::Statistics;
use super::tools::Tools;
use crate::cells::Region;
use crate::editor::event::Events;
use crate::editor::history::{Description, Operation, PatternId, UndoableUniverse};
use crate::editor::persistence::{Autosave, Mention, Storage};
use crate::editor::selection::Selection;
use crate::editor::{Tab, TabId};
use crate::engine::{EngineError, Engines, Snapshot, Soup};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Info, Label, Pattern};
use crate::progress::Progress;
use crate::rule::TableSources;

/// The side, in cells, of a soup along an unbounded axis.
const DEFAULT_SOUP_SIDE: i64 = 512;

pub(in crate::editor) struct Document {
    pub tab: TabId,
    pub universe: UndoableUniverse,
    pub statistics: Statistics,
    pub storage: Storage,
    pub tools: Tools,
    pub patterns_opened: u64,
    /// The generations in each of the user's steps, and between the pictures of a run.
    pub step_size: NonZeroU64,
    pub preferences: Preferences,
    /// The pattern that this tab started with, if it was forked from another tab.
    fork: Option<PatternId>,
    /// What a script has asked for, and the pattern that it was for.
    scripted_look: Option<(PatternId, ScriptedLook)>,
    pub events: Events,
}

impl Document {
    /// Creates a document with an empty plane. Undo and the timeline keep within `history_limit`.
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
            patterns_opened: 0,
            step_size: NonZeroU64::MIN,
            preferences: Preferences::default(),
            fork: None,
            scripted_look: None,
            events,
        })
    }

    /// Creates another tab's document. Its first pattern replaces nothing, so it is no step of undo.
    pub fn blank_for(&self, tab: TabId) -> Result<Self, EngineError> {
        let autosave = self.storage.autosave.for_tab(tab);
        let engines = self.universe.engines().clone();
        Self::new(engines, self.universe.history_limit(), autosave, self.events.clone())
    }

    /// Creates a new tab's document: a `fork` of the current cells, or an empty plane of this rule.
    pub fn for_tab(&self, tab: TabId, fork: bool, progress: &Progress) -> anyhow::Result<Self> {
        let universe = &self.universe;
        let mut new = self.blank_for(tab)?;
        if !fork {
            let plane = Snapshot { rule: universe.rule().unbounded(), ..Snapshot::default() };
            new.replace(&plane, Description::default(), None, progress)?;
            return Ok(new);
        }
        let description = universe.state().description.clone();
        new.replace(&universe.snapshot(progress)?, description, None, progress)?;
        new.fork = Some(new.universe.state().pattern);
        new.patterns_opened = self.patterns_opened;
        new.tools.selection = self.tools.selection.clone();
        new.step_size = self.step_size;
        if self.is_unsaved() {
            new.storage.sources.note_unsaved(&new.universe, None);
            new.storage.schedule(&new.universe);
        }
        Ok(new)
    }

    pub fn as_tab(&self) -> Tab {
        let state = self.universe.state();
        let path = self.storage.sources.path(&self.universe);
        let file_name = path.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let scripted = self.scripted_look().and_then(|look| look.title.as_deref());
        let name = scripted.or(file_name.as_deref()).or(state.description.info.name());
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

    /// How a script has asked for the pattern to be shown, unless another has taken its place.
    pub fn scripted_look(&self) -> Option<&ScriptedLook> {
        let (pattern, look) = self.scripted_look.as_ref()?;
        (*pattern == self.universe.state().pattern).then_some(look)
    }

    pub fn has_scripted_view(&self) -> bool {
        self.scripted_look().is_some_and(|look| look.view.is_some())
    }

    pub fn set_scripted_look(&mut self, look: ScriptedLook) {
        self.scripted_look = Some((self.universe.state().pattern, look));
    }

    /// Lets the tab be named after the file that it has just been saved to.
    pub fn drop_scripted_title(&mut self) {
        self.scripted_look.iter_mut().for_each(|(_, look)| look.title = None);
    }

    pub fn is_unsaved(&self) -> bool {
        self.storage.sources.is_unsaved(&self.universe)
    }

    /// The places where a rule's name is looked up, including the current rule's own table.
    pub fn tables(&self) -> TableSources {
        self.universe.rule().add_table_in_use(self.preferences.tables.clone())
    }

    pub fn recount(&mut self) -> Result<(), EngineError> {
        self.statistics.add_count(self.universe.generation(), self.universe.extents()?);
        Ok(())
    }

    pub fn count_selection(&mut self) -> Result<(), EngineError> {
        let Some(selection) = &self.tools.selection else { return Ok(()) };
        self.statistics.count_within(&mut self.universe, selection)
    }

    /// Sends unsaved work to the recovery thread, unless the thread already has it.
    pub fn autosave_now(&mut self, progress: &Progress) -> Result<(), EngineError> {
        self.storage.autosave_now(&mut self.universe, progress)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    pub fn set_work_aside(&mut self, progress: &Progress) -> Result<(), EngineError> {
        self.storage.set_work_aside(&mut self.universe, Mention::Once, progress)
    }

    /// The selection as a pattern of its own on an unbounded plane, or else the whole pattern.
    pub fn excerpt(&self, progress: &Progress) -> Result<Pattern, EngineError> {
        let Some(selection) = &self.tools.selection else { return self.universe.pattern(progress) };
        let cells = floating::read(&self.universe, selection, progress)?;
        let rule = self.universe.rule().unbounded();
        let mut info = Info::default();
        info.set_labels(&self.labels_in(selection));
        Ok(Pattern {
            cells,
            rule,
            generation: self.universe.generation(),
            info,
            ..Pattern::default()
        })
    }

    /// The labels on the selected cells, in the selection's coordinates.
    fn labels_in(&self, selection: &Selection) -> Vec<Label> {
        let pieces = Vec::from_iter(selection.pieces(self.universe.rule().topology()));
        let selected = |label: &Label| {
            let piece = pieces.iter().find(|piece| piece.cells.contains(label.cell))?;
            Some(label.translated(piece.seen_at.min() - piece.cells.min()))
        };
        self.universe.state().description.labels.iter().filter_map(selected).collect()
    }

    /// The generations at which the pattern's LifeViewer script pauses a run, and starts it again.
    /// They hold until the pattern is edited.
    pub fn stop_and_loop(&self) -> [Option<u64>; 2] {
        let state = self.universe.state();
        let setup = &state.description.setup;
        let at = |after: Option<NonZeroU64>| {
            state.start.checked_add(after?.get()).filter(|_| state.is_as_opened())
        };
        [at(setup.stop), at(setup.repeat)]
    }

    /// The cells of `rect`, or if there is a selection, only those of them that are selected.
    pub fn cells_within(&self, rect: Rect, progress: &Progress) -> Result<Region, EngineError> {
        let Some(selection) = &self.tools.selection else {
            return self.universe.read(rect, progress);
        };
        let parts = selection.parts().iter().filter_map(|part| part.intersection(rect));
        let read = |within| floating::read(&self.universe, &within, progress);
        Selection::of_objects(parts).map_or(Ok(Region::default()), read)
    }

    /// Starts again from generation 0 on the same grid, empty or with a soup. This discards the
    /// drawing on purpose, so the next drawing overwrites its recovery file.
    pub fn restart(&mut self, soup: Option<Soup>, progress: &Progress) -> Result<(), EngineError> {
        let rule = self.universe.rule().clone();
        let size =
            rule.topology().size().map(|side| if side == 0 { DEFAULT_SOUP_SIDE } else { side });
        let operation = Operation::Other(if soup.is_some() { "random fill" } else { "clear" });
        let soup = soup.map(|soup| (Rect::centred(size), soup));
        let snapshot = Snapshot { rule, soup, ..Snapshot::default() };
        self.universe.load(operation, &snapshot, Description::default(), progress)?;
        self.storage.sources.note_opened(&self.universe, None);
        Ok(())
    }

    /// Gives the pattern a new start, as a step of undo named `label`. It keeps its description
    /// and its file's name.
    pub fn start_from(
        &mut self,
        label: &'static str,
        start: &Snapshot,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let Self { universe, storage, .. } = self;
        let path = storage.sources.path(universe).map(Into::into);
        storage.set_earlier_drawing_aside(universe, progress)?;
        let description = universe.state().description.clone();
        universe.load(Operation::Other(label), start, description, progress)?;
        storage.sources.note_unsaved(universe, path);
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
        self.storage.sources.note_opened(&self.universe, path);
        self.tools.selection = None;
        self.tools.ghost = None;
        self.statistics = Statistics::default();
        self.step_size =
            self.universe.state().description.setup.step_size.unwrap_or(NonZeroU64::MIN);
        self.patterns_opened += 1;
        // Count now, since the window aims the camera from the first status of a new pattern.
        self.recount()
    }
}
