//! The timeline and the figures under the grid.

use egui::{Align, Layout, RichText, Ui};

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{small, truncated};
use crate::editor::{SettingCommand, Status, TimeCommand};
use crate::engine::{EngineChoice, EngineKind};
use crate::geometry::Point;
use crate::gpu::Gpu;
use crate::numbers::{readable, with_commas};
use crate::rule::Topology;
use crate::view::theme::{self, WARNING};

/// Shows the bar. `hovered` is the cell under the pointer, and `probed` a cell whose state is known.
pub(in crate::app) fn status_bar(
    ui: &mut Ui,
    state: &UiState,
    hovered: Option<Point>,
    probed: Option<(Point, u8)>,
) -> Option<Intent> {
    let bar = egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        let scrubbed = ui.scope(|ui| timeline(ui, state.status)).inner;
        let scrub = scrubbed.map(|generation| TimeCommand::Scrub(generation).into());
        figures(ui, state, describe_cell(state.status, hovered, probed)).or(scrub)
    });
    bar.inner
}

/// Writes the cell under the pointer as in "3, -4: alive", or "3, -4: state 2, envelope".
fn describe_cell(status: &Status, hovered: Option<Point>, probed: Option<(Point, u8)>) -> String {
    let Some(cell) = hovered else { return "–".into() };
    let state = probed.filter(|&(probed, _)| probed == cell).map(|(_, state)| state);
    let name = state.map(|state| match status.rule.state_name(state) {
        Some(name) if status.rule.states() == 2 => format!(": {name}"),
        Some(name) => format!(": state {state}, {name:.28}"),
        None => format!(": state {state}"),
    });
    format!("{}, {}{}", cell.x, cell.y, name.unwrap_or_default())
}

fn figures(ui: &mut Ui, state: &UiState, cell: String) -> Option<Intent> {
    let status = state.status;
    let reached = status.speed_reached.map_or(String::new(), |rate| match rate {
        ..10.0 => format!(", at {rate:.1}/s"),
        _ => format!(", at {}/s", readable(rate.round() as u128)),
    });
    let mut rule = status.rule.name().map_or_else(|| status.rule.without_grid(), String::from);
    if rule.chars().count() > 24 {
        rule = format!("{}…", rule.chars().take(22).collect::<String>());
    }
    let generation = status.generation;
    let population = status.extents.live.population;
    let grid_tip = "Click to change its size or its edges".into();
    let step = match status.step_size.get() {
        1 => String::new(),
        size => format!(" × {}", readable(size)),
    };
    let speed_tip = "Steps a second, times the generations in a step. Click to type them".into();
    let fields = [
        ("Generation", readable(generation), Some(with_commas(generation)), Some(Action::GoTo)),
        ("Population", readable(population), Some(with_commas(population)), None),
        ("Speed", format!("{}{step}{reached}", status.speed), Some(speed_tip), Some(Action::Pace)),
        ("Grid", grid_size(status.rule.topology()), Some(grid_tip), Some(Action::Grid)),
        ("Rule", rule, Some(status.rule.without_grid()), Some(Action::Rule)),
        ("Zoom", zoom_ratio(state.camera.zoom()), None, None),
        ("Cell", cell, None, None),
    ];
    // In a narrow window, the same three fields always go to a second line.
    let per_line = if ui.available_width() < 1260.0 { 4 } else { fields.len() };
    let lines: Vec<_> = fields.chunks(per_line).collect();
    let mut picked = None;
    for (index, line) in lines.iter().enumerate() {
        ui.horizontal(|ui| {
            for (name, value, tip, action) in *line {
                let response = field(ui, name, value, action.is_some());
                if response.clicked() && picked.is_none() {
                    picked = action.map(Intent::from);
                }
                if let Some(tip) = tip {
                    response.on_hover_text(tip);
                }
            }
            if index + 1 == lines.len() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let engine = engine_menu(ui, status).map(SettingCommand::Engine);
                    picked = picked.take().or(engine.map(Intent::from));
                    if status.engine == EngineKind::Gpu {
                        adapter(ui, state.gpu);
                    }
                });
            }
        });
    }
    picked
}

