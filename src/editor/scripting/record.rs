//! Undoes and redoes a script in all the tabs at once.
//!
//! Each tab that the script changed has one entry for it in its own history. What no single tab can
//! keep is here: which tabs were open, in what order, which was in front, and their selections.

use std::path::PathBuf;

use anyhow::Result;

use crate::editor::commands::{Command, UndoCommand};
use crate::editor::document::{Document, ScriptedLook};
use crate::editor::history::{Description, Direction, Operation, Revision};
use crate::editor::persistence::Mention;
use crate::editor::selection::Selection;
use crate::editor::tab::TabId;
use crate::editor::tabs::Tabs;
use crate::engine::Snapshot;
use crate::progress::Progress;

/// All that is needed to open a tab again, in main memory.
pub(super) struct ClosedTab {
    tab: TabId,
    snapshot: Snapshot,
    description: Description,
    path: Option<PathBuf>,
    is_unsaved: bool,
    look: ScriptedLook,
}

impl ClosedTab {
    /// Closes a background tab. As with any tab, its unsaved work stays in its recovery file.
    pub fn close(tab: TabId, tabs: &mut Tabs, progress: &Progress) -> Result<Option<Self>> {
        let Some(document) = tabs.background.iter_mut().find(|each| each.tab == tab) else {
            return Ok(None);
        };
        let closed = Self {
            tab,
            snapshot: document.universe.snapshot(progress)?,
            description: document.universe.state().description.clone(),
            path: document.storage.sources.path(&document.universe).map(Into::into),
            is_unsaved: document.is_unsaved(),
            look: document.scripted_look().cloned().unwrap_or_default(),
        };
        document.storage.set_work_aside(&mut document.universe, Mention::Never, progress)?;
        tabs.background.retain(|each| each.tab != tab);
        Ok(Some(closed))
    }

    fn reopen(&self, front: &Document, progress: &Progress) -> Result<Document> {
        let mut document = front.blank_for(self.tab)?;
        document.replace(&self.snapshot, self.description.clone(), self.path.clone(), progress)?;
        if self.is_unsaved {
            document.storage.sources.note_unsaved(&document.universe, self.path.clone());
        }
        document.set_scripted_look(self.look.clone());
        Ok(document)
    }
}

/// The order of the tabs, their selections, and the one in front.
#[derive(PartialEq)]
pub(super) struct Arrangement {
    pub selections: Vec<(TabId, Option<Selection>)>,
    pub front: TabId,
}

impl Arrangement {
    pub fn of(tabs: &Tabs, front: &Document) -> Self {
        let in_order = tabs.in_order(front).into_iter();
        Self {
            selections: in_order.map(|each| (each.tab, each.tools.selection.clone())).collect(),
            front: front.tab,
        }
    }

    pub fn has(&self, tab: TabId) -> bool {
        self.selections.iter().any(|&(other, _)| other == tab)
    }
}

pub(super) struct ScriptRecord {
    pub id: Revision,
    /// The arrangement before the script, or after it once the script has been undone.
    pub other: Arrangement,
    /// The tabs of `other` that are not open now.
    pub closed: Vec<ClosedTab>,
}

impl ScriptRecord {
    /// Changes to the other arrangement. A tab that has been changed since is left as it is.
    pub fn apply(
        &mut self,
        direction: Direction,
        tabs: &mut Tabs,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        let operation = Operation::Script(self.id);
        let present = Arrangement::of(tabs, front);
        let command =
            if direction == Direction::Undo { UndoCommand::Undo } else { UndoCommand::Redo };
        let mut to_close = Vec::new();
        for document in tabs.background.iter_mut().chain([&mut *front]) {
            if document.universe.next_operation(direction) != Some(operation) {
                continue;
            } else if let Some((_, selection)) =
                self.other.selections.iter().find(|(tab, _)| *tab == document.tab)
            {
                let had_view = document.has_scripted_view();
                Command::from(command.clone()).execute(document, progress)?;
                // The camera is where the script wanted it, which may be far from these cells.
                if had_view || document.has_scripted_view() {
                    document.patterns_opened += 1;
                    document.recount()?;
                }
                document.tools.selection = selection.clone();
                document.autosave_now(progress)?;
            } else {
                to_close.push(document.tab);
            }
        }
        while let Some(closed) = self.closed.last() {
            let mut document = closed.reopen(front, progress)?;
            document.universe.add_empty_step(direction.opposite(), operation);
            let selection = self.other.selections.iter().find(|(tab, _)| *tab == closed.tab);
            document.tools.selection = selection.and_then(|(_, selection)| selection.clone());
            document.autosave_now(progress)?;
            tabs.background.push(document);
            self.closed.pop();
        }
        tabs.order = self.other.selections.iter().map(|&(tab, _)| tab).collect();
        tabs.show(self.other.front, front, progress);
        self.other = present;
        for tab in to_close {
            self.closed.extend(ClosedTab::close(tab, tabs, progress)?);
        }
        Ok(())
    }
}
