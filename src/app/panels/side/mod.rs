//! The side panel, which shows one page at a time.

mod analysis;
mod caption;
mod census;
mod collisions;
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
use std::sync::Arc;

use egui::{Margin, Ui};

use self::analysis::AnalysisPage;
use self::collisions::CollisionsPage;
use self::info::InfoPage;
pub(super) use self::library::{Catalogue, LibraryQuery};
use self::library::{LibraryPage, LibrarySource};
use self::rule::RulePage;
use self::search::SearchPage;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::cells::Cells;
use crate::view::theme;

/// The panel's width, in points.
const WIDTH: f32 = 310.0;
/// The Info page's width in points, which fits comments with lines of about 75 characters.
const READING_WIDTH: f32 = 540.0;
const PAGES: [Action; 7] = [
    Action::Library,
    Action::Rule,
    Action::Look,
    Action::Analyse,
    Action::Search,
    Action::Collide,
    Action::Info,
];

#[derive(Default)]
pub(in crate::app) struct SidePanel {
    /// The page that is showing, as the action that opens it.
    page: Option<Action>,
    library: LibraryPage,
    pub rule: RulePage,
    analysis: AnalysisPage,
    search: SearchPage,
    pub collisions: CollisionsPage,
    info: InfoPage,
}

impl SidePanel {
    pub fn show_folder(&mut self, folder: PathBuf) {
        self.page = Some(Action::Library);
        self.library.source = LibrarySource::Folder(folder);
    }

    pub fn show_recovered(&mut self) {
        self.page = Some(Action::Library);
        self.library.source = LibrarySource::Recovered;
    }

    pub fn read_library_again(&mut self) {
        self.library.read_again();
    }

    /// The action that opens the page that is showing.
    pub fn switched_on(&self) -> Option<Action> {
        self.page
    }

    /// The piece of the collision whose tile is under the pointer.
    pub fn hovered_piece(&self) -> Option<Arc<Cells>> {
        self.collisions.hovered_piece().filter(|_| self.page == Some(Action::Collide))
    }

    /// Opens or closes the page that an action is about, if there is one.
    pub fn act(&mut self, action: Action) {
        if matches!(action, Action::Identify | Action::Census) {
            self.page = Some(Action::Analyse);
        } else if PAGES.contains(&action) {
            self.page = (self.page != Some(action)).then_some(action);
        }
    }

    /// Drops everything that holds on to the GPU, after the device is lost.
    pub fn release_gpu(&mut self) {
        self.info.doctor = Default::default();
        self.library = LibraryPage::default();
        self.analysis = AnalysisPage::default();
        self.search.release_gpu();
        self.collisions.release_gpu();
    }

    /// Shows the open page, if any. `errors` is the log of errors, with the newest last.
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, errors: &[String]) -> Vec<Intent> {
        let Some(page) = self.page else { return Vec::new() };
        let width = if page == Action::Info { READING_WIDTH } else { WIDTH };
        let width = width.min(ui.available_width() * 0.6);
        let panel = egui::Panel::right("side").resizable(false).exact_size(width);
        let mut contents = |ui: &mut Ui| match page {
            Action::Library => self.library.show(ui, state),
            Action::Search => self.search.show(ui, state),
            Action::Collide => self.collisions.show(ui, state),
            Action::Rule => self.rule.show(ui, state),
            Action::Look => look::show(ui, state),
            Action::Analyse => self.analysis.show(ui, state),
            Action::Info => self.info.show(ui, state, errors),
            _ => Vec::new(),
        };
        let scroll_area = egui::ScrollArea::vertical().id_salt(page as u8).auto_shrink(false);
        let scrolled = |ui: &mut Ui| match page {
            // The Library scrolls only its list, so that its search field stays in view.
            Action::Library => contents(ui),
            _ => scroll_area.show(ui, contents).inner,
        };
        panel.frame(theme::bar().inner_margin(Margin::symmetric(12, 4))).show(ui, scrolled).inner
    }
}