/// Writes a zoom, which is in pixels per cell, as in "4:1", "1:2.5" or "1:2^20".
fn zoom_ratio(zoom: f64) -> String {
    match zoom {
        1.0.. => format!("{}:1", (zoom * 10.0).round() / 10.0),
        ..1e-4 => format!("1:2^{:.0}", -zoom.log2()),
        _ => format!("1:{}", (10.0 / zoom).round() / 10.0),
    }
}

/// Writes a grid's size as in "1,024×1,024".
pub(super) fn grid_size(topology: Topology) -> String {
    let side = |side: i64| if side == 0 { "∞".into() } else { with_commas(side as u64) };
    match topology.size() {
        Point::ZERO => "unbounded".into(),
        Point { x: width, y: height } => format!("{}×{}", side(width), side(height)),
    }
}

/// Shows the name of the engine in use, with a menu of the others. Returns a new choice.
fn engine_menu(ui: &mut Ui, status: &Status) -> Option<EngineChoice> {
    let mut picked = status.engine_choice;
    let only = if picked.kind() == Some(status.engine) { " only" } else { "" };
    ui.spacing_mut().button_padding.y = 0.0;
    let menu = ui.menu_button(RichText::new(format!("{}{only}", status.engine)).small(), |ui| {
        for (choice, name) in [
            (EngineChoice::Auto, "Whichever is faster"),
            (EngineChoice::Gpu, "Always the GPU"),
            (EngineChoice::Cpu, "Always the CPU"),
            (EngineChoice::HashLife, "HashLife where it can"),
        ] {
            ui.radio_value(&mut picked, choice, name);
        }
        for reason in EngineKind::ALL.iter().filter_map(|kind| kind.why_cannot_run(&status.rule)) {
            ui.label(small(format!("{reason}.")));
        }
    });
    menu.response.on_hover_text("The engine that has the cells. Click to choose");
    (picked != status.engine_choice).then_some(picked)
}

fn adapter(ui: &mut Ui, gpu: &Gpu) {
    let text = match gpu.is_software() {
        true => RichText::new("Software adapter").color(WARNING),
        false => RichText::new(gpu.adapter.get_info().name).weak(),
    };
    truncated(ui, text.small()).on_hover_text(gpu.name());
}

/// Shows the timeline's slider. Returns the generation that the user has dragged it to or tapped.
fn timeline(ui: &mut Ui, status: &Status) -> Option<u64> {
    let span = status.timeline.clone();
    let mut generation = status.generation;
    // A slider with no length would put its handle in the middle.
    let end = span.start().saturating_add(1).max(*span.end());
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().slider_rail_height = 4.0;
    ui.spacing_mut().interact_size.y = 12.0;
    let slider =
        egui::Slider::new(&mut generation, *span.start()..=end).show_value(false).smart_aim(false);
    let response = ui.add_enabled(span.start() < span.end(), slider);
    response.widget_info(|| {
        egui::WidgetInfo::slider(response.enabled(), generation as f64, "Timeline")
    });
    // The slider misses a press and a release that fall in one frame.
    let is_tap =
        ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
    let tap = response.hover_pos().filter(|_| is_tap && response.enabled()).map(|tap| {
        let share = f64::from(egui::emath::remap_clamp(tap.x, response.rect.x_range(), 0.0..=1.0));
        span.start().saturating_add((share * (end - span.start()) as f64).round() as u64).min(end)
    });
    let is_dragged =
        response.changed() && (response.is_pointer_button_down_on() || response.has_focus());
    let [first, last] = [span.start(), span.end()].map(|generation| readable(*generation));
    response.on_hover_text(format!("Drag between generations {first} and {last}"));
    tap.or(is_dragged.then_some(generation.clamp(*span.start(), end)))
}

/// Shows a name and its value. The width is rounded up, so that later fields rarely move.
fn field(ui: &mut Ui, name: &str, value: &str, is_button: bool) -> egui::Response {
    ui.label(RichText::new(name).small().weak());
    let text = RichText::new(value).size(13.0);
    ui.spacing_mut().button_padding = egui::vec2(4.0, 0.0);
    let response = if is_button { ui.button(text) } else { ui.label(text) };
    ui.add_space(((response.rect.width() + 6.0) / 24.0).ceil() * 24.0 - response.rect.width());
    response
}
