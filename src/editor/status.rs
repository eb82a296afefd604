//! All that the window shows of the editor, apart from the cells.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Findings, Ghost, PasteMode, Populations, SelectionCount};
use super::history::{Description, PatternId, Revision};
use super::playback::Speed;
use super::tab::{Tab, TabId};
use super::tabs::Obstacle;
use crate::engine::{EngineChoice, EngineKind, Extents};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::rule::{Rule, TableSources};

#[derive(Clone)]
pub(crate) struct Status {
    pub rule: Rule,
    /// Where the names of other rules are looked up.
    pub tables: TableSources,
    pub generation: u64,
    /// The last count, which lags behind the generation while running.
    pub extents: Extents,
    /// A rectangle that holds every cell.
    pub loose_bounds: Rect,
    pub timeline: RangeInclusive<u64>,
    pub selection: Option<Rect>,
    /// The last count, which may be of an earlier selection or generation.
    pub selected: Option<SelectionCount>,
    pub ghost: Option<Ghost>,
    /// A paste has been asked for, and has yet to make its ghost.
    pub awaits_ghost: bool,
    pub paste_mode: PasteMode,

    pub is_running: bool,
    pub speed: Speed,
    pub is_doubling: bool,
    /// The generations a second that it is really doing.
    pub speed_reached: Option<f64>,
    /// The one that has the cells now, and the one that was asked for.
    pub engine: EngineKind,
    pub engine_choice: EngineChoice,

    pub description: Description,
    /// Changes whenever the generations are counted afresh.
    pub pattern: PatternId,
    /// The one in front, and all of them.
    pub tab: TabId,
    pub tabs: Vec<Tab>,
    /// The tab that it is compared with, and what keeps the differences from being shown.
    pub compared: Option<(TabId, Option<Obstacle>)>,
    pub path: Option<PathBuf>,
    pub is_unsaved: bool,
    /// How many patterns have been opened in this tab.
    pub opened: u64,
    /// Changes whenever the cells are no continuation of those before.
    pub(super) continuity: Revision,

    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    pub history_memory: Bytes,
    pub populations: Arc<Populations>,
    pub findings: Findings,
}

impl Status {
    /// Whether keys are for a ghost.
    pub fn is_pasting(&self) -> bool {
        self.ghost.is_some() || self.awaits_ghost
    }

    pub fn is_compared_with(&self, tab: TabId) -> bool {
        self.compared.is_some_and(|(other, _)| other == tab)
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.path.as_deref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// The pattern's name, or else its file's.
    pub fn name(&self) -> Option<String> {
        self.description.info.name().map(String::from).or_else(|| self.file_name())
    }
}
