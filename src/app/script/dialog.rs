//! The dialog in which a script asks a question.

use std::sync::mpsc::Sender;

use egui::{Context, RichText, Ui};

use crate::app::widgets::{close_button, is_enter_pressed, select_all, wide_field};
use crate::script::Question;
use crate::view::theme::WARNING;

/// The dialog's width, in points.
const WIDTH: f32 = 480.0;

pub(super) struct ScriptDialog {
    pub question: Question,
    /// Takes the answer. Dropping it cancels the question.
    pub reply: Sender<String>,
    /// Whether the text field has yet to be given the focus.
    is_new: bool,
}

/// Shows the script's text, which may be pages long.
fn body(ui: &mut Ui, text: RichText) -> egui::Response {
    let height = (ui.ctx().content_rect().height() - 220.0).max(60.0);
    let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
    area.show(ui, |ui| ui.add(egui::Label::new(text).selectable(true))).inner
}

/// Shows a button for each label, and returns the one that is chosen. Enter chooses the first.
fn choose<'a>(ui: &mut Ui, labels: &[&'a str], can_cancel: bool) -> Option<&'a str> {
    ui.add_space(4.0);
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = labels.iter().filter(|&&label| ui.button(label).clicked()).last();
        let is_cancelled = can_cancel && close_button(ui, "Stop the script");
        let default = labels.first().filter(|_| !is_cancelled && is_enter_pressed(ui));
        clicked.or(default).copied()
    });
    row.inner
}

impl ScriptDialog {
    pub fn new(question: Question, reply: Sender<String>) -> Self {
        Self { question, reply, is_new: true }
    }

    /// Shows the dialog under the script's `name`. Returns whether it is still open.
    pub fn show(&mut self, context: &Context, name: &str) -> bool {
        let id = egui::Id::unique("script's question");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 90.0]);
        let shown = egui::Modal::new(id).area(area).show(context, |ui| self.contents(ui, name));
        // Escape answers a note that cannot be cancelled. A stray click beside the dialog does nothing.
        let is_escaped =
            context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
        let is_closed = is_escaped || shown.response.should_close();
        let is_plain_note = matches!(self.question, Question::Note { can_cancel: false, .. });
        match shown.inner.or((is_closed && is_plain_note).then(String::new)) {
            Some(answer) => _ = self.reply.send(answer),
            None if !is_closed => return true,
            None => {}
        }
        false
    }

    fn contents(&mut self, ui: &mut Ui, name: &str) -> Option<String> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 40.0));
        let heading =
            |ui: &mut Ui, title: &str| ui.heading(if title.is_empty() { name } else { title });
        match &mut self.question {
            Question::Note { text, is_warning, can_cancel } => {
                heading(ui, "");
                let text = RichText::new(&*text);
                body(ui, if *is_warning { text.color(WARNING) } else { text });
                choose(ui, &["OK"], *can_cancel).map(Into::into)
            }
            Question::Text { title, prompt, initial: text } => {
                heading(ui, title);
                let prompt = body(ui, RichText::new(&*prompt));
                let mut field = wide_field(text).show(ui);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                    select_all(ui, &mut field);
                }
                egui::Response::clone(&field.response).labelled_by(prompt.id);
                choose(ui, &["OK"], true).map(|_| text.clone())
            }
            Question::Choice { title, text, labels } => {
                heading(ui, title);
                body(ui, RichText::new(&*text));
                let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
                choose(ui, &labels, false).map(Into::into)
            }
            // The file chooser shows this one.
            Question::File(_) => None,
        }
    }
}
