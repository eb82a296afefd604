//! The fields for the pattern's name, author and comments.

use std::sync::Arc;

use egui::{Label, RichText, TextEdit, Ui};

use crate::app::widgets::small;
use crate::editor::{Rewording, Status};
use crate::pattern::Info;

/// More lines than this are kept and saved, but neither laid out nor edited.
const MOST_COMMENTS: usize = 2000;
const COMMENTS_HEIGHT: f32 = 340.0;
/// In points. Lines of 75 letters then fit the page.
const COMMENTS_SIZE: f32 = 11.0;

#[derive(Default)]
pub(super) struct CaptionForm {
    /// What the fields were last filled from.
    of: Arc<Info>,
    name: String,
    author: String,
    comments: String,
    /// One of them has the focus, and so is ahead of the editor.
    is_typing: bool,
}

impl CaptionForm {
    /// Each key is passed on at once, so that saving or quitting loses none.
    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Rewording> {
        let info = &status.description.info;
        let mut changes = Vec::new();
        let comments = &info.comments()[..info.comments().len().min(MOST_COMMENTS)];
        if !std::mem::take(&mut self.is_typing) && !Arc::ptr_eq(&self.of, info) {
            let [name, author] =
                [info.name(), info.author()].map(|text| text.unwrap_or_default().to_owned());
            *self = Self {
                of: info.clone(),
                name,
                author,
                comments: comments.join("\n"),
                is_typing: false,
            };
        }
        let mut edit = |ui: &mut Ui, name: &str, field: TextEdit| {
            let response = ui.add(
                field.id_salt((name, status.pattern)).desired_width(f32::INFINITY).hint_text(name),
            );
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
            self.is_typing |= response.has_focus();
            response.changed()
        };
        if edit(
            ui,
            "Name",
            TextEdit::singleline(&mut self.name).font(egui::FontId::monospace(15.0)),
        ) {
            changes.push(Rewording::Name(self.name.clone()));
        }
        if edit(
            ui,
            "Author",
            TextEdit::singleline(&mut self.author).font(egui::TextStyle::Monospace),
        ) {
            changes.push(Rewording::Author(self.author.clone()));
        }
        if let Some(author) = status.description.former_author() {
            let button = ui.add(egui::Button::new(format!("Credit {author} again")).truncate());
            changes.extend(
                button
                    .on_hover_text("An edit has moved the author to a comment")
                    .clicked()
                    .then_some(Rewording::RestoreCredit),
            );
        }

        let font = egui::FontId::monospace(COMMENTS_SIZE);
        egui::ScrollArea::vertical().id_salt(status.pattern).max_height(COMMENTS_HEIGHT).show(
            ui,
            |ui| {
                if comments.len() < info.comments().len() {
                    ui.label(small(format!(
                        "These are the first {MOST_COMMENTS} lines, of too many to edit here."
                    )));
                    ui.add(
                        Label::new(RichText::new(&self.comments).font(font))
                            .selectable(true)
                            .wrap(),
                    );
                } else if edit(ui, "Comments", TextEdit::multiline(&mut self.comments).font(font)) {
                    changes.push(Rewording::Comments(self.comments.clone()));
                }
            },
        );
        changes
    }
}
