//! The side panel and its pages.

mod analysis;
mod caption;
mod census;
mod checkup;
mod family;
mod info;
mod library;
mod look;
mod plot;
mod rule;
mod search;
mod transitions;

use std::path::PathBuf;

use egui::{Margin, Ui};

use self::analysis::AnalysisPage;
use self::info::InfoPage;
use self::library::{LibraryPage, Source};
use self::rule::RulePage;
use self::search::SearchPage;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::places::Places;
use crate::app::state::UiState;
use crate::view::theme;

const WIDTH: f32 = 310.0;
/// Wide enough for comments, whose lines are broken at about 75 letters.
const READING_WIDTH: f32 = 540.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Page {
    Library,
    Rule,
    Look,
    Analyse,
    Search,
    Info,
}

impl Page {
    const ALL: [(Self, Action); 6] = [
        (Self::Library, Action::Library),
        (Self::Rule, Action::Rule),
        (Self::Look, Action::Look),
        (Self::Analyse, Action::Analyse),
        (Self::Search, Action::Search),
        (Self::Info, Action::Info),
    ];

    fn of(action: Action) -> Option<Self> {
        Self::ALL.into_iter().find(|page| page.1 == action).map(|page| page.0)
    }
}

#[derive(Default)]
pub(in crate::app) struct SidePanel {
    page: Option<Page>,
    library: LibraryPage,
    pub rule: RulePage,
    analysis: AnalysisPage,
    search: SearchPage,
    info: InfoPage,
    places: Places,
}

impl SidePanel {
    pub fn new(places: Places) -> Self {
        Self { info: InfoPage::new(places.settings_file.clone()), places, ..Self::default() }
    }

    pub fn library_folder(&self) -> Option<PathBuf> {
        self.places.library_folder.clone()
    }

    pub fn browse(&mut self, folder: PathBuf) {
        self.page = Some(Page::Library);
        self.library.source = Source::Folder(folder);
    }

    pub fn show_recovered(&mut self) {
        self.page = Some(Page::Library);
        self.library.source = Source::Recovered;
    }

    /// The action of the page that is open.
    pub fn switched_on(&self) -> Option<Action> {
        Page::ALL.into_iter().find(|page| Some(page.0) == self.page).map(|page| page.1)
    }

    /// Does its part of an action, if it has one.
    pub fn act(&mut self, action: Action) {
        if matches!(action, Action::Identify | Action::Census) {
            self.page = Some(Page::Analyse);
        } else if let Some(page) = Page::of(action) {
            self.page = (self.page != Some(page)).then_some(page);
        }
    }

    /// For when the device is lost.
    pub fn release_gpu(&mut self) {
        self.info.checkup = Default::default();
        self.library = LibraryPage::default();
        self.analysis = AnalysisPage::default();
        self.search.release_gpu();
    }

    /// The newest of the `errors` comes last.
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, errors: &[String]) -> Vec<Intent> {
        let Some(page) = self.page else { return Vec::new() };
        let width = if page == Page::Info { READING_WIDTH } else { WIDTH };
        let panel = egui::Panel::right("side")
            .resizable(false)
            .exact_size(width.min(ui.available_width() * 0.6));
        let mut contents = |ui: &mut Ui| match page {
            Page::Library => self.library.show(ui, state, &self.places),
            Page::Search => self.search.show(ui, state, self.places.library_folder.as_deref()),
            Page::Rule => self.rule.show(ui, state),
            Page::Look => look::show(ui, state),
            Page::Analyse => self.analysis.show(ui, state),
            Page::Info => self.info.show(ui, state, errors),
        };
        let scrolled = |ui: &mut Ui| match page {
            // Its search stays in view.
            Page::Library => contents(ui),
            _ => {
                egui::ScrollArea::vertical()
                    .id_salt(page)
                    .auto_shrink(false)
                    .show(ui, contents)
                    .inner
            }
        };
        panel.frame(theme::bar().inner_margin(Margin::symmetric(12, 4))).show(ui, scrolled).inner
    }
}
