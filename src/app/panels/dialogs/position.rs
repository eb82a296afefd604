//! The dialog for typing the position and size of the selection, or the position of the ghost.

use egui::{Button, Ui};

use super::fields::NumberFields;
use super::text::confirm;
use crate::app::intent::Intent;
use crate::app::widgets::{small, small_warning};
use crate::arithmetic::evaluate;
use crate::editor::{DrawCommand, Selection, SelectionCommand, Status};
use crate::geometry::{Point, Rect};

const NAMES: [&str; 4] = ["Left", "Top", "Width", "Height"];

pub(in crate::app) struct PositionForm(NumberFields<4>);

impl PositionForm {
    /// Fills the form in. `anchor` is the cell that a ghost is around.
    pub(super) fn of(status: &Status, anchor: Point) -> Self {
        let ghost = status.ghost.as_ref().map(|ghost| ghost.rect_at(anchor));
        let rect = ghost.or(status.selection.as_ref().map(Selection::bounds));
        let rect = rect.or(status.extents.with_marks.bounds).unwrap_or(Rect::of_cell(anchor));
        Self(NumberFields::new(rect.to_array().map(|number| number.to_string())))
    }

    fn parse(&self, status: &Status) -> Result<Rect, String> {
        let mut numbers = [0; 4];
        for ((number, text), name) in numbers.iter_mut().zip(&self.0.texts).zip(NAMES) {
            let value = evaluate(text).map_err(|reason| format!("{name}: {reason}"))?;
            *number = value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
        let [x, y, width, height] = numbers;
        let rect = Rect { x, y, width, height };
        let topology = status.rule.topology();
        if rect.size().min_element() < 1 {
            Err("The width and the height are at least 1".into())
        } else if rect.clamped_to(Rect::PLANE) != Some(rect) {
            Err("Cells lie within ±2^61".into())
        } else if Selection::from(rect).fitted_to(topology).is_none() {
            Err("That is outside the grid".into())
        } else {
            Ok(rect)
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Intent> {
        ui.set_width(480.0);
        let ghost = status.ghost.as_ref();
        ui.heading(if ghost.is_some() {
            "Position of the paste"
        } else {
            "Position and size of the selection"
        });
        self.0.show(ui, if ghost.is_some() { &NAMES[..2] } else { &NAMES }, 66.0);
        let rect = self.parse(status);
        ui.label(match &rect {
            Ok(rect) => small(format!(
                "From {}, {} to {}, {}",
                rect.x,
                rect.y,
                rect.end().x - 1,
                rect.end().y - 1
            )),
            Err(reason) => small_warning(reason),
        });
        let rect = rect.ok();
        if let Some(ghost) = ghost {
            let is_confirmed = confirm(ui, "Place it there", rect.is_some());
            let pointer = ghost.pointer_for(rect.filter(|_| is_confirmed)?.min());
            let torus = status.rule.topology().plain_torus();
            return Some(
                DrawCommand::Place(torus.map_or(pointer, |torus| torus.wrap(pointer))).into(),
            );
        }
        let bounds = status.selection.as_ref().map(Selection::bounds);
        let by = rect.zip(bounds).filter(|(new, old)| new.size() == old.size() && new != old);
        let by = by.map(|(new, old)| new.min() - old.min());
        let row = ui.horizontal(|ui| {
            let selects = confirm(ui, "Select", rect.is_some());
            (selects, ui.add_enabled(by.is_some(), Button::new("Move the cells there")).clicked())
        });
        match row.inner {
            (_, true) => by.map(|by| SelectionCommand::Move(by).into()),
            (true, false) => Some(SelectionCommand::Select(rect).into()),
            (false, false) => None,
        }
    }
}
