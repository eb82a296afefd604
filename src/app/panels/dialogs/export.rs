//! The dialog for exporting a picture or a clip.

use egui::{DragValue, Ui};

use super::text::confirm;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{is_enter_pressed, small, small_warning};
use crate::editor::Selection;
use crate::export::{
    Clip, ExportFormat, ExportRequest, Framing, Looping, check_ffmpeg, size_to_show,
};
use crate::geometry::{Point, Rect};
use crate::numbers::parse_count;
use crate::view::{ImageSize, Look, Mode};

/// The default length of an export's longer side, in pixels.
const LONGEST_SIDE: f64 = 1200.0;
/// The same for a clip, which suits a forum's post, and the most pixels that a cell of it takes.
const LONGEST_CLIP_SIDE: f64 = 560.0;
const MAX_CLIP_ZOOM: f64 = 12.0;
/// A pattern of up to this many cells a side is small enough that its clip shows all of it.
const MAX_SMALL_SIDE: i64 = 100;
/// The frames in each second of a GIF. A glider's loop has only four.
const GIF_RATE: u32 = 10;

/// The part of the plane that is exported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExportArea {
    View,
    Selection,
    Whole,
}

pub(in crate::app) struct ExportForm {
    format: ExportFormat,
    /// The area, once the user has chosen one.
    area: Option<ExportArea>,
    /// The area's natural size, and the size that the user has changed that to.
    sizes: Option<(ImageSize, ImageSize)>,
    clip: Clip,
    has_labels: bool,
    is_typing: bool,
    /// The reason why ffmpeg could not be used when a video format was picked.
    ffmpeg_error: Option<String>,
}

impl Default for ExportForm {
    fn default() -> Self {
        let format = ExportFormat::default();
        let clip = Clip {
            frames: Clip::DEFAULT_FRAMES,
            looping: Looping::OneLoop,
            generations_per_frame: 1,
            rate: format.default_rate(),
            may_start_late: true,
        };
        Self {
            format,
            area: None,
            sizes: None,
            clip,
            has_labels: true,
            is_typing: false,
            ffmpeg_error: None,
        }
    }
}

/// Shows a field for a number from 1 to `max`. Returns whether the number has changed.
fn number<N: egui::emath::Numeric>(ui: &mut Ui, name: &str, value: &mut N, max: N) -> bool {
    let label = ui.weak(name);
    let field = DragValue::new(value).custom_parser(|text| Some(parse_count(text).ok()? as f64));
    ui.add(field.range(N::from_f64(1.0)..=max)).labelled_by(label.id).changed()
}

/// The bounds of the selection. During a ride they go along with the spaceship, and have a border
/// for its other phases.
fn selected_cells(state: &UiState) -> Option<Rect> {
    let status = state.status;
    let bounds = status.selection.as_ref().map(Selection::bounds)?;
    let Some(ride) = state.ride else { return Some(bounds) };
    let ridden = ride.displacement(status.selected_at, status.generation).cell;
    Some(bounds.translated(ridden).expanded(Point::splat(3)))
}

/// The bounds of a pattern on the plane. A bounded grid is always shown whole.
fn whole_pattern(state: &UiState) -> Option<Rect> {
    state
        .status
        .extents
        .with_marks
        .bounds
        .filter(|_| state.status.rule.topology().bounded().is_none())
}

impl ExportForm {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        ui.set_width(400.0);
        ui.heading("Export");
        // An Enter that ends the typing of a number must not start the export too.
        let was_typing = std::mem::replace(&mut self.is_typing, ui.ctx().text_edit_focused());
        ui.horizontal(|ui| self.formats(ui));
        let framing = ui.horizontal(|ui| self.areas(ui, state)).inner;
        let size = ui.horizontal(|ui| self.size(ui, framing, state)).inner;
        let status = state.status;
        let clip = (self.format != ExportFormat::Png).then(|| self.clip(ui, state.look.mode));
        if !status.description.labels.is_empty() && state.is_on(Action::ShowLabels) {
            ui.checkbox(&mut self.has_labels, "With the labels");
        }

