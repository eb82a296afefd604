//! The user's preferences, in one TOML file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::keys::Shortcut;
use crate::atomic_file::AtomicFile;
use crate::view::{GridLines, IconUse, Mode, Palette};

const VERSION: u32 = 1;
const MAX_RECENT_FILES: usize = 10;
const TEXT_SIZES: std::ops::RangeInclusive<f32> = 0.75..=3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Settings {
    version: u32,
    pub palette: Palette,
    pub own_colours: Option<Palette>,
    pub mode: Mode,
    pub grid_lines: GridLines,
    pub icons: IconUse,
    pub repeat_torus: bool,
    /// Whether the wheel, the keys and Fit move the view smoothly instead of at once.
    pub gliding: bool,
    /// Whether the canvas shows what the cells that the user holds would do.
    pub preview: bool,
    /// A factor on top of the display's own scale.
    pub text_size: f32,
    /// The memory limit for undo and the timeline, in MiB.
    pub history_mib: u64,
    /// Whether to try the desktop's file dialogs before lifescope's own.
    pub system_dialogs: bool,
    /// Whether the next start shows the welcome card.
    pub show_welcome: bool,
    /// The author's name that the user last typed. A pattern by that author keeps it when edited.
    pub author: Option<String>,
    pub recent_files: Vec<PathBuf>,
    /// The folders that the user has added to the Library.
    pub pattern_folders: Vec<PathBuf>,
    pub window: WindowSettings,
    /// The keys of the actions that the user has rebound.
    pub keys: BTreeMap<Action, Vec<Shortcut>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WindowSettings {
    pub width: u16,
    pub height: u16,
    pub maximised: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self { width: 1280, height: 800, maximised: false }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            palette: Palette::default(),
            own_colours: None,
            mode: Mode::default(),
            grid_lines: GridLines::default(),
            icons: IconUse::default(),
            repeat_torus: false,
            gliding: true,
            preview: true,
            text_size: 1.0,
            history_mib: 1024,
            system_dialogs: true,
            show_welcome: true,
            author: None,
            recent_files: Vec::new(),
            pattern_folders: Vec::new(),
            window: WindowSettings::default(),
            keys: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self, String> {
        let describe = |error: toml::de::Error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count()) + 1;
            format!("line {line}: {}", error.message())
        };
        // A newer file may hold anything, so its version is read on its own first.
        let table: toml::Table = text.parse().map_err(describe)?;
        let version = table.get("version").and_then(toml::Value::as_integer);
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            return Err(format!("it is of version {version}, from a newer lifescope"));
        }
        let settings: Self = toml::from_str(text).map_err(describe)?;
        if !TEXT_SIZES.contains(&settings.text_size) {
            let (min, max) = TEXT_SIZES.into_inner();
            return Err(format!("text-size must be from {min} to {max}"));
        }
        Ok(settings)
    }

    pub fn add_recent(&mut self, path: &Path) {
        if let Some(path) = storable_path(path) {
            self.recent_files.retain(|other| *other != path);
            self.recent_files.insert(0, path);
            self.recent_files.truncate(MAX_RECENT_FILES);
        }
    }

    pub fn add_pattern_folder(&mut self, path: &Path) {
        let path = storable_path(path).filter(|path| !self.pattern_folders.contains(path));
        self.pattern_folders.extend(path);
    }
}

/// The absolute form of `path`, unless it is not Unicode, which TOML cannot hold.
fn storable_path(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
}

/// The file that holds the settings. A file that could not be read is never overwritten.
#[derive(Default)]
pub(super) struct SettingsFile {
    path: Option<PathBuf>,
    /// The settings as they were when the file was last read or written.
    last_synced: Settings,
}

/// Reads a text file. A missing file counts as empty.
fn read(path: &Path) -> io::Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        result => result,
    }
}

impl SettingsFile {
    /// Reads the settings. If the file is broken, returns the defaults and a message for the user.
    pub fn load(path: PathBuf) -> (Self, Settings, Option<String>) {
        let text = read(&path).map_err(|error| error.to_string());
        match text.and_then(|text| Settings::parse(&text)) {
            Ok(settings) => {
                (Self { path: Some(path), last_synced: settings.clone() }, settings, None)
            }
            Err(reason) => {
                let path = path.display();
                let message =
                    format!("Using the default settings, and leaving {path} as it is: {reason}");
                (Self::default(), Settings::default(), Some(message))
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Writes only the settings that have changed here, so that changes made to the file by a text
    /// editor or another window are kept.
    pub fn store(&mut self, settings: &Settings) -> io::Result<()> {
        let Some(path) = self.path.as_deref().filter(|_| *settings != self.last_synced) else {
            return Ok(());
        };
        let table = |settings: &Settings| toml::Table::try_from(settings).map_err(io::Error::other);
        let before = table(&std::mem::replace(&mut self.last_synced, settings.clone()))?;
        let mut merged = table(&Settings::parse(&read(path)?).map_err(io::Error::other)?)?;
        let now = table(settings)?;
        merged.retain(|key, _| now.contains_key(key) || !before.contains_key(key));
        merged.extend(now.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
        AtomicFile::store(path, merged.to_string().as_bytes())
    }
}
