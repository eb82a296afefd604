//! The tabs above the grid.

use egui::scroll_area::{ScrollAreaOutput, ScrollBarVisibility};
use egui::{Align, Button, Layout, Margin, Panel, Ui};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{BUTTON_SIZE, buttons, label_button};
use crate::editor::{Status, Tab, TabCommand};
use crate::pattern::one_line;
use crate::view::theme;

const MAX_TITLE_CHARS: usize = 26;

pub(in crate::app) fn tab_strip(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let status = state.status;
    let mut intents = Vec::new();
    Panel::top("tabs").frame(theme::bar().inner_margin(Margin::symmetric(6, 1))).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                intents.extend(buttons(ui, state, &[Action::Fork]));
                if status.tabs.len() > 1 {
                    intents.extend(buttons(ui, state, &[Action::Compare]));
                }
                // Overflow is known only after layout, so the last frame's answer is used.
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
    let area = egui::ScrollArea::horizontal();
    area.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
        let commands = status.tabs.iter().filter_map(|tab| show_tab(ui, tab, status));
        let mut intents: Vec<Intent> = commands.map(Intent::from).collect();
        intents.extend(buttons(ui, state, &[Action::NewTab]));
        intents
    })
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
    label_button(&shown.response.on_hover_text("All tabs"), true, "All tabs");
    shown.inner.flatten()
}

fn caption(tab: &Tab) -> String {
    format!("{}{}", if tab.is_unsaved { "• " } else { "" }, shortened(&tab.title))
}

/// Cuts a title down to one line that fits a tab.
pub(super) fn shortened(title: &str) -> String {
    let title = one_line(title);
    match title.char_indices().nth(MAX_TITLE_CHARS) {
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
    label_button(&title, true, &format!("Show the tab {}", tab.title));
    // A × whose title has scrolled out of view could be mistaken for an arrow, so it is hidden.
    let is_visible = title.rect.center().x > ui.clip_rect().left();
    let close = ui.add_visible(is_visible, Button::selectable(false, "×").small());
    let label = if is_visible { format!("Close the tab {}", tab.title) } else { String::new() };
    label_button(&close, is_visible, &label);
    ui.add_space(4.0);
    // When the front tab or the strip's width changes, the front tab is scrolled into view, with
    // room for the button that follows the last tab.
    let id = egui::Id::unique("tab in front");
    let now = (tab.id, ui.clip_rect().width() as u32);
    if is_in_front && ui.data(|data| data.get_temp(id)) != Some(now) {
        ui.data_mut(|data| data.insert_temp(id, now));
        ui.scroll_to_rect(title.rect.with_max_x(close.rect.right() + BUTTON_SIZE.x + 8.0), None);
    }
    let mut command = title.clicked().then_some(TabCommand::Show(tab.id));
    title.context_menu(|ui| {
        if ui.add_enabled(!is_in_front, Button::new("Compare with this tab")).clicked() {
            command = Some(TabCommand::CompareWith(tab.id));
        }
    });
    let is_closed = close.clicked() || title.middle_clicked();
    command.or(is_closed.then_some(TabCommand::Close(Some(tab.id))))
}
