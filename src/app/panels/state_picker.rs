//! The swatches and the menu that choose the state that the pencil draws.

use egui::{Align2, Button, Color32, FontId, Response, Ui, Vec2, vec2};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{buttons, clickable_row, label_button};
use crate::rule::Icons;
use crate::view::theme;

/// A rule with more states than this has only the chosen state's swatch in the bar.
const MAX_STATES_IN_BAR: u16 = 10;

fn title(state: &UiState, cell: u8) -> String {
    let name = state.status.rule.state_name(cell);
    name.map_or(format!("State {cell}"), |name| format!("{cell}: {name}"))
}

/// Paints the icon of the state `cell`, with a point for each of its pixels.
fn paint_icon(ui: &Ui, centre: egui::Pos2, icons: &Icons, cell: u8, colour: Color32) {
    const PITCH: usize = 16;
    let corner = (centre - Vec2::splat(PITCH as f32 / 2.0)).floor();
    let mut mesh = egui::Mesh::default();
    for at in (0..PITCH * PITCH).map(|index| [index % PITCH, index / PITCH]) {
        let [red, green, blue, alpha] = icons.pixel(cell, PITCH, at);
        let own = Color32::from_rgba_premultiplied(red, green, blue, alpha);
        let square =
            egui::Rect::from_min_size(corner + vec2(at[0] as f32, at[1] as f32), Vec2::ONE);
        mesh.add_colored_rect(
            square,
            if icons.is_grey { colour.gamma_multiply_u8(alpha) } else { own },
        );
    }
    ui.painter().add(mesh);
}

fn swatch(ui: &mut Ui, state: &UiState, cell: u8, is_chosen: bool) -> Response {
    let colour = state.look.colour_of(&state.status.rule, cell);
    let (rect, response) = ui.allocate_exact_size(vec2(22.0, 20.0), egui::Sense::click());
    let edge = match is_chosen {
        true => egui::Stroke::new(2.0, theme::ACCENT),
        false => ui.visuals().widgets.noninteractive.bg_stroke,
    };
    let icons =
        state.look.icons_for(&state.status.rule).filter(|_| state.status.rule.table().is_some());
    if let Some(icons) = icons {
        let dead = theme::colour(state.look.colour_of(&state.status.rule, 0));
        ui.painter().rect(rect, 3.0, dead, edge, egui::StrokeKind::Outside);
        paint_icon(ui, rect.center(), &icons, cell, theme::colour(colour));
    } else {
        ui.painter().rect(rect, 3.0, theme::colour(colour), edge, egui::StrokeKind::Outside);
        let font = FontId::proportional(11.0);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            cell,
            font,
            theme::text_colour_on(colour),
        );
    }
    label_button(&response, true, &format!("Draw {}", title(state, cell)));
    response
}

/// Shows the picker, unless the rule has only two states.
pub(super) fn show(ui: &mut Ui, state: &UiState, chosen: u8) -> Vec<Intent> {
    let states = state.status.rule.states();
    if states == 2 {
        return Vec::new();
    }
    ui.separator();
    let mut intents = buttons(ui, state, &[Action::Pick]);
    let all = (1..states).map(|cell| cell as u8);
    for cell in all.filter(|&cell| states <= MAX_STATES_IN_BAR || cell == chosen) {
        let response = swatch(ui, state, cell, cell == chosen).on_hover_text(title(state, cell));
        intents.extend(response.clicked().then_some(Intent::DrawWith(cell)));
    }
    let menu = egui::containers::menu::MenuButton::from_button(Button::new(title(state, chosen)));
    menu.ui(ui, |ui| intents.extend(list(ui, state, Some(chosen)).map(Intent::DrawWith)));
    intents
}

/// Lists the states other than 0 with their names, for a menu. Returns the one that was clicked.
pub(super) fn list(ui: &mut Ui, state: &UiState, chosen: Option<u8>) -> Option<u8> {
    let mut clicked = None;
    ui.set_width(250.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
        for cell in (1..state.status.rule.states()).map(|cell| cell as u8) {
            let mut is_clicked = false;
            let label = format!("Choose {}", title(state, cell));
            let row = clickable_row(ui, &label, Some(cell) == chosen, |ui| {
                ui.horizontal(|ui| {
                    is_clicked = swatch(ui, state, cell, false).clicked();
                    ui.add(egui::Label::new(title(state, cell)).truncate().selectable(false));
                });
            });
            clicked = clicked.or((is_clicked || row.clicked()).then_some(cell));
        }
    });
    clicked
}
