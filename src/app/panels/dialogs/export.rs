//! Ordering a picture or a clip.

use egui::{DragValue, Ui};

use super::text::confirm;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::small;
use crate::export::{Clip, Format, Framing, Order, check_ffmpeg, size_to_show};
use crate::view::theme::WARNING;
use crate::view::{ImageSize, Look, Mode};

/// In pixels, unless the user says otherwise.
const LONGEST_SIDE: f64 = 1200.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Subject {
    #[default]
    View,
    Selection,
    Whole,
}

pub(in crate::app) struct ExportForm {
    format: Format,
    subject: Subject,
    /// The size that the subject has by itself, and the one that has been made of that.
    sizes: Option<(ImageSize, ImageSize)>,
    clip: Clip,
    has_labels: bool,
    is_typing: bool,
    /// Why the format cannot be made, as of when it was picked.
    lack: Option<String>,
}

impl Default for ExportForm {
    fn default() -> Self {
        let format = Format::default();
        let frames = Clip::USUAL_FRAMES;
        let clip = Clip {
            frames,
            closes_loop: true,
            every: 1,
            rate: format.usual_rate(),
            may_start_late: true,
        };
        Self {
            format,
            subject: Subject::default(),
            sizes: None,
            clip,
            has_labels: true,
            is_typing: false,
            lack: None,
        }
    }
}

fn number<N: egui::emath::Numeric>(ui: &mut Ui, name: &str, value: &mut N, most: N) -> bool {
    let label = ui.weak(name);
    ui.add(DragValue::new(value).range(N::from_f64(1.0)..=most)).labelled_by(label.id).changed()
}

impl ExportForm {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        ui.set_width(400.0);
        ui.heading("Export");
        // Enter then only ends the typing of a number.
        let was_typing = std::mem::replace(&mut self.is_typing, ui.ctx().text_edit_focused());
        ui.horizontal(|ui| self.formats(ui));
        let framing = ui.horizontal(|ui| self.subjects(ui, state)).inner;
        let size = ui.horizontal(|ui| self.size(ui, framing, state)).inner;
        let status = state.status;
        let clip = (self.format != Format::Png).then(|| self.clip(ui, state.look.mode));
        if !status.description.labels.is_empty() {
            ui.checkbox(&mut self.has_labels, "With the labels");
        }

        let too_large = clip
            .and_then(|clip| self.format.check(size, clip).err())
            .map(|error| error.to_string());
        let problem = self
            .lack
            .clone()
            .or(too_large)
            .or(state.is_exporting.then(|| "another export is under way".into()));
        ui.label(match &problem {
            Some(problem) => small(format!("Cannot export: {problem}.")).color(WARNING),
            None if status.compared.is_some() => {
                small("It shows this tab alone. A screenshot has the differences.")
            }
            None => small("The colours and the grid lines are those of the Look panel."),
        });
        let is_enter = ui.input(|input| input.key_pressed(egui::Key::Enter));
        (confirm(ui, "Export…", problem.is_none()) && !(was_typing && is_enter)).then(|| {
            let order = Order {
                framing,
                size,
                look: Look { repeats: state.is_on(Action::Repeat), ..state.look },
                first: status.generation,
                clip,
                ride: state.ride,
                labels: if self.has_labels {
                    status.description.labels.to_vec()
                } else {
                    Vec::new()
                },
            };
            Intent::Export(order.into(), self.format)
        })
    }

    fn formats(&mut self, ui: &mut Ui) {
        for (format, name) in Format::ALL.into_iter().zip(["Picture", "GIF", "MP4", "WebM"]) {
            if ui.selectable_value(&mut self.format, format, name).clicked() {
                self.clip.rate = format.usual_rate();
                self.lack = format
                    .is_video()
                    .then(check_ffmpeg)
                    .and_then(Result::err)
                    .map(|error| error.to_string());
            }
        }
    }

    fn subjects(&mut self, ui: &mut Ui, state: &UiState) -> Framing {
        let selection = state.status.selection;
        if self.subject == Subject::Selection && selection.is_none() {
            self.subject = Subject::View;
        }
        ui.selectable_value(&mut self.subject, Subject::View, "The view");
        ui.add_enabled_ui(selection.is_some(), |ui| {
            ui.selectable_value(&mut self.subject, Subject::Selection, "The selection")
        });
        ui.selectable_value(&mut self.subject, Subject::Whole, "The whole pattern");
        match (self.subject, selection) {
            (Subject::Selection, Some(selection)) => Framing::Cells(selection),
            (Subject::Whole, _) => Framing::Whole,
            _ => Framing::View(state.camera),
        }
    }

    /// A new width brings its height along. A new height changes the shape.
    fn size(&mut self, ui: &mut Ui, framing: Framing, state: &UiState) -> ImageSize {
        let natural = match framing {
            Framing::View(camera) => ImageSize::of(camera.viewport),
            Framing::Cells(cells) => size_to_show(cells, state.camera.lattice, LONGEST_SIDE),
            Framing::Whole => ImageSize::of(glam::DVec2::splat(LONGEST_SIDE)),
        };
        self.sizes.take_if(|sizes| sizes.0 != natural);
        let (_, size) = self.sizes.get_or_insert((natural, natural));
        if number(ui, "Width", &mut size.width, ImageSize::MAX_SIDE) {
            *size = ImageSize::of(
                natural.viewport() * f64::from(size.width) / f64::from(natural.width),
            );
        }
        number(ui, "Height", &mut size.height, ImageSize::MAX_SIDE);
        ui.label(small("pixels"));
        *size
    }

    fn clip(&mut self, ui: &mut Ui, mode: Mode) -> Clip {
        let clip = &mut self.clip;
        ui.horizontal(|ui| {
            number(ui, "Frames", &mut clip.frames, Clip::MAX_FRAMES);
            number(ui, "A second", &mut clip.rate, Clip::MAX_RATE);
            number(ui, "Generations in each", &mut clip.every, 1 << 40);
        });
        ui.checkbox(&mut clip.closes_loop, "Add frames to close an oscillator's loop");
        if mode != Mode::Plain {
            ui.checkbox(&mut clip.may_start_late, "Start with the colours in place").on_hover_text(
                format!(
                    "A pattern with no past first runs for up to {} generations",
                    mode.memory()
                ),
            );
        }
        *clip
    }
}
