//! What the command palette can find, and the order in which it lists the matches.

use std::path::PathBuf;

use crate::app::action::{ACTIONS, Action};
use crate::app::intent::Intent;
use crate::app::panels::side::{Catalogue, LibraryQuery};
use crate::app::state::UiState;
use crate::editor::{ClipboardCommand, RuleCommand, Status};
use crate::library::{ENTRIES, LibraryEntry};
use crate::rule::{NAMED_RULES, Rule, TableSources};

/// The most matches that are listed. Typing more narrows them down.
const MAX_MATCHES: usize = 200;

/// What choosing a match does.
#[derive(Clone)]
pub(super) enum PaletteTarget {
    Action(Action),
    Classic(&'static LibraryEntry),
    File(PathBuf),
    /// The text or the name of a rule. It is parsed once it is chosen, since a table takes long.
    Rule(String),
}

impl PaletteTarget {
    pub fn into_intent(self, status: &Status) -> Intent {
        match self {
            Self::Action(action) => action.into(),
            Self::Classic(entry) => ClipboardCommand::PickUp(entry).into(),
            Self::File(path) => Intent::OpenWithCare(path),
            Self::Rule(text) => match Rule::parse_on(&text, status.rule.topology(), &status.tables)
            {
                Ok(rule) => RuleCommand::Set(rule).into(),
                Err(error) => Intent::Error(error.to_string()),
            },
        }
    }
}

pub(super) struct PaletteMatch {
    pub target: PaletteTarget,
    pub title: String,
    pub about: String,
    /// An action's keys, or else the kind of thing that it is.
    pub note: String,
}

/// The places that are searched besides the built-in actions, patterns and rules.
pub(super) struct PaletteSources {
    catalogues: Vec<Catalogue>,
    table_names: Vec<String>,
}

impl PaletteSources {
    /// Starts to read the Library's folders in the background.
    pub fn start(context: &egui::Context, state: &UiState) -> Self {
        let places = state.places;
        let folders = places.library_folder.iter().chain(&state.settings.pattern_folders);
        let folders = folders.chain(&places.gollys_patterns).chain(&places.gollys_scripts);
        let catalogues = folders.map(|folder| Catalogue::start(folder, context)).collect();
        let mut table_names = state.status.tables.names();
        table_names.retain(|name| NAMED_RULES.iter().all(|named| named.rule != name));
        Self { catalogues, table_names }
    }

    /// Takes in what has been read meanwhile. Returns whether there was anything.
    pub fn catch_up(&mut self) -> bool {
        self.catalogues.iter_mut().fold(false, |has_changed, each| each.catch_up() | has_changed)
    }

    /// The matches for what has been typed, best first. With no text, they are all the actions.
    pub fn search(&self, text: &str, state: &UiState) -> Vec<PaletteMatch> {
        let query = LibraryQuery::new(text);
        if query.is_empty() {
            return actions(state).collect();
        }
        let is_match = |each: &PaletteMatch| {
            query.matches(&format!("{} {} {}", each.title, each.about, each.note).to_lowercase())
        };
        let built_in = actions(state).chain(classics()).chain(self.rules()).filter(is_match);
        let mut matches: Vec<_> =
            built_in.chain(self.files(&query).take(10 * MAX_MATCHES)).collect();
        let typed = text.trim().to_lowercase();
        // The sort is stable, so among equals actions come first and files last.
        matches.sort_by_cached_key(|each| {
            let title = each.title.to_lowercase();
            [title != typed, !query.matches(&title), !title.starts_with(&typed)]
        });
        typed_rule(text, state.status).into_iter().chain(matches).take(MAX_MATCHES).collect()
    }

    fn rules(&self) -> impl Iterator<Item = PaletteMatch> {
        let named = NAMED_RULES
            .iter()
            .map(|named| rule(named.name, format!("{}: {}", named.rule, named.about)));
        named.chain(self.table_names.iter().map(|name| rule(name, "A rule table".into())))
    }

    fn files(&self, query: &LibraryQuery) -> impl Iterator<Item = PaletteMatch> {
        let entries = self.catalogues.iter().flat_map(|catalogue| &catalogue.entries);
        entries.filter(|entry| !entry.is_folder && query.matches(&entry.details.search_text)).map(
            |entry| PaletteMatch {
                target: PaletteTarget::File(entry.path.clone()),
                title: entry.details.name.clone().unwrap_or_else(|| entry.file_name()),
                about: entry.path.display().to_string(),
                note: "file".into(),
            },
        )
    }
}

fn actions(state: &UiState) -> impl Iterator<Item = PaletteMatch> {
    ACTIONS.iter().filter(|info| info.action != Action::Commands).map(|info| PaletteMatch {
        target: PaletteTarget::Action(info.action),
        title: info.label.into(),
        about: info.about.into(),
        note: state.keymap.keys_of(info.action).join(" or "),
    })
}

fn classics() -> impl Iterator<Item = PaletteMatch> {
    ENTRIES.iter().map(|entry| PaletteMatch {
        target: PaletteTarget::Classic(entry),
        title: entry.name.into(),
        about: format!("{}: {}. {}", entry.group, entry.behaviour, entry.about),
        note: "pattern".into(),
    })
}

fn rule(text: &str, about: String) -> PaletteMatch {
    PaletteMatch {
        target: PaletteTarget::Rule(text.into()),
        title: text.into(),
        about,
        note: "rule".into(),
    }
}

/// The rule that the text spells in one of the notations, such as `b36/s23`.
fn typed_rule(text: &str, status: &Status) -> Option<PaletteMatch> {
    // A name could be that of a table, which would be compiled at every keystroke.
    let is_notation = text.contains(['/', ',']) || text.starts_with("MAP");
    let parsed = is_notation
        .then(|| Rule::parse_on(text, status.rule.topology(), &TableSources::default()))?
        .ok()?;
    Some(rule(&parsed.to_string(), parsed.name().unwrap_or("Switch to this rule").into()))
}
