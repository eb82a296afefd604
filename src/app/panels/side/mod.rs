//! The side panel, which shows one page at a time.

mod analysis;
mod caption;
mod census;
mod doctor;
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
use self::library::{LibraryPage, LibrarySource};
use self::rule::RulePage;
use self::search::SearchPage;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::places::Places;
use crate::app::state::UiState;
use crate::view::theme;

/// The panel's width, in points.
const WIDTH: f32 = 310.0;
/// The Info page's width in points, which fits comments with lines of about 75 characters.
const READING_WIDTH: f32 = 540.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SidePage {
    Library,
    Rule,
    Look,
    Analyse,
    Search,
    Info,
}

impl SidePage {
    const ALL: [(Self, Action); 6] = [
        (Self::Library, Action::Library),
        (Self::Rule, Action::Rule),
        (Self::Look, Action::Look),
        (Self::Analyse, Action::Analyse),
        (Self::Search, Action::Search),
        (Self::Info, Action::Info),
    ];
}

#[derive(Default)]
pub(in crate::app) struct SidePanel {
    page: Option<SidePage>,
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

    pub fn show_folder(&mut self, folder: PathBuf) {
        self.page = Some(SidePage::Library);
        self.library.source = LibrarySource::Folder(folder);
    }

    pub fn show_recovered(&mut self) {
        self.page = Some(SidePage::Library);
        self.library.source = LibrarySource::Recovered;
    }

    /// The action that opens the page that is showing.
    pub fn switched_on(&self) -> Option<Action> {
        let (_, action) = SidePage::ALL.into_iter().find(|&(page, _)| Some(page) == self.page)?;
        Some(action)
    }

    /// Opens or closes the page that an action is about, if there is one.
    pub fn act(&mut self, action: Action) {
        if matches!(action, Action::Identify | Action::Census) {
            self.page = Some(SidePage::Analyse);
        } else if let Some((page, _)) = SidePage::ALL.into_iter().find(|&(_, own)| own == action) {
            self.page = (self.page != Some(page)).then_some(page);
        }
    }

    /// Drops everything that holds on to the GPU, after the device is lost.
    pub fn release_gpu(&mut self) {
        self.info.doctor = Default::default();
        self.library = LibraryPage::default();
        self.analysis = AnalysisPage::default();
        self.search.release_gpu();
    }

    /// Shows the open page, if any. `errors` is the log of errors, with the newest last.
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, errors: &[String]) -> Vec<Intent> {
        let Some(page) = self.page else { return Vec::new() };
        let width = if page == SidePage::Info { READING_WIDTH } else { WIDTH };
        let width = width.min(ui.available_width() * 0.6);
        let panel = egui::Panel::right("side").resizable(false).exact_size(width);
        let mut contents = |ui: &mut Ui| match page {
            SidePage::Library => self.library.show(ui, state, &self.places),
            SidePage::Search => self.search.show(ui, state, self.places.library_folder.as_deref()),
            SidePage::Rule => self.rule.show(ui, state),
            SidePage::Look => look::show(ui, state),
            SidePage::Analyse => self.analysis.show(ui, state),
            SidePage::Info => self.info.show(ui, state, errors),
        };
        let scroll_area = egui::ScrollArea::vertical().id_salt(page).auto_shrink(false);
        let scrolled = |ui: &mut Ui| match page {
            // The Library scrolls only its list, so that its search field stays in view.
            SidePage::Library => contents(ui),
            _ => scroll_area.show(ui, contents).inner,
        };
        panel.frame(theme::bar().inner_margin(Margin::symmetric(12, 4))).show(ui, scrolled).inner
    }
}
