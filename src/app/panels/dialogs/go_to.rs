//! The dialog for going to a generation or a cell.

use egui::Ui;

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{is_enter_pressed, small, small_warning, text_button, wide_field};
use crate::arithmetic::{ArithmeticError, evaluate};
use crate::editor::TimeCommand;
use crate::geometry::Point;
use crate::numbers::with_commas;
use crate::view::Position;

const HINT: &str = "Type a generation such as 5000 or 35328*100+2^3, or +100 to go on by so many. \
Two numbers, such as -20 35, are a cell.";

#[derive(Debug, PartialEq)]
enum Destination {
    Generation(u64),
    Cell(Point),
}

/// Parses two plain numbers. "1,000" is one number with a separator, but "1, 000" is two.
fn cell(text: &str) -> Option<Point> {
    let words: Vec<&str> = text.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    let &[x, y] = &words[..] else { return None };
    let is_one_number = !text.contains(' ') && y.len() == 3 && !y.starts_with('-');
    Some(Point::new(x.parse().ok()?, y.parse().ok()?)).filter(|_| !is_one_number)
}

/// Parses `x, y` as a cell, and arithmetic as a generation. With a sign first, it counts from `now`.
fn destination(text: &str, now: u64) -> Result<Destination, String> {
    let text = text.trim();
    if let Some(cell) = cell(text) {
        return Ok(Destination::Cell(cell));
    }
    let value = evaluate(text).map_err(|error| match error {
        ArithmeticError::Malformed => "That is neither a generation nor two coordinates".into(),
        _ => format!("That is no generation: {error}"),
    })?;
    let origin = if text.starts_with(['+', '-', '−']) { now.into() } else { 0 };
    match value.saturating_add(origin) {
        ..0 => {
            Err("That is before generation 0. Rewind takes spaceships and oscillators back further"
                .into())
        }
        generation => u64::try_from(generation)
            .map(Destination::Generation)
            .map_err(|_| format!("Generations are counted only up to {}", with_commas(u64::MAX))),
    }
}

pub(super) fn show(ui: &mut Ui, text: &mut String, state: &UiState) -> Option<Intent> {
    ui.set_width(300.0);
    let title = ui.heading("Generation or cell");
    let field = ui.add(wide_field(text).hint_text("5000")).labelled_by(title.id);
    let goal = destination(text, state.status.generation);
    ui.label(match &goal {
        &Ok(Destination::Generation(generation)) => {
            small(format!("Press Enter for generation {}", with_commas(generation)))
        }
        Ok(Destination::Cell(cell)) => {
            small(format!("Press Enter for the cell at x = {}, y = {}", cell.x, cell.y))
        }
        Err(_) if text.is_empty() => small(HINT),
        Err(reason) => small_warning(reason),
    });
    let mut is_clicked = false;
    let make_zero = ui.horizontal(|ui| {
        is_clicked = ui.add_enabled(goal.is_ok(), egui::Button::new("Go")).clicked();
        text_button(ui, state, Action::MakeGenerationZero, "Make this generation 0")
    });
    if make_zero.inner.is_some() {
        return make_zero.inner;
    }
    let Some(goal) = goal.ok().filter(|_| is_clicked || is_enter_pressed(ui)) else {
        field.request_focus();
        return None;
    };
    Some(match goal {
        Destination::Generation(generation) => TimeCommand::GoTo(generation).into(),
        Destination::Cell(cell) => Intent::LookAt(Position::middle_of_cell(cell)),
    })
}

#[cfg(test)]
#[test]
fn a_destination_is_a_cell_or_arithmetic() {
    use Destination::{Cell, Generation};
    for (text, expected) in [
        ("35328*100+2^3", Generation(3_532_808)),
        ("35,328 * 2", Generation(70_656)),
        ("1,000", Generation(1000)),
        ("+2*30", Generation(160)),
        ("-20", Generation(80)),
        ("100 - 20", Generation(80)),
        ("100 -20", Cell(Point::new(100, -20))),
        ("1,50", Cell(Point::new(1, 50))),
    ] {
        assert_eq!(destination(text, 100), Ok(expected), "{text}");
    }
    assert!(destination("-20", 0).unwrap_err().contains("before generation 0"));
}
