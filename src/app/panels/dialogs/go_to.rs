//! Going to a generation or a place.

use egui::{Key, Ui};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{small, worded_button};
use crate::editor::TimeCommand;
use crate::geometry::Point;
use crate::numbers::{parse_count, with_commas};
use crate::view::Position;
use crate::view::theme::WARNING;

enum Destination {
    Generation(u64),
    Cell(Point),
}

/// `1000`, `2^40`, `+100` or `-100` for a generation; `x, y` for a cell.
fn destination(text: &str, now: u64) -> Option<Destination> {
    let words: Vec<&str> = text.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    // Such as 1,000: thousands, where 1, 000 or 1,50 would be a cell.
    let has_thousands = !text.trim().contains(' ')
        && words.iter().skip(1).all(|word| word.len() == 3 && !word.starts_with('-'));
    match words[..] {
        [x, y] if !has_thousands => {
            Some(Destination::Cell(Point::new(x.parse().ok()?, y.parse().ok()?)))
        }
        _ if has_thousands => {
            let number = words.concat();
            let count = |text| parse_count(text).ok();
            let generation = match number.split_at_checked(1)? {
                ("+", more) => now.checked_add(count(more)?),
                ("-", less) => now.checked_sub(count(less)?),
                _ => count(&number),
            };
            generation.map(Destination::Generation)
        }
        _ => None,
    }
}

pub(super) fn show(ui: &mut Ui, text: &mut String, state: &UiState) -> Option<Intent> {
    let now = state.status.generation;
    ui.set_width(300.0);
    let title = ui.heading("Generation or cell");
    let field = ui
        .add(egui::TextEdit::singleline(text).hint_text("5000").desired_width(f32::INFINITY))
        .labelled_by(title.id);
    let goal = destination(text, now);
    ui.label(match goal {
            Some(Destination::Generation(generation)) => {
                small(format!("Press Enter for generation {}", with_commas(generation)))
            }
            Some(Destination::Cell(cell)) => {
                small(format!("Press Enter for the cell at x = {}, y = {}", cell.x, cell.y))
            }
            None if text.is_empty() => small("Type a generation such as 5000 or 2^40, or +100 to go on by so many. Two numbers, such as -20 35, are a cell."),
            None => small("That is neither a generation nor two coordinates").color(WARNING),
        });
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_enabled(goal.is_some(), egui::Button::new("Go")).clicked();
        (is_clicked, worded_button(ui, state, Action::MakeGenerationZero, "Make this generation 0"))
    });
    let (is_clicked, None) = row.inner else { return row.inner.1 };
    let Some(goal) = goal.filter(|_| is_clicked || ui.input(|input| input.key_pressed(Key::Enter)))
    else {
        field.request_focus();
        return None;
    };
    Some(match goal {
        Destination::Generation(generation) => TimeCommand::GoTo(generation).into(),
        Destination::Cell(cell) => Intent::LookAt(Position::middle_of_cell(cell)),
    })
}
