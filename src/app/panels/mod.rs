//! The side panel's pages, and the dialogs.

mod analysis;
mod dialogs;
mod info;
mod library;
mod look;
mod rule;

use egui::{Margin, Ui};

pub(super) use self::dialogs::Dialog;
use super::action::Action;
use super::shell::Shell;
use super::theme;

const WIDTH: f32 = 310.0;
/// Wide enough for comments, whose lines are broken at about 75 letters.
const READING_WIDTH: f32 = 480.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tab {
    Library,
    Rule,
    Look,
    Analyse,
    Info,
}

impl Tab {
    pub const ALL: [(Self, Action); 5] = [
        (Self::Library, Action::Library),
        (Self::Rule, Action::Rule),
        (Self::Look, Action::Look),
        (Self::Analyse, Action::Analyse),
        (Self::Info, Action::Info),
    ];

    pub fn of(action: Action) -> Option<Self> {
        Self::ALL.into_iter().find(|tab| tab.1 == action).map(|tab| tab.0)
    }
}

#[derive(Default)]
pub(super) struct Panels {
    pub tab: Option<Tab>,
    pub dialog: Option<Dialog>,
    pub analysis: analysis::Findings,
    library: library::Shelf,
    rule: rule::Form,
}

impl Panels {
    pub fn toggle(&mut self, tab: Tab) {
        self.tab = (self.tab != Some(tab)).then_some(tab);
    }
}

impl Shell {
    pub(super) fn side_panel(&mut self, ui: &mut Ui) {
        let Some(tab) = self.panels.tab else { return };
        let width = if tab == Tab::Info { READING_WIDTH } else { WIDTH };
        let panel = egui::Panel::right("side")
            .resizable(false)
            .exact_size(width.min(ui.available_width() * 0.6));
        panel.frame(theme::bar().inner_margin(Margin::symmetric(12, 4))).show(ui, |ui| {
            egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| match tab {
                Tab::Library => self.library_page(ui),
                Tab::Rule => self.rule_page(ui),
                Tab::Look => self.look_page(ui),
                Tab::Analyse => self.analysis_page(ui),
                Tab::Info => self.info_page(ui),
            });
        });
    }

    /// A framed button with words for an action.
    fn worded_button(&mut self, ui: &mut Ui, action: Action, words: &str) {
        let response = ui.add(egui::Button::new(words).selected(self.is_on(action)));
        self.attach(response, action, words);
    }
}

fn section(ui: &mut Ui, title: &str) -> egui::Id {
    ui.add_space(8.0);
    ui.label(
        egui::RichText::new(title.to_uppercase())
            .small()
            .color(theme::ACCENT)
            .extra_letter_spacing(1.0),
    )
    .id
}

/// A row as wide as the page that can be clicked as a whole.
fn row(
    ui: &mut Ui,
    label: &str,
    is_selected: bool,
    contents: impl FnOnce(&mut Ui),
) -> egui::Response {
    let scope =
        ui.scope_builder(egui::UiBuilder::new().id_salt(label).sense(egui::Sense::click()), |ui| {
            let fill = match (is_selected, ui.response().hovered() || ui.response().has_focus()) {
                (true, _) => ui.visuals().selection.bg_fill,
                (false, true) => ui.visuals().widgets.inactive.bg_fill,
                (false, false) => egui::Color32::TRANSPARENT,
            };
            egui::Frame::new().fill(fill).corner_radius(5).inner_margin(5).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 1.0;
                contents(ui);
            });
        });
    if scope.response.gained_focus() {
        scope.response.scroll_to_me(None);
    }
    scope.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    scope.response
}

fn small(text: impl Into<String>) -> egui::RichText {
    egui::RichText::new(text).small().weak()
}
