//! What the window starts with.

use std::path::PathBuf;

use crate::editor::Speed;
use crate::engine::{EngineChoice, GridEngine, Snapshot};
use crate::gpu::Choice;
use crate::pattern::Info;
use crate::rule::{Tables, Topology};
use crate::view::{Mode, Palette};

/// What the command line asks of the window. What it leaves out comes from the settings.
#[derive(Default)]
pub(crate) struct Launch {
    pub snapshot: Snapshot,
    pub info: Info,
    pub warnings: Vec<String>,
    pub path: Option<PathBuf>,
    /// The snapshot is a soup whose size nobody chose.
    pub size_for_adapter: bool,
    /// One that has several patterns, of which the user is to choose.
    pub archive: Option<PathBuf>,
    pub tables: Tables,
    pub palette: Option<Palette>,
    pub mode: Option<Mode>,
    pub speed: Option<Speed>,
    pub paused: bool,
    pub adapter: Choice,
    pub engine: EngineChoice,
}

impl Launch {
    /// On a real GPU, makes such a soup as large as will still run at the display's rate.
    pub(super) fn size_soup(&mut self, engine: &GridEngine) {
        let Snapshot { rule, soup: Some((_, soup)), .. } = &self.snapshot else { return };
        if self.size_for_adapter
            && !engine.gpu.is_software()
            && rule.local().is_some()
            && rule.topology().bounded().is_some()
        {
            let side = if engine.gpu.is_discrete() { 16_384 } else { 4096 };
            let Ok(grid) = Topology::new(rule.topology().surface(), side, side) else { return };
            if let Ok(larger) =
                rule.on(grid).map(|rule| Snapshot::of_soup(rule, grid.extent(), *soup))
                && engine.check_room(&larger).is_ok()
            {
                self.snapshot = larger;
            }
        }
    }
}
