//! Keeps the tabs in step with the layers of a running script.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::record::{Arrangement, ClosedTab, ScriptRecord};
use crate::editor::document::{Document, ScriptedLook};
use crate::editor::history::{Description, Direction, Operation, Revision};
use crate::editor::selection::Selection;
use crate::editor::tab::TabId;
use crate::editor::tabs::Tabs;
use crate::engine::Snapshot;
use crate::geometry::Rect;
use crate::pattern::{Info, Pattern};
use crate::progress::Progress;
use crate::script::{LayerId, LayerState, PatternCopy, Workspace};

/// What is known of one of the script's layers.
struct LayerTab {
    tab: TabId,
    /// The name and the description that the script last had for the layer.
    name: String,
    info: Info,
}

pub(super) struct ScriptRun {
    id: Revision,
    layers: BTreeMap<LayerId, LayerTab>,
    before: Arrangement,
    /// The user's tabs that the script has deleted.
    closed: Vec<ClosedTab>,
}

/// A script knows only a rectangle within the grid, so it gets the bounds of what is selected.
fn selection_for_script(document: &Document) -> Option<Rect> {
    let rects = document.tools.selection.as_ref()?.rects_on(document.universe.rule().topology());
    rects.into_iter().reduce(Rect::union)
}

fn layer_of(document: &Document, progress: &Progress) -> Result<LayerState> {
    let universe = &document.universe;
    let state = universe.state();
    let has_run = state.start < universe.generation();
    let start = if has_run { universe.start_snapshot(progress)? } else { None };
    let path = document.storage.sources.path(universe);
    Ok(LayerState {
        id: document.tab.into(),
        name: document.as_tab().title,
        path: path.map(std::path::absolute).transpose()?,
        pattern: Some(universe.pattern(progress)?.into()),
        start: start.map(|start| Pattern::from(start).into()),
        selection: selection_for_script(document),
        colours: document.scripted_look().and_then(|look| Some(look.colours.as_ref()?.to_vec())),
        ..LayerState::default()
    })
}

fn snapshot_of(copy: PatternCopy) -> Snapshot {
    copy.into_pattern().into()
}

