//! Everything that the window shows of the editor, apart from the cells.

use std::num::NonZeroU64;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::{
    AnalysisResults, FloatingCells, Ghost, PasteMode, Populations, ScriptedLook, SelectionCount,
};
use super::history::{Description, PatternId, Revision};
use super::playback::Speed;
use super::selection::Selection;
use super::tab::{Tab, TabId};
use super::tabs::Obstacle;
use crate::engine::{EngineChoice, EngineKind, Extents};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::rule::{Rule, TableSources};

#[derive(Clone)]
pub(crate) struct Status {
    pub rule: Rule,
    /// The places where the names of other rules are looked up.
    pub tables: TableSources,
    pub generation: u64,
    /// The latest population and bounding box, which lag behind the generation while running.
    pub extents: Extents,
    /// A rectangle that holds every cell.
    pub loose_bounds: Rect,
    pub timeline: RangeInclusive<u64>,
    pub selection: Option<Selection>,
    /// The generation at which the selection last changed.
    pub selected_at: u64,
    /// The latest count of the selection, which may be of an earlier selection or generation.
    pub selection_count: Option<SelectionCount>,
    /// Whether the latest edit has moved, turned, stepped or pasted the selection.
    pub has_selection_landed: bool,
    pub floating: Option<FloatingCells>,
    pub ghost: Option<Ghost>,
    /// Whether a paste has been asked for, and has yet to make its ghost.
    pub awaits_ghost: bool,
    pub paste_mode: PasteMode,
    /// The object that has made the last command fail. On a ghost, it counts from its corner.
    pub at_fault: Option<Rect>,

    pub is_running: bool,
    /// Whether a script is running, during which only the script changes the tabs.
    pub has_script: bool,
    pub scripted_look: ScriptedLook,
    pub speed: Speed,
    pub step_size: NonZeroU64,
    pub is_doubling: bool,
    /// The measured speed, in generations a second.
    pub speed_reached: Option<f64>,
    /// The engine that holds the cells now.
    pub engine: EngineKind,
    pub engine_choice: EngineChoice,

    pub description: Description,
    /// The pattern's identity, which changes whenever the generations are counted afresh.
    pub pattern: PatternId,
    /// The tab in front.
    pub tab: TabId,
    pub tabs: Vec<Tab>,
    /// Whether an empty tab has been asked for, and has yet to come to the front.
    pub awaits_tab: bool,
    /// The tab that the front tab is compared with, and why the differences cannot be shown, if so.
    pub compared: Option<(TabId, Option<Obstacle>)>,
    pub path: Option<PathBuf>,
    pub is_unsaved: bool,
    pub patterns_opened: u64,
    /// A revision that changes whenever the cells jump, as at a load or a step back.
    pub(super) continuity: Revision,

    /// The name of the operation that Undo would take back, such as "paste".
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    pub history_memory: Bytes,
    pub populations: Arc<Populations>,
    pub findings: AnalysisResults,
}

impl Status {
    /// Whether there is a ghost or one is on its way, so that keys should act on it.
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
