//! The fields for the pattern's name, author and comments.

use std::sync::Arc;

use egui::{FontId, Label, RichText, TextEdit, TextStyle, Ui};

use crate::app::widgets::small;
use crate::editor::{DescriptionEdit, Status};
use crate::pattern::Info;

/// Comments with more lines than this are kept and saved whole, but shown in part and not editable.
const MAX_COMMENT_LINES: usize = 2000;
const COMMENTS_HEIGHT: f32 = 340.0;
/// The size of the comments' font in points, at which lines of 75 characters fit the page.
const COMMENTS_FONT_SIZE: f32 = 11.0;

#[derive(Default)]
pub(super) struct CaptionForm {
    filled_from: Arc<Info>,
    name: String,
    author: String,
    comments: String,
    /// Whether a field has the focus, in which case its text may be newer than the editor's.
    is_typing: bool,
}

impl CaptionForm {
    /// Shows the fields. Every keystroke is returned at once, so saving or quitting loses none.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<DescriptionEdit> {
        let info = &status.description.info;
        let mut changes = Vec::new();
        let comments = &info.comments()[..info.comments().len().min(MAX_COMMENT_LINES)];
        if !std::mem::take(&mut self.is_typing) && !Arc::ptr_eq(&self.filled_from, info) {
            self.filled_from = info.clone();
            self.name = info.name().unwrap_or_default().to_owned();
            self.author = info.author().unwrap_or_default().to_owned();
            self.comments = comments.join("\n");
        }
        let mut edit = |ui: &mut Ui, name: &str, field: TextEdit| {
            let field = field.id_salt((name, status.pattern)).desired_width(f32::INFINITY);
            let response = ui.add(field.hint_text(name));
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
            self.is_typing |= response.has_focus();
            response.changed()
        };
        if edit(ui, "Name", TextEdit::singleline(&mut self.name).font(FontId::monospace(15.0))) {
            changes.push(DescriptionEdit::Name(self.name.clone()));
        }
        if edit(ui, "Author", TextEdit::singleline(&mut self.author).font(TextStyle::Monospace)) {
            changes.push(DescriptionEdit::Author(self.author.clone()));
        }
        if let Some(author) = status.description.former_author() {
            let button = ui.add(egui::Button::new(format!("Credit {author} again")).truncate());
            if button.on_hover_text("An edit has moved the author to a comment").clicked() {
                changes.push(DescriptionEdit::RestoreCredit);
            }
        }

        let font = FontId::monospace(COMMENTS_FONT_SIZE);
        let area = egui::ScrollArea::vertical().id_salt(status.pattern).max_height(COMMENTS_HEIGHT);
        area.show(ui, |ui| {
            if comments.len() < info.comments().len() {
                ui.label(small(format!(
                    "These are the first {MAX_COMMENT_LINES} lines, of too many to edit here."
                )));
                let text = RichText::new(&self.comments).font(font);
                ui.add(Label::new(text).selectable(true).wrap());
            } else if edit(ui, "Comments", TextEdit::multiline(&mut self.comments).font(font)) {
                changes.push(DescriptionEdit::Comments(self.comments.clone()));
            }
        });
        changes
    }
}
