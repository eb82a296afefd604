//! The tabs above the grid.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Button, Layout, Margin, Panel, Role, Ui, WidgetInfo};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{BUTTON, buttons, theme};
use crate::editor::{Status, Tab, TabCommand};

const LONGEST_TITLE: usize = 26;

pub(in crate::app) fn tab_strip(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let (status, mut intents) = (state.status, Vec::new());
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
                ui.style_mut().always_scroll_the_only_direction = true;
                let strip = egui::ScrollArea::horizontal()
                    .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    strip.show(ui, |ui| {
                        intents.extend(
                            status
                                .tabs
                                .iter()
                                .filter_map(|tab| show_tab(ui, tab, status))
                                .map(Intent::from),
                        );
                        intents.extend(buttons(ui, state, &[Action::NewTab]));
                    })
                });
            })
        });
    });
    intents
}

/// A title that is no longer than a tab has room for.
pub(super) fn shortened(title: &str) -> String {
    match title.char_indices().nth(LONGEST_TITLE) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title.into(),
    }
}

fn show_tab(ui: &mut Ui, tab: &Tab, status: &Status) -> Option<TabCommand> {
    let (is_in_front, dot) = (tab.id == status.tab, if tab.is_unsaved { "• " } else { "" });
    let mut text = egui::RichText::new(format!("{dot}{}", shortened(&tab.title))).size(13.0);
    if status.is_compared_with(tab.id) {
        text = text.color(theme::ACCENT);
    }
    let title = ui.add(Button::selectable(is_in_front, text)).on_hover_text(&tab.title);
    title.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("Show the tab {}", tab.title))
    });
    let close = ui.add(Button::selectable(false, "×").small());
    close.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("Close the tab {}", tab.title))
    });
    ui.add_space(4.0);
    // Another tab or another width may leave the one in front out of view. After the last comes a button.
    let (id, now) = (egui::Id::unique("tab in front"), (tab.id, ui.clip_rect().width() as u32));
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
