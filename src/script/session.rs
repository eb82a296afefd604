//! Everything that a running script's commands act on.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::directories::Directories;
use super::error::Result;
use super::host::{Host, Question, ScriptMessage};
use super::layer::{LayerCells, LayerContents, Layers, News};
use super::options::Options;
use super::process::ScriptLaunch;
use super::workspace::{LayerState, Workspace};
use crate::engine::{EngineChoice, Engines};
use crate::geometry::Point;
use crate::gpu::AdapterChoice;
use crate::progress::Progress;
use crate::rule::TableSources;

/// The host is asked for input at most this often. Scripts ask in their innermost loops.
const INPUT_INTERVAL: Duration = Duration::from_millis(2);

/// What the user has done in the window, as far as the script has heard.
#[derive(Default)]
pub(super) struct UserInput {
    pub events: VecDeque<String>,
    pub pointer: Option<Point>,
    /// Whether the script has asked for clicks and keys.
    pub is_listening: bool,
    /// When the host was last asked, and whether the script was listening then.
    asked: Option<(Instant, bool)>,
    /// When the script first asked for an event, and the revision of the cells at that time.
    pub waiting_since: Option<(Instant, u64)>,
}

pub(crate) struct Session {
    pub(super) layers: Layers,
    /// The cells that `evolve` and `advance` work on.
    pub(super) scratch: LayerCells,
    pub(super) host: Box<dyn Host + Send>,
    /// Cancelling this stops the script at its next command, or in the middle of a long one.
    pub progress: Progress,
    /// Whether the user has stopped the script, or has cancelled a question.
    pub(super) was_stopped: bool,
    /// An error that the script has caught, and has asked to have reported at its end.
    pub(super) deferred_error: Option<String>,
    /// How this script was started, which is also how to start those that it opens.
    pub(super) launch: ScriptLaunch,
    pub(super) directories: Directories,
    pub(super) tables: TableSources,
    pub(super) options: Options,
    pub(super) input: UserInput,
    pub(super) viewport: UVec2,
    pub(super) cursor: &'static str,
    /// Whether the host is updated after every command.
    pub(super) updates_itself: bool,
    pub(super) started: Instant,
    /// The remarks that have been made, so that none is made twice.
    remarks: Vec<&'static str>,
    /// The workspace that the host has, without its cells.
    shown: Option<Workspace>,
}

impl Session {
    pub fn new(
        launch: ScriptLaunch,
        workspace: Workspace,
        host: Box<dyn Host + Send>,
        progress: Progress,
    ) -> Result<Self> {
        let engines = Engines::new(AdapterChoice::default(), EngineChoice::Auto);
        let Workspace { layers, current, viewport, options } = workspace;
        let with_folder = |tables: TableSources, folder: &PathBuf| tables.with_folder(folder);
        Ok(Self {
            layers: Layers::new(layers, current, engines.clone(), &progress.uncancellable())?,
            scratch: LayerCells::new(engines),
            host,
            progress,
            was_stopped: false,
            deferred_error: None,
            directories: Directories::new(launch.module_folders.clone()),
            tables: launch.rule_folders.iter().rfold(TableSources::usual(), with_folder),
            launch,
            options: Options { values: options, ..Options::default() },
            input: UserInput::default(),
            viewport,
            cursor: "Draw",
            updates_itself: false,
            started: Instant::now(),
            remarks: Vec::new(),
            shown: None,
        })
    }

    /// The contents of the current layer, and the progress that work on them needs.
    #[inline]
    pub(super) fn contents(&mut self) -> (&mut LayerContents, &Progress) {
        (self.layers.contents(), &self.progress)
    }

    /// The cells of the current layer, and the progress that work on them needs.
    #[inline]
    pub(super) fn cells(&mut self) -> (&mut LayerCells, &Progress) {
        (&mut self.layers.contents().cells, &self.progress)
    }

    /// The places where a rule's name is looked up, including the current rule's own table.
    pub(super) fn tables(&mut self) -> TableSources {
        self.layers.contents().cells.rule().add_table_in_use(self.tables.clone())
    }

    /// Lets commands run again after a stop, so that the script can tidy up.
    pub fn resume(&mut self) {
        if self.progress.is_cancelled() {
            self.was_stopped = true;
            self.progress = self.progress.renewed();
        }
    }

    /// Tells the user something about the script, unless that has been said already.
    pub(super) fn remark_once(&mut self, text: &'static str) {
        if !self.remarks.contains(&text) {
            self.remarks.push(text);
            self.host.tell(ScriptMessage::Remark(text.into()));
        }
    }

    /// Asks the user, who first gets to see the layers as they are now.
    pub(super) fn ask(&mut self, question: Question) -> Result<Option<String>> {
        self.update()?;
        let answer = self.host.ask(question, &self.progress);
        self.progress.check()?;
        Ok(answer)
    }

    /// Hears from the window what the user has done, unless it was asked a moment ago.
    pub(super) fn poll_input(&mut self) {
        let is_listening = self.input.is_listening;
        let is_recent = |(at, was_listening): (Instant, bool)| {
            was_listening == is_listening && at.elapsed() < INPUT_INTERVAL
        };
        if !self.host.has_window() || self.input.asked.is_some_and(is_recent) {
            return;
        }
        let input = self.host.input(is_listening);
        self.input.asked = Some((Instant::now(), is_listening));
        self.input.events.extend(input.events);
        self.input.pointer = input.pointer;
        // The window's view is of another layer, if the script has changed layers unseen.
        let current = self.layers.current();
        if let Some((view, viewport)) = input.view {
            self.viewport = viewport;
            if self.shown.as_ref().is_none_or(|shown| shown.current == current) {
                self.layers.layer().follow_view(view);
            }
        }
    }

    pub(super) fn workspace_of(&self, layers: Vec<LayerState>) -> Workspace {
        let options = self.options.values.clone();
        Workspace { layers, current: self.layers.current(), viewport: self.viewport, options }
    }

    /// Shows the layers in the window, if there is one and they have changed.
    pub(super) fn update(&mut self) -> Result {
        if !self.host.has_window() {
            return Ok(());
        }
        let layers = self.layers.export_news(News::InView, &self.progress)?;
        let workspace = self.workspace_of(layers);
        if self.shown.as_ref() != Some(&workspace) {
            let mut shown = workspace.clone();
            for layer in &mut shown.layers {
                layer.pattern = None;
                layer.has_new_view = false;
            }
            self.shown = Some(shown);
            self.host.update(workspace);
        }
        Ok(())
    }

    /// Hands the host all that it lacks, at the end of the script.
    pub(super) fn hand_over(&mut self) -> Result {
        let news = if self.host.has_window() { News::AllWithStarts } else { News::All };
        let layers = self.layers.export_news(news, &Progress::default())?;
        self.host.update(self.workspace_of(layers));
        Ok(())
    }
}
