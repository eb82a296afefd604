//! The tabs above the grid.

use egui::scroll_area::{ScrollAreaOutput, ScrollBarVisibility};
use egui::{Align, Button, Layout, Margin, Panel, Role, Ui, WidgetInfo};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{BUTTON, buttons};
use crate::editor::{Status, Tab, TabCommand};
use crate::pattern::one_line;
use crate::view::theme;

const LONGEST_TITLE: usize = 26;

pub(in crate::app) fn tab_strip(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let status = state.status;
    let mut intents = Vec::new();
    Panel::top("tabs").frame(theme::bar().inner_margin(Margin::symmetric(6, 1))).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let actions: &[_] = if status.tabs.len() > 1 {
                    &[Action::Fork, Action::Compare]
                } else {
                    &[Action::Fork]
                };
                intents.extend(buttons(ui, state, actions));
                // The strip has to be laid out before it is known to overflow.
                let overflows = egui::Id::unique("tabs overflow");
                if ui.data(|data| data.get_temp(overflows)) == Some(true) {
                    intents.extend(menu(ui, status).map(Intent::from));
                }
                let row = Layout::left_to_right(Align::Center);
                let strip = ui.with_layout(row, |ui| strip(ui, state)).inner;
                let is_too_long = strip.content_size.x > strip.inner_rect.width() + 1.0;
                ui.data_mut(|data| data.insert_temp(overflows, is_too_long));
                intents.extend(strip.inner);
            })
        });
    });
    intents
}

fn strip(ui: &mut Ui, state: &UiState) -> ScrollAreaOutput<Vec<Intent>> {
    let status = state.status;
    ui.style_mut().always_scroll_the_only_direction = true;
    egui::ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(
        ui,
        |ui| {
            let commands = status.tabs.iter().filter_map(|tab| show_tab(ui, tab, status));
            let mut intents: Vec<Intent> = commands.map(Intent::from).collect();
            intents.extend(buttons(ui, state, &[Action::NewTab]));
            intents
        },
    )
}

fn menu(ui: &mut Ui, status: &Status) -> Option<TabCommand> {
    let shown = ui.menu_button(format!("{} ⏷", status.tabs.len()), |ui| {
        let rows = egui::ScrollArea::vertical().show(ui, |ui| {
            let is_clicked =
                |tab: &&Tab| ui.selectable_label(tab.id == status.tab, caption(tab)).clicked();
            status.tabs.iter().filter(is_clicked).last().map(|tab| TabCommand::Show(tab.id))
        });
        rows.inner
    });
    shown
        .response
        .on_hover_text("All tabs")
        .widget_info(|| WidgetInfo::labeled(Role::Button, true, "All tabs"));
    shown.inner.flatten()
}

fn caption(tab: &Tab) -> String {
    format!("{}{}", if tab.is_unsaved { "• " } else { "" }, shortened(&tab.title))
}

/// A title that is no longer than a tab has room for.
pub(super) fn shortened(title: &str) -> String {
    let title = one_line(title);
    match title.char_indices().nth(LONGEST_TITLE) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title,
    }
}

fn show_tab(ui: &mut Ui, tab: &Tab, status: &Status) -> Option<TabCommand> {
    let is_in_front = tab.id == status.tab;
    let mut text = egui::RichText::new(caption(tab)).size(13.0);
    if status.is_compared_with(tab.id) {
        text = text.color(theme::ACCENT);
    }
    let title = ui.add(Button::selectable(is_in_front, text)).on_hover_text(&tab.title);
    title.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("Show the tab {}", tab.title))
    });
    // The end of a tab that has scrolled out of view would pass for an arrow.
    let is_named = title.rect.center().x > ui.clip_rect().left();
    let close = ui.add_visible(is_named, Button::selectable(false, "×").small());
    let purpose = if is_named { format!("Close the tab {}", tab.title) } else { String::new() };
    close.widget_info(|| WidgetInfo::labeled(Role::Button, is_named, &purpose));
    ui.add_space(4.0);
    // Another tab or another width may leave the one in front out of view. After the last comes a button.
    let id = egui::Id::unique("tab in front");
    let now = (tab.id, ui.clip_rect().width() as u32);
    if is_in_front && ui.data(|data| data.get_temp(id)) != Some(now) {
        ui.data_mut(|data| data.insert_temp(id, now));
        ui.scroll_to_rect(title.rect.with_max_x(close.rect.right() + BUTTON.x + 8.0), None);
    }
    let mut command = title.clicked().then_some(TabCommand::Show(tab.id));
    title.context_menu(|ui| {
        if ui.add_enabled(!is_in_front, Button::new("Compare with this tab")).clicked() {
            command = Some(TabCommand::CompareWith(tab.id));
        }
    });
    command
        .or((close.clicked() || title.middle_clicked()).then_some(TabCommand::Close(Some(tab.id))))
}
