//! Editing a rule by its counts and its Hensel letters.

use egui::{Checkbox, Rect, Sense, Ui, Vec2, vec2};

use crate::app::widgets::small;
use crate::rule::{LocalRule, Rule, Transition};
use crate::view::theme::ACCENT;

const HALVES: [(&str, bool); 2] = [("Birth", false), ("Survival", true)];
/// The side of a cell in a letter's drawing.
const CELL: f32 = 6.0;

/// Returns the rule that a click has made.
pub(super) fn show(ui: &mut Ui, rule: &Rule) -> Option<Rule> {
    let local = rule.local()?;
    let (counts, letters): (Vec<_>, Vec<_>) =
        Transition::all(local).into_iter().partition(|one| one.letter.is_none());
    let mut clicked = None;
    egui::Grid::new("counts").spacing([4.0, 0.0]).min_col_width(18.0).min_row_height(20.0).show(
        ui,
        |ui| {
            ui.spacing_mut().interact_size = vec2(18.0, 18.0);
            ui.label(small("Neighbours"));
            (0..=local.neighbourhood().size())
                .for_each(|count| _ = ui.label(small(format!(" {count}"))));
            ui.end_row();
            for (name, is_survival) in HALVES {
                ui.label(name);
                for &count in counts.iter().filter(|count| count.is_survival == is_survival) {
                    let mut is_set = count.is_in(local);
                    let is_possible =
                        rule.unmarked().states() == 2 || is_survival || count.count > 0;
                    let is_partly = !is_set && count.is_partly_in(local);
                    let checkbox = ui.add_enabled(
                        is_possible,
                        Checkbox::without_text(&mut is_set).indeterminate(is_partly),
                    );
                    checkbox.widget_info(|| {
                        egui::WidgetInfo::selected(
                            egui::Role::CheckBox,
                            is_possible,
                            is_set,
                            format!("{name} on {}", count.count),
                        )
                    });
                    clicked = clicked.or(checkbox.clicked().then_some(count));
                }
                ui.end_row();
            }
        },
    );
    for (name, is_survival) in HALVES.into_iter().filter(|_| !letters.is_empty()) {
        ui.collapsing(format!("{name} by Hensel letter"), |ui| {
            let letters: Vec<_> =
                letters.iter().filter(|letter| letter.is_survival == is_survival).collect();
            for of_count in letters.chunk_by(|a, b| a.count == b.count) {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                    of_count.iter().for_each(|&&one| {
                        clicked = clicked.or(letter(ui, one, local).then_some(one))
                    });
                });
            }
        });
    }
    rule.toggled(clicked?)
}

/// A button that is drawn as one of the letter's neighbourhoods. True if it was clicked.
fn letter(ui: &mut Ui, transition: Transition, local: &LocalRule) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(3.0 * CELL + 6.0, 3.0 * CELL + 19.0), Sense::click());
    let is_set = transition.is_in(local);
    let cells = transition.example(local);
    let name = transition.to_string();
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_set, &name));
    let visuals = ui.style().interact_selectable(&response, is_set);
    let ink = if is_set { ACCENT } else { visuals.text_color() };
    ui.painter().rect_filled(rect, 3.0, visuals.weak_bg_fill);
    for place in 0..9_u8 {
        let corner =
            rect.min + Vec2::splat(3.5) + vec2((place % 3).into(), (place / 3).into()) * CELL;
        let colour = if cells >> (8 - place) & 1 == 1 { ink } else { ink.gamma_multiply(0.15) };
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(CELL - 1.0)), 0.0, colour);
    }
    ui.painter().text(
        rect.center_bottom(),
        egui::Align2::CENTER_BOTTOM,
        &name[1..],
        egui::FontId::proportional(11.0),
        ink,
    );
    response.clicked()
}
