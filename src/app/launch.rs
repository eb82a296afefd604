//! The pattern and the options that the window starts with.

use std::path::PathBuf;

use super::settings::Settings;
use crate::editor::{Command, FileCommand, LoadedPattern, PlaybackCommand, SettingCommand, Speed};
use crate::engine::{Density, EngineChoice, GpuEngine, Snapshot};
use crate::gpu::AdapterChoice;
use crate::rule::{TableSources, Topology};
use crate::script::ScriptLaunch;
use crate::view::{IconUse, Look, Mode, Palette};

/// What the command line asks of the window. Options that it leaves out come from the settings.
#[derive(Default)]
pub(crate) struct Launch {
    pub pattern: LoadedPattern,
    /// A script to run, or a folder or an archive with several patterns to choose from.
    pub to_open: Option<PathBuf>,
    /// Where scripts find their modules and rules. It names no script.
    pub scripts: ScriptLaunch,
    pub tables: TableSources,
    pub palette: Option<Palette>,
    pub mode: Option<Mode>,
    pub icons: Option<IconUse>,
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
            overrides_rule_colours: self.palette.is_some(),
            has_fixed_levels: false,
            grid_lines: settings.grid_lines,
            has_even_grid_lines: false,
            icons: self.icons.unwrap_or(settings.icons),
            repeats_torus: settings.repeat_torus,
            scripted_colours: None,
        }
    }

    /// The density of the starting soup, unless there is no soup or it is empty.
    fn density(&self) -> Option<Density> {
        let (_, soup) = self.pattern.snapshot.soup?;
        (soup.density.share() > 0.0).then_some(soup.density)
    }

    /// The density of the starting soup, unless it is the rule's default.
    pub(super) fn chosen_density(&self) -> Option<Density> {
        let default = Density::default_for(&self.pattern.snapshot.rule);
        self.density().filter(|&density| density != default)
    }

    /// The commands that load the pattern, and run it unless it is paused or blank.
    pub(super) fn into_commands(self) -> Vec<Command> {
        let runs = !self.paused
            && (self.density().is_some() || self.pattern.snapshot.cells.bounds().is_some());
        let loading =
            [SettingCommand::Tables(self.tables).into(), FileCommand::load(self.pattern).into()];
        // The speed comes after the pattern, since opening one may change it.
        let playback = self
            .speed
            .map(PlaybackCommand::SetSpeed)
            .into_iter()
            .chain(runs.then_some(PlaybackCommand::Run));
        loading.into_iter().chain(playback.map(Command::from)).collect()
    }

    /// On a real GPU, enlarges a default-sized soup to a size that still runs at the display's rate
    /// (4096², or 16,384² on a discrete card), if there is room for it.
    pub(super) fn enlarge_default_soup(&mut self, engine: &GpuEngine) {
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
