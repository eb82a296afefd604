//! What the window starts with.

use std::path::PathBuf;

use super::settings::Settings;
use crate::editor::{Command, FileCommand, LoadedPattern, PlaybackCommand, SettingCommand, Speed};
use crate::engine::{Density, EngineChoice, GpuEngine, Snapshot};
use crate::gpu::AdapterChoice;
use crate::rule::{TableSources, Topology};
use crate::view::{Look, Mode, Palette};

/// What the command line asks of the window. What it leaves out comes from the settings.
#[derive(Default)]
pub(crate) struct Launch {
    pub pattern: LoadedPattern,
    /// A folder or an archive with several patterns, of which the user is to choose.
    pub collection: Option<PathBuf>,
    pub tables: TableSources,
    pub palette: Option<Palette>,
    pub mode: Option<Mode>,
    pub speed: Option<Speed>,
    pub paused: bool,
    pub adapter: AdapterChoice,
    pub engine: EngineChoice,
}

impl Launch {
    pub(super) fn look(&self, settings: &Settings) -> Look {
        Look {
            palette: self.palette.unwrap_or(settings.palette),
            mode: self.mode.unwrap_or(settings.mode),
            overrides_rules: self.palette.is_some(),
            has_fixed_levels: false,
            grid_lines: settings.grid_lines,
            repeats: settings.repeat_torus,
        }
    }

    fn density(&self) -> Option<Density> {
        self.pattern
            .snapshot
            .soup
            .map(|(_, soup)| soup.density)
            .filter(|density| density.share() > 0.0)
    }

    /// That of its soup, unless it was left to the rule.
    pub(super) fn chosen_density(&self) -> Option<Density> {
        self.density()
            .filter(|&density| density != Density::default_for(&self.pattern.snapshot.rule))
    }

    /// Those that load its pattern, and run it unless it is paused or blank.
    pub(super) fn into_commands(self) -> Vec<Command> {
        let runs = !self.paused
            && (self.density().is_some() || self.pattern.snapshot.cells.bounds().is_some());
        let loading = [
            SettingCommand::Tables(self.tables).into(),
            PlaybackCommand::SetSpeed(self.speed.unwrap_or_default()).into(),
            FileCommand::load(self.pattern).into(),
        ];
        loading.into_iter().chain(runs.then_some(PlaybackCommand::Run.into())).collect()
    }

    /// On a real GPU, makes such a soup as large as will still run at the display's rate.
    pub(super) fn size_soup(&mut self, engine: &GpuEngine) {
        let Snapshot { rule, soup: Some((_, soup)), .. } = &self.pattern.snapshot else { return };
        if self.pattern.has_default_size
            && !engine.gpu.is_software()
            && rule.local().is_some()
            && rule.topology().bounded().is_some()
        {
            let side = if engine.gpu.is_discrete() { 16_384 } else { 4096 };
            let Ok(grid) = Topology::new(rule.topology().surface(), side, side) else { return };
            if let Ok(larger) =
                rule.with_topology(grid).map(|rule| Snapshot::of_soup(rule, grid.extent(), *soup))
                && engine.check_room(&larger).is_ok()
            {
                self.pattern.snapshot = larger;
            }
        }
    }
}
