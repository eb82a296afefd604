//! The progress card and the messages, at the bottom of the canvas. Each card that has a button
//! has a fixed place, so that the button does not move from under the pointer.

use std::time::Duration;

use egui::{Align, Align2, Button, Context, Layout, Rect, RichText, Ui, vec2};

use super::messages::{MessageKind, Messages};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::widgets::{caption, card, max_card_width, progress_bar, wrapped};
use crate::editor::{SelectionCommand, Simulation};
use crate::progress::Progress;
use crate::view::theme::WARNING;

// These sizes are in points.
const PROGRESS_WIDTH: f32 = 340.0;
const PROGRESS_HEIGHT: f32 = 44.0;
const ERROR_WIDTH: f32 = 520.0;
const SCRIPT_WIDTH: f32 = 620.0;
const HINT_WIDTH: f32 = 260.0;

/// Shows a row of fixed width with a button at its bottom right. Returns whether that was clicked.
fn row_with_button(ui: &mut Ui, width: f32, button: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let text_width = ui.painter().layout_no_wrap(button.into(), font, WARNING).size().x;
    let size = vec2(text_width + 2.0 * ui.spacing().button_padding.x, ui.spacing().interact_size.y);
    let room = vec2(width - size.x - 8.0, size.y);
    let shown = ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(room);
        contents(ui);
    });
    let corner = shown.response.rect.right_bottom() + vec2(8.0, -size.y);
    let button = Button::new(button).wrap_mode(egui::TextWrapMode::Extend);
    ui.put(Rect::from_min_size(corner, size), button).clicked()
}

/// Shows work in progress, with a bar once `fraction` is above 0. Returns whether Stop was clicked.
fn progress_card(context: &Context, area: Rect, label: &str, fraction: f32) -> bool {
    let mut is_stopped = false;
    card(context, "progress", area, Align2::CENTER_BOTTOM, |ui| {
        is_stopped = row_with_button(ui, PROGRESS_WIDTH.min(max_card_width(area)), "Stop", |ui| {
            ui.label(format!("{label}…"));
            if fraction > 0.0 {
                progress_bar(ui, fraction, ui.available_width());
            }
        });
    });
    is_stopped
}

/// Shows the progress of a script, of the editor's long work or of an export, below the messages.
/// The summary of a `preview` comes and goes with the pointer, so it is on top and moves nothing.
pub(in crate::app) fn notifications(
    context: &Context,
    mut area: Rect,
    messages: &mut Messages,
    simulation: &Simulation,
    export: Option<&Progress>,
    script_caption: Option<String>,
    preview: Option<&str>,
) -> Vec<Intent> {
    let mut intents = Vec::new();
    let busy = simulation.busy().filter(|busy| !busy.hides_progress);
    if let Some(caption) = &script_caption {
        area.max.y -= card(context, "script", area, Align2::CENTER_BOTTOM, |ui| {
            let width = SCRIPT_WIDTH.min(max_card_width(area));
            if row_with_button(ui, width, "Stop", |ui| {
                wrapped(ui, caption.into(), ui.available_width())
            }) {
                intents.push(Action::Cancel.into());
            }
        });
    } else if let Some(busy) = &busy {
        if progress_card(context, area, busy.label, busy.fraction) {
            intents.push(SelectionCommand::Cancel.into());
        }
    } else if let Some(export) = export {
        context.request_repaint_after(Duration::from_millis(100));
        if progress_card(context, area, "Exporting", export.fraction()) {
            export.cancel();
        }
    }

    let is_paused = !simulation.status().is_running;
    messages.prompt.take_if(|prompt| prompt.kind == MessageKind::PauseHint && is_paused);
    if script_caption.is_none() && (busy.is_some() || export.is_some() || messages.prompt.is_some())
    {
        area.max.y -= PROGRESS_HEIGHT;
    }
    if let Some(prompt) = &messages.prompt {
        let (width, button, intent) = match prompt.kind {
            MessageKind::PauseHint => {
                (HINT_WIDTH, "Pause and zoom in", Some(Intent::PauseAndZoomIn))
            }
            MessageKind::Recovered => (PROGRESS_WIDTH + 40.0, "Show", Some(Intent::ShowRecovered)),
            MessageKind::Notice | MessageKind::FromScript | MessageKind::Error => {
                (ERROR_WIDTH, "OK", None)
            }
        };
        let text = RichText::new(&prompt.text);
        let text = match (prompt.kind, messages.hidden_errors) {
            (MessageKind::PauseHint | MessageKind::Recovered | MessageKind::FromScript, _) => text,
            (_, 0) => text.color(WARNING),
            (_, more) => {
                RichText::new(format!("{} (and {more} more, in Info)", prompt.text)).color(WARNING)
            }
        };
        let mut is_answered = false;
        area.max.y -= card(context, "prompt", area, Align2::CENTER_BOTTOM, |ui| {
            is_answered = row_with_button(ui, width.min(max_card_width(area)), button, |ui| {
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
        let width = max_card_width(area).min(620.0);
        area.max.y -= card(context, ("notice", text), area, Align2::CENTER_BOTTOM, |ui| {
            wrapped(ui, text.into(), width)
        });
    }
    if let Some(summary) = preview {
        caption(context, "preview", area, Align2::CENTER_BOTTOM, summary);
    }
    intents
}
