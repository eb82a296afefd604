//! The help, and the dialog for going to a generation or a place.

use egui::{Context, Key, Ui};

use super::{section, small};
use crate::app::action::{ACTIONS, Action};
use crate::app::shell::Shell;
use crate::app::theme::{ACCENT, WARNING};
use crate::editor::Command;
use crate::geometry::Point;

const INTRODUCTION: &str = "In Life, a dead cell with exactly three live neighbours is born, and a live cell with two or \
three survives. Pause and click to draw. The wheel zooms, and the right button drags the view.";

pub(in crate::app) enum Dialog {
    Help,
    GoTo { text: String },
}

impl Dialog {
    pub fn go_to() -> Self {
        Self::GoTo { text: String::new() }
    }
}

enum Destination {
    Generation(u64),
    Cell(Point),
}

/// `1000`, `+100` or `-100` for a generation; `x, y` for a cell.
fn destination(text: &str, now: u64) -> Option<Destination> {
    let words: Vec<&str> = text.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    // Such as 1,000: thousands, where 1, 000 or 1,50 would be a cell.
    let has_thousands = !text.trim().contains(' ')
        && words.iter().skip(1).all(|word| word.len() == 3 && !word.starts_with('-'));
    match words[..] {
        [x, y] if !has_thousands => {
            Some(Destination::Cell(Point::new(x.parse().ok()?, y.parse().ok()?)))
        }
        [first, ..] if has_thousands && first.starts_with(['+', '-']) => {
            now.checked_add_signed(words.concat().parse().ok()?).map(Destination::Generation)
        }
        _ => words.concat().parse().ok().filter(|_| has_thousands).map(Destination::Generation),
    }
}

impl Shell {
    pub(in crate::app) fn dialogs(&mut self, context: &Context) {
        self.file_dialog(context);
        let Some(mut dialog) = self.panels.dialog.take() else { return };
        let id = egui::Id::unique(("dialog", matches!(dialog, Dialog::Help)));
        let modal = egui::Modal::new(id).show(context, |ui| match &mut dialog {
            Dialog::Help => self.help(ui),
            Dialog::GoTo { text } => self.go_to(ui, text),
        });
        self.panels.dialog = (!modal.should_close()).then_some(dialog);
    }

    fn help(&mut self, ui: &mut Ui) {
        let window = ui.ctx().content_rect().size();
        let columns = ((window.x - 80.0) / 250.0).clamp(1.0, 4.0) as usize;
        ui.set_width(columns as f32 * 250.0);
        ui.horizontal(|ui| {
            ui.heading("lifescope");
            ui.label(small(format!("{} on {}", env!("CARGO_PKG_VERSION"), self.gpu.name())));
        });
        ui.label(INTRODUCTION);
        let height = (window.y - 190.0).clamp(80.0, 470.0);
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.spacing_mut().interact_size.y = 18.0;
                ui.columns(columns, |uis| {
                    for (index, group) in ACTIONS.chunk_by(|a, b| a.group == b.group).enumerate() {
                        // The first two groups are short, and share a column.
                        let ui = &mut uis[index.saturating_sub(1) * columns / 4];
                        section(ui, group[0].group);
                        for action in group {
                            ui.horizontal(|ui| {
                                let label = ui.label(action.label).on_hover_text(action.about);
                                ui.add_space((106.0 - label.rect.width()).max(0.0));
                                let keys = self.keymap.keys_of(action.action).join(" ");
                                ui.label(egui::RichText::new(keys).monospace().color(ACCENT));
                            });
                        }
                    }
                });
            },
        );
        if ui.button("Close").clicked() {
            ui.close();
        }
    }

    /// The help's own keys close it again.
    pub(in crate::app) fn closes_help(&self, event: &egui::Event) -> bool {
        matches!(self.panels.dialog, Some(Dialog::Help))
            && self.keymap.action_for(event, false) == Some(Action::Help)
    }

    fn go_to(&mut self, ui: &mut Ui, text: &mut String) {
        ui.set_width(300.0);
        let title = ui.heading("Generation or cell");
        let field = ui
            .add(egui::TextEdit::singleline(text).hint_text("5000").desired_width(f32::INFINITY))
            .labelled_by(title.id);
        let goal = destination(text, self.editor.status().generation);
        ui.label(match goal {
            Some(Destination::Generation(generation)) => {
                small(format!("Press Enter for generation {generation}"))
            }
            Some(Destination::Cell(cell)) => {
                small(format!("Press Enter for the cell at x = {}, y = {}", cell.x, cell.y))
            }
            None if text.is_empty() => small("Type a generation, or +100 to go on by so many. Two numbers, such as -20 35, are a cell."),
            None => small("That is neither a generation nor two coordinates").color(WARNING),
        });
        let is_clicked = ui.add_enabled(goal.is_some(), egui::Button::new("Go")).clicked();
        match goal.filter(|_| is_clicked || ui.input(|input| input.key_pressed(Key::Enter))) {
            Some(Destination::Generation(generation)) => {
                self.editor.handle(Command::GoTo(generation))
            }
            Some(Destination::Cell(cell)) => {
                self.stop_gliding();
                self.viewer.camera.look_at(cell.as_dvec2() + 0.5);
            }
            None => return field.request_focus(),
        }
        ui.close();
    }
}
