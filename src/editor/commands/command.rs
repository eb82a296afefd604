//! A command of any kind, and the steps that come before and after every one.

use anyhow::Result;

use super::properties::ChangeScope;
use super::properties::table::*;
use super::{
    ClipboardCommand, DrawCommand, FileCommand, FillCommand, PlaybackCommand, QueryCommand,
    RuleCommand, ScriptCommand, SelectionCommand, SettingCommand, TimeCommand, UndoCommand,
};
use crate::editor::document::Document;
use crate::editor::tab::{TabCommand, TabId};
use crate::progress::Progress;

/// Commands are carried out in order, each on the state that the one before it left.
#[derive(Clone, derive_more::From)]
pub(crate) enum Command {
    Playback(PlaybackCommand),
    Time(TimeCommand),
    Undo(UndoCommand),
    Draw(DrawCommand),
    Selection(SelectionCommand),
    Fill(FillCommand),
    Clipboard(ClipboardCommand),
    Rule(RuleCommand),
    File(FileCommand),
    Query(QueryCommand),
    Setting(SettingCommand),
    Tab(TabCommand),
    /// Opens a tab for a command that opens a pattern, and closes the tab again if that fails.
    #[from(skip)]
    InNewTab(FileCommand),
    Script(ScriptCommand),
}

impl Command {
    pub(in crate::editor) fn properties(&self) -> Properties {
        match self {
            Self::Playback(command) => command.properties(),
            Self::Time(command) => command.properties(),
            Self::Undo(command) => command.properties(),
            Self::Draw(command) => command.properties(),
            Self::Selection(command) => command.properties(),
            Self::Fill(command) => command.properties(),
            Self::Clipboard(command) => command.properties(),
            Self::Rule(command) => command.properties(),
            Self::File(command) | Self::InNewTab(command) => command.properties(),
            Self::Query(command) => command.properties(),
            Self::Setting(command) => command.properties(),
            Self::Script(command) => command.properties(),
            // If one of these were skipped, the commands after it would act on the wrong pattern.
            Self::Tab(TabCommand::Fork) => row("Forking", Pattern, Pause, Long, Keep),
            Self::Tab(_) => row("Changing tabs", Pattern, Pause, Long, Keep),
        }
    }

    /// The tab that the command is for, if it names one. That tab may no longer be in front.
    pub(in crate::editor) fn tab(&self) -> Option<TabId> {
        match *self {
            Self::File(FileCommand::Save { tab, .. })
            | Self::Query(QueryCommand::Capture { tab, .. }) => Some(tab),
            _ => None,
        }
    }

    /// Whether this command makes the one just before it pointless.
    pub(in crate::editor) fn supersedes(&self, earlier: &Self) -> bool {
        let both = |test: fn(&Self) -> bool| test(self) && test(earlier);
        both(|command| matches!(command, Self::Time(TimeCommand::Scrub(_))))
            || both(|command| matches!(command, Self::Selection(SelectionCommand::Select(_))))
    }

    /// Does the document's part of the command. The editor itself handles the player and the tabs.
    pub(in crate::editor) fn execute(
        self,
        document: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        let properties = self.properties();
        let before = document.universe.state();
        let pattern = before.pattern;
        let timeline_id = before.timeline_id;
        let generation = document.universe.generation();
        let selection = document.tools.selection.clone();
        let keeps_census = matches!(self, Self::Selection(SelectionCommand::SelectCounted(_)));
        document.tools.at_fault = None;
        // Autosave before long work, and after a run, when any change would lose the drawing.
        if generation > before.timeline.first() || !properties.is_brief() {
            document.autosave_now(progress)?;
        }

        let result = match self {
            Self::Playback(command) => command.execute(document, progress),
            Self::Time(command) => command.execute(document, progress),
            Self::Undo(command) => command.execute(document, progress),
            Self::Draw(command) => command.execute(document, progress),
            Self::Selection(command) => command.execute(document, progress),
            Self::Fill(command) => command.execute(document, progress),
            Self::Clipboard(command) => command.execute(document, progress),
            Self::Rule(command) => command.execute(document, progress),
            Self::File(command) | Self::InNewTab(command) => command.execute(document, progress),
            Self::Query(command) => command.execute(document, progress),
            Self::Setting(command) => command.execute(document, progress),
            Self::Tab(_) | Self::Script(_) => Ok(()),
        };

        let Document { universe, statistics, tools, storage, .. } = document;
        let state = universe.state();
        let changed = match () {
            () if state.pattern != pattern => ChangeScope::Pattern,
            () if state.timeline_id != timeline_id => ChangeScope::Cells,
            () if universe.generation() != generation => ChangeScope::Generation,
            () => ChangeScope::Nothing,
        };
        debug_assert!(changed <= properties.changes, "{} changed {changed:?}", properties.label);
        if changed >= ChangeScope::Cells {
            statistics.forget_from(state.timeline.first());
        }
        let topology = universe.rule().topology();
        tools.selection =
            tools.selection.take().and_then(|selection| selection.fitted_to(topology));
        if tools.selection != selection {
            tools.selected_at = universe.generation();
            let findings = &mut statistics.findings;
            findings.identity = None;
            findings
                .census
                .take_if(|census| !keeps_census && census.subject.selection != tools.selection);
        }
        storage.schedule(universe);
        result
    }
}
