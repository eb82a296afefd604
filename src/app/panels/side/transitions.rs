//! The checkboxes that edit a rule by its neighbour counts and its Hensel letters.

use egui::{Align2, Checkbox, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::app::widgets::small;
use crate::rule::{LocalRule, Rule, Transition};
use crate::view::theme::ACCENT;

const BIRTH_AND_SURVIVAL: [(&str, bool); 2] = [("Birth", false), ("Survival", true)];
/// The side of a cell in the drawing of a Hensel letter, in points.
const CELL: f32 = 6.0;

/// Shows the checkboxes, if the rule has any. Returns the rule that results from a click.
pub(super) fn show(ui: &mut Ui, rule: &Rule) -> Option<Rule> {
    let local = rule.local()?;
    let (counts, letters): (Vec<_>, Vec<_>) =
        Transition::all(local).into_iter().partition(|transition| transition.letter.is_none());
    let mut clicked = None;
    let grid = egui::Grid::new("counts").spacing([4.0, 0.0]);
    grid.min_col_width(18.0).min_row_height(20.0).show(ui, |ui| {
        ui.spacing_mut().interact_size = vec2(18.0, 18.0);
        ui.label(small("Neighbours"));
        for count in 0..=local.neighbourhood().size() {
            ui.label(small(format!(" {count}")));
        }
        ui.end_row();
        for (name, is_survival) in BIRTH_AND_SURVIVAL {
            ui.label(name);
            for &count in counts.iter().filter(|count| count.is_survival == is_survival) {
                let mut is_set = count.is_in(local);
                let is_enabled = rule.unmarked().states() == 2 || is_survival || count.count > 0;
                let is_partly = !is_set && count.is_partly_in(local);
                let checkbox = Checkbox::without_text(&mut is_set).indeterminate(is_partly);
                let checkbox = ui.add_enabled(is_enabled, checkbox);
                let label = || format!("{name} on {}", count.count);
                let info = || WidgetInfo::selected(Role::CheckBox, is_enabled, is_set, label());
                checkbox.widget_info(info);
                clicked = clicked.or(checkbox.clicked().then_some(count));
            }
            ui.end_row();
        }
    });
    for (name, is_survival) in BIRTH_AND_SURVIVAL.into_iter().filter(|_| !letters.is_empty()) {
        ui.collapsing(format!("{name} by Hensel letter"), |ui| {
            let letters: Vec<_> =
                letters.iter().filter(|letter| letter.is_survival == is_survival).collect();
            for of_count in letters.chunk_by(|a, b| a.count == b.count) {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
                    for &&letter in of_count {
                        clicked = clicked.or(letter_button(ui, letter, local).then_some(letter));
                    }
                });
            }
        });
    }
    rule.toggled(clicked?)
}

/// Shows a Hensel letter as a drawing of one of its neighbourhoods. Returns whether it was clicked.
fn letter_button(ui: &mut Ui, transition: Transition, local: &LocalRule) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(3.0 * CELL + 6.0, 3.0 * CELL + 19.0), Sense::click());
    let is_set = transition.is_in(local);
    let cells = transition.example(local);
    let name = transition.to_string();
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_set, &name));
    let visuals = ui.style().interact_selectable(&response, is_set);
    let ink = if is_set { ACCENT } else { visuals.text_color() };
    ui.painter().rect_filled(rect, 3.0, visuals.weak_bg_fill);
    for place in 0..9_u8 {
        let corner =
            rect.min + Vec2::splat(3.5) + vec2((place % 3).into(), (place / 3).into()) * CELL;
        let colour = if cells >> (8 - place) & 1 == 1 { ink } else { ink.gamma_multiply(0.15) };
        ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(CELL - 1.0)), 0.0, colour);
    }
    let font = FontId::proportional(11.0);
    ui.painter().text(rect.center_bottom(), Align2::CENTER_BOTTOM, &name[1..], font, ink);
    response.clicked()
}