impl ScriptRun {
    /// Starts a run, and returns the tabs as the script's layers.
    pub fn begin(
        tabs: &mut Tabs,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(Self, Workspace)> {
        tabs.stop_comparing();
        front.tools.ghost = None;
        let documents = tabs.in_order(front);
        let states = documents.iter().map(|document| layer_of(document, progress));
        let states = states.collect::<Result<Vec<_>>>()?;
        let layers = documents.iter().zip(&states).map(|(document, state)| {
            let info = Info::clone(&document.universe.state().description.info);
            (state.id, LayerTab { tab: document.tab, name: state.name.clone(), info })
        });
        let before = Arrangement::of(tabs, front);
        let run =
            Self { id: Revision::fresh(), layers: layers.collect(), before, closed: Vec::new() };
        let current = documents.iter().take_while(|document| document.tab != front.tab).count();
        Ok((run, Workspace::new(states, current)))
    }

    /// Opens, changes and closes tabs to match the script's layers.
    pub fn update(
        &mut self,
        workspace: Workspace,
        tabs: &mut Tabs,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        let mut order = Vec::new();
        for state in workspace.layers {
            let layer = self.layers.entry(state.id).or_insert_with(|| LayerTab {
                tab: tabs.new_id(),
                name: "untitled".into(),
                info: Info::default(),
            });
            if layer.tab != front.tab && tabs.background.iter().all(|each| each.tab != layer.tab) {
                tabs.background.push(front.blank_for(layer.tab)?);
            }
            let mut documents = tabs.background.iter_mut().chain([&mut *front]);
            let document = documents.find(|each| each.tab == layer.tab).expect("the tab is open");
            layer.update(state, document, Operation::Script(self.id), progress)?;
            order.push(layer.tab);
        }
        tabs.show(order[workspace.current], front, progress);
        let deleted = self.layers.extract_if(.., |_, layer| !order.contains(&layer.tab));
        for (_, LayerTab { tab, .. }) in deleted {
            if self.before.has(tab) {
                self.closed.extend(close_as_it_was(
                    tab,
                    Operation::Script(self.id),
                    tabs,
                    progress,
                )?);
            }
            for mut scratch in tabs.background.extract_if(.., |each| each.tab == tab) {
                scratch.storage.autosave.discard(scratch.universe.state().pattern);
            }
        }
        tabs.order = order;
        Ok(())
    }

    /// Makes the run one step of undo. Returns its record, unless it has changed nothing.
    pub fn end(self, tabs: &mut Tabs, front: &mut Document) -> Option<ScriptRecord> {
        let operation = Operation::Script(self.id);
        let after = Arrangement::of(tabs, front);
        let mut documents: Vec<_> = tabs.background.iter_mut().chain([front]).collect();
        if after == self.before
            && !documents.iter().any(|each| each.universe.is_amending(operation))
        {
            return None;
        }
        for document in &mut documents {
            // Undo and redo must be at hand in whichever tab is then in front.
            let is_concerned = [self.before.front, after.front].contains(&document.tab)
                || !self
                    .before
                    .selections
                    .contains(&(document.tab, document.tools.selection.clone()));
            // A change that was too large to undo must not seem to be undone.
            let is_beyond_undo =
                self.before.has(document.tab) && document.universe.is_amending(operation);
            if is_concerned && !is_beyond_undo && !document.universe.would_undo(operation) {
                document.universe.add_empty_step(Direction::Undo, operation);
            }
            // A background tab has no timer for this.
            _ = document.autosave_now(&Progress::default());
        }
        Some(ScriptRecord { id: self.id, other: self.before, closed: self.closed })
    }
}

/// Closes one of the user's tabs with the cells that it had before the script changed them.
fn close_as_it_was(
    tab: TabId,
    operation: Operation,
    tabs: &mut Tabs,
    progress: &Progress,
) -> Result<Option<ClosedTab>> {
    let is_changed = |each: &&mut Document| each.tab == tab && each.universe.would_undo(operation);
    if let Some(document) = tabs.background.iter_mut().find(is_changed) {
        document.universe.undo_or_redo(Direction::Undo, progress)?;
    }
    ClosedTab::close(tab, tabs, progress)
}

impl LayerTab {
    fn update(
        &mut self,
        state: LayerState,
        document: &mut Document,
        operation: Operation,
        progress: &Progress,
    ) -> Result<()> {
        let mut look = document.scripted_look().cloned().unwrap_or_default();
        if let Some(copy) = state.pattern {
            let description = self.description_for(&copy, document);
            if !document.universe.is_amending(operation) {
                document.set_work_aside(progress)?;
            }
            document.universe.load_or_amend(
                operation,
                &snapshot_of(copy),
                description,
                progress,
            )?;
            document.storage.sources.note_unsaved(&document.universe, state.path);
            document.statistics = Default::default();
        }
        if let Some(start) = state.start.filter(|_| document.universe.is_amending(operation)) {
            document.universe.set_start(snapshot_of(start));
        }
        if std::mem::replace(&mut self.name, state.name) != self.name {
            look.title = Some(self.name.clone()).filter(|name| name != "untitled");
        }
        let view = state.has_new_view.then(|| (Revision::fresh(), state.view));
        let colours = state.colours.map(Arc::from);
        document.set_scripted_look(ScriptedLook { view: view.or(look.view), colours, ..look });
        if state.selection != selection_for_script(document) {
            document.tools.selection = state.selection.map(Selection::from);
        }
        document.storage.schedule(&document.universe);
        Ok(())
    }

    /// The description for the script's new cells. Editing another person's pattern moves their
    /// credit to a comment, as drawing on it does, but running it does not.
    fn description_for(&mut self, pattern: &Pattern, document: &Document) -> Description {
        if std::mem::replace(&mut self.info, pattern.info.clone()) != self.info {
            let user = document.preferences.author.as_deref();
            return Description::opened(self.info.clone().into(), user);
        }
        let mut description = document.universe.state().description.clone();
        if pattern.generation == document.universe.generation() {
            description.withdraw_credit();
        }
        description
    }
}
