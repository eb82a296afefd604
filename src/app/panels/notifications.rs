//! Progress and the messages, at the bottom of the grid. Each card with a button has a place of its own.

use std::time::Duration;

use egui::{Align, Align2, Context, Layout, ProgressBar, RichText, Ui, vec2};

use super::messages::{Messages, ObjectKind};
use crate::app::intent::Intent;
use crate::app::widgets::{card, card_room, wrapped};
use crate::editor::{SelectionCommand, Simulation};
use crate::progress::Progress;
use crate::view::theme::{self, WARNING};

/// In points.
const PROGRESS_WIDTH: f32 = 340.0;
const PROGRESS_HEIGHT: f32 = 44.0;
const PROMPT_WIDTH: f32 = 520.0;
const HINT_WIDTH: f32 = 260.0;

/// A row of a fixed width, with a button at its bottom right. True if that is clicked.
fn with_button(ui: &mut Ui, width: f32, button: &str, rest: impl FnOnce(&mut Ui)) -> bool {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let lettering = ui.painter().layout_no_wrap(button.into(), font, WARNING).size().x;
    let size = vec2(lettering, 0.0)
        + vec2(2.0 * ui.spacing().button_padding.x, ui.spacing().interact_size.y);
    let left = vec2(width - size.x - 8.0, size.y);
    let shown = ui.allocate_ui_with_layout(left, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(left);
        rest(ui);
    });
    let corner = shown.response.rect.right_bottom() + vec2(8.0, -size.y);
    ui.put(
        egui::Rect::from_min_size(corner, size),
        egui::Button::new(button).wrap_mode(egui::TextWrapMode::Extend),
    )
    .clicked()
}

/// True if the work is to stop. Until it has got somewhere, there is no bar.
fn progress_card(context: &Context, area: egui::Rect, label: &str, fraction: f32) -> bool {
    let mut stops = false;
    card(context, "progress", area, Align2::CENTER_BOTTOM, |ui| {
        stops = with_button(ui, PROGRESS_WIDTH.min(card_room(area)), "Stop", |ui| {
            ui.label(format!("{label}…"));
            if fraction > 0.0 {
                ui.add(
                    ProgressBar::new(fraction)
                        .desired_width(ui.available_width())
                        .desired_height(8.0)
                        .fill(theme::ACCENT),
                );
            }
        });
    });
    stops
}

/// Shows the editor's long work, or else that of an `export`, and the messages.
pub(in crate::app) fn notifications(
    context: &Context,
    mut area: egui::Rect,
    messages: &mut Messages,
    simulation: &Simulation,
    export: Option<&Progress>,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    let busy = simulation.busy().filter(|busy| !busy.is_routine);
    if let Some(busy) = &busy {
        intents.extend(
            progress_card(context, area, busy.label, busy.fraction)
                .then(|| SelectionCommand::Cancel.into()),
        );
    } else if let Some(export) = export {
        context.request_repaint_after(Duration::from_millis(100));
        progress_card(context, area, "Exporting", export.fraction()).then(|| export.cancel());
    }

    messages
        .prompt
        .take_if(|prompt| prompt.kind == ObjectKind::PauseHint && !simulation.status().is_running);
    if busy.is_some() || export.is_some() || messages.prompt.is_some() {
        area.max.y -= PROGRESS_HEIGHT;
    }
    if let Some(prompt) = &messages.prompt {
        let text = RichText::new(&prompt.text);
        let mut is_answered = false;
        let (text, width, button, intent) = match (prompt.kind, messages.hidden_errors) {
            (ObjectKind::PauseHint, _) => {
                (text, HINT_WIDTH, "Pause and zoom in", Some(Intent::PauseAndZoomIn))
            }
            (ObjectKind::Recovered, _) => {
                (text, PROGRESS_WIDTH + 40.0, "Show", Some(Intent::ShowRecovered))
            }
            (_, 0) => (text.color(WARNING), PROMPT_WIDTH, "OK", None),
            (_, more) => (
                RichText::new(format!("{} (and {more} more, in Info)", prompt.text)).color(WARNING),
                PROMPT_WIDTH,
                "OK",
                None,
            ),
        };
        area.max.y -= card(context, "prompt", area, Align2::CENTER_BOTTOM, |ui| {
            is_answered = with_button(ui, width.min(card_room(area)), button, |ui| {
                wrapped(ui, text, ui.available_width())
            });
        });
        if is_answered {
            messages.prompt = None;
            intents.extend(intent);
        }
    }

    let late = (simulation.is_late() && busy.is_none()).then_some("Drawing the picture…");
    for text in late.into_iter().chain(messages.notices.iter().map(|notice| notice.text.as_str())) {
        let width = card_room(area).min(620.0);
        area.max.y -= card(context, ("notice", text), area, Align2::CENTER_BOTTOM, |ui| {
            wrapped(ui, text.into(), width)
        });
    }
    intents
}
