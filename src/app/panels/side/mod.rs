//! The side panel and its pages.

mod analysis;
mod census;
mod checkup;
mod family;
mod info;
mod library;
mod look;
mod plot;
mod rule;
mod search;
mod shelf;
mod transitions;

use std::path::PathBuf;

use egui::{Margin, Ui};

use self::analysis::AnalysisPage;
use self::info::InfoPage;
use self::library::LibraryPage;
use self::rule::RulePage;
use self::search::SearchPage;
use self::shelf::Shelf;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::theme;

const WIDTH: f32 = 310.0;
/// Wide enough for comments, whose lines are broken at about 75 letters.
const READING_WIDTH: f32 = 480.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tab {
    Library,
    Rule,
    Look,
    Analyse,
    Search,
    Info,
}

impl Tab {
    const ALL: [(Self, Action); 6] = [
        (Self::Library, Action::Library),
        (Self::Rule, Action::Rule),
        (Self::Look, Action::Look),
        (Self::Analyse, Action::Analyse),
        (Self::Search, Action::Search),
        (Self::Info, Action::Info),
    ];

    fn of(action: Action) -> Option<Self> {
        Self::ALL.into_iter().find(|tab| tab.1 == action).map(|tab| tab.0)
    }
}

#[derive(Default)]
pub(in crate::app) struct SidePanel {
    tab: Option<Tab>,
    library: LibraryPage,
    pub rule: RulePage,
    analysis: AnalysisPage,
    search: SearchPage,
    shelf: Shelf,
    info: InfoPage,
}

impl SidePanel {
    pub fn new(settings_path: Option<PathBuf>, library_folder: Option<PathBuf>) -> Self {
        Self {
            info: InfoPage::new(settings_path),
            shelf: Shelf::new(library_folder),
            ..Self::default()
        }
    }

    /// The action of the page that is open.
    pub fn switched_on(&self) -> Option<Action> {
        Tab::ALL.into_iter().find(|tab| Some(tab.0) == self.tab).map(|tab| tab.1)
    }

    /// Does its part of an action, if it has one.
    pub fn act(&mut self, action: Action) {
        if matches!(action, Action::Identify | Action::Census) {
            self.tab = Some(Tab::Analyse);
        } else if let Some(tab) = Tab::of(action) {
            self.tab = (self.tab != Some(tab)).then_some(tab);
        }
    }

    /// For when the device is lost.
    pub fn release_gpu(&mut self) {
        self.info.checkup = Default::default();
        self.library = LibraryPage::default();
        self.analysis = AnalysisPage::default();
        self.search.release_gpu();
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let Some(tab) = self.tab else { return Vec::new() };
        let width = if tab == Tab::Info { READING_WIDTH } else { WIDTH };
        let panel = egui::Panel::right("side")
            .resizable(false)
            .exact_size(width.min(ui.available_width() * 0.6));
        let page = |ui: &mut Ui| match tab {
            Tab::Library => self.library.show(ui, state, &mut self.shelf),
            Tab::Search => self.search.show(ui, state, &mut self.shelf),
            Tab::Rule => self.rule.show(ui, state),
            Tab::Look => look::show(ui, state),
            Tab::Analyse => self.analysis.show(ui, state),
            Tab::Info => self.info.show(ui, state),
        };
        let scrolled = |ui: &mut Ui| {
            egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, page).inner
        };
        panel.frame(theme::bar().inner_margin(Margin::symmetric(12, 4))).show(ui, scrolled).inner
    }
}
