//! The dialog for going to a generation or a cell.

use egui::Ui;

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{is_enter_pressed, small, small_warning, text_button, wide_field};
use crate::editor::TimeCommand;
use crate::geometry::Point;
use crate::numbers::{parse_count, with_commas};
use crate::view::Position;

const HINT: &str = "Type a generation such as 5000 or 2^40, or +100 to go on by so many. \
Two numbers, such as -20 35, are a cell.";

enum Destination {
    Generation(u64),
    Cell(Point),
}

/// Parses `1000`, `2^40`, `+100` or `-100` as a generation, and `x, y` as a cell.
fn destination(text: &str, now: u64) -> Option<Destination> {
    let words: Vec<&str> = text.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    // "1,000" is one number with a thousands separator, whereas "1, 000" and "1,50" are cells.
    let is_one_number = !text.trim().contains(' ')
        && words.iter().skip(1).all(|word| word.len() == 3 && !word.starts_with('-'));
    match words[..] {
        _ if is_one_number => {
            let number = words.concat();
            let count = |text| parse_count(text).ok();
            let generation = match number.split_at_checked(1)? {
                ("+", more) => now.checked_add(count(more)?),
                ("-", less) => now.checked_sub(count(less)?),
                _ => count(&number),
            };
            generation.map(Destination::Generation)
        }
        [x, y] => Some(Destination::Cell(Point::new(x.parse().ok()?, y.parse().ok()?))),
        _ => None,
    }
}

pub(super) fn show(ui: &mut Ui, text: &mut String, state: &UiState) -> Option<Intent> {
    ui.set_width(300.0);
    let title = ui.heading("Generation or cell");
    let field = ui.add(wide_field(text).hint_text("5000")).labelled_by(title.id);
    let goal = destination(text, state.status.generation);
    ui.label(match goal {
        Some(Destination::Generation(generation)) => {
            small(format!("Press Enter for generation {}", with_commas(generation)))
        }
        Some(Destination::Cell(cell)) => {
            small(format!("Press Enter for the cell at x = {}, y = {}", cell.x, cell.y))
        }
        None if text.is_empty() => small(HINT),
        None => small_warning("That is neither a generation nor two coordinates"),
    });
    let mut is_clicked = false;
    let make_zero = ui.horizontal(|ui| {
        is_clicked = ui.add_enabled(goal.is_some(), egui::Button::new("Go")).clicked();
        text_button(ui, state, Action::MakeGenerationZero, "Make this generation 0")
    });
    if make_zero.inner.is_some() {
        return make_zero.inner;
    }
    let Some(goal) = goal.filter(|_| is_clicked || is_enter_pressed(ui)) else {
        field.request_focus();
        return None;
    };
    Some(match goal {
        Destination::Generation(generation) => TimeCommand::GoTo(generation).into(),
        Destination::Cell(cell) => Intent::LookAt(Position::middle_of_cell(cell)),
    })
}