        let too_large = clip.and_then(|clip| self.format.check_clip(size, clip).err());
        let too_large = too_large.map(|error| error.to_string());
        let busy = state.is_exporting.then(|| "another export is under way".into());
        let problem = self.ffmpeg_error.clone().or(too_large).or(busy);
        ui.label(match &problem {
            Some(problem) => small_warning(format!("Cannot export: {problem}.")),
            None if status.compared.is_some() => {
                small("It shows this tab alone. A screenshot has the differences.")
            }
            None => small("The colours and the grid lines are those of the Look panel."),
        });
        let ends_typing = was_typing && is_enter_pressed(ui);
        if !confirm(ui, "Export…", problem.is_none()) || ends_typing {
            return None;
        }
        let look = Look { repeats_torus: state.is_on(Action::Repeat), ..state.look };
        let labels = if self.has_labels && state.is_on(Action::ShowLabels) {
            status.description.labels.to_vec()
        } else {
            Vec::new()
        };
        let first_generation = status.generation;
        let ride = state.ride;
        let request = ExportRequest {
            framing,
            last_view: None,
            size,
            look,
            first_generation,
            clip,
            ride,
            labels,
        };
        Some(Intent::Export(request.into(), self.format))
    }

    fn formats(&mut self, ui: &mut Ui) {
        for (format, name) in ExportFormat::ALL.into_iter().zip(["Picture", "GIF", "MP4", "WebM"]) {
            if ui.selectable_value(&mut self.format, format, name).clicked() {
                self.clip.rate =
                    if format == ExportFormat::Gif { GIF_RATE } else { format.default_rate() };
                let error = format.is_video().then(check_ffmpeg).and_then(Result::err);
                self.ffmpeg_error = error.map(|error| error.to_string());
            }
        }
    }

    fn areas(&mut self, ui: &mut Ui, state: &UiState) -> Framing {
        let selection = selected_cells(state);
        let whole =
            whole_pattern(state).filter(|bounds| bounds.size().max_element() <= MAX_SMALL_SIDE);
        let default = match (self.format, selection, whole) {
            (ExportFormat::Png, ..) | (_, None, None) => ExportArea::View,
            (_, Some(_), _) => ExportArea::Selection,
            (_, None, Some(_)) => ExportArea::Whole,
        };
        self.area.take_if(|&mut area| area == ExportArea::Selection && selection.is_none());
        let choices = [
            (ExportArea::View, "The view", true),
            (ExportArea::Selection, "The selection", selection.is_some()),
            (ExportArea::Whole, "The whole pattern", true),
        ];
        for (area, name, is_enabled) in choices {
            let button = egui::Button::selectable(self.area.unwrap_or(default) == area, name);
            if ui.add_enabled(is_enabled, button).clicked() {
                self.area = Some(area);
            }
        }
        match (self.area.unwrap_or(default), selection) {
            (ExportArea::Selection, Some(selection)) => Framing::Cells(selection),
            (ExportArea::Whole, _) => Framing::Whole,
            _ => Framing::View(state.camera),
        }
    }

    fn natural_size(&self, framing: Framing, state: &UiState) -> ImageSize {
        let is_clip = self.format != ExportFormat::Png;
        let to_show = |cells: Rect| {
            let at_most =
                (MAX_CLIP_ZOOM * cells.size().max_element() as f64).min(LONGEST_CLIP_SIDE);
            size_to_show(cells, state.camera.lattice, if is_clip { at_most } else { LONGEST_SIDE })
        };
        match (framing, whole_pattern(state)) {
            (Framing::View(camera), _) => ImageSize::of(camera.viewport),
            (Framing::Cells(cells), _) => to_show(cells),
            // The border has room for the other phases of an object.
            (Framing::Whole, Some(bounds)) if is_clip => {
                to_show(bounds.expanded(bounds.size() / 8 + 4))
            }
            (Framing::Whole, _) => ImageSize::of(glam::DVec2::splat(if is_clip {
                LONGEST_CLIP_SIDE
            } else {
                LONGEST_SIDE
            })),
        }
    }

    /// Shows the size's fields. A new width scales the height too, but a new height changes alone.
    fn size(&mut self, ui: &mut Ui, framing: Framing, state: &UiState) -> ImageSize {
        let natural = self.natural_size(framing, state);
        self.sizes.take_if(|(old_natural, _)| *old_natural != natural);
        let (_, size) = self.sizes.get_or_insert((natural, natural));
        if number(ui, "Width", &mut size.width, ImageSize::MAX_SIDE) {
            let scaled = natural.viewport() * f64::from(size.width) / f64::from(natural.width);
            *size = ImageSize::of(scaled);
        }
        number(ui, "Height", &mut size.height, ImageSize::MAX_SIDE);
        ui.label(small("pixels"));
        *size
    }

    fn clip(&mut self, ui: &mut Ui, mode: Mode) -> Clip {
        let clip = &mut self.clip;
        ui.horizontal(|ui| {
            if number(ui, "Frames", &mut clip.frames, Clip::MAX_FRAMES)
                && clip.looping == Looping::OneLoop
            {
                clip.looping = Looping::AddFrames;
            }
            number(ui, "A second", &mut clip.rate, Clip::MAX_RATE);
            number(ui, "Generations in each", &mut clip.generations_per_frame, 1 << 40);
        });
        ui.horizontal(|ui| {
            ui.weak("If it repeats");
            ui.selectable_value(&mut clip.looping, Looping::OneLoop, "One loop");
            ui.selectable_value(&mut clip.looping, Looping::AddFrames, "Whole loops");
            ui.selectable_value(&mut clip.looping, Looping::Off, "Just these frames");
        });
        if mode != Mode::Plain {
            let lead_in = mode.lead_in();
            let tip = format!("A pattern with no past first runs for up to {lead_in} generations");
            let checkbox = ui.checkbox(&mut clip.may_start_late, "Start with the colours in place");
            checkbox.on_hover_text(tip);
        }
        *clip
    }
}
