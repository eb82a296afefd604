//! The population plot.

use egui::Ui;
use egui_plot::{AxisHints, Line, Plot, Points};

use crate::editor::{PopulationSpan, Status};
use crate::view::theme::ACCENT;

/// No line joins two counts whose gap exceeds the plot's width divided by this.
const GAP_DIVISOR: u64 = 24;

/// Splits the counts into stretches that have no wide gap within them.
fn stretches(spans: &[PopulationSpan]) -> impl Iterator<Item = &[PopulationSpan]> {
    let whole = spans.first().zip(spans.last()).map_or(0, |(start, end)| end.last - start.first);
    spans.chunk_by(move |a, b| b.first - a.last <= (whole / GAP_DIVISOR).max(1))
}

pub(super) fn show(ui: &mut Ui, status: &Status) {
    let spans: Vec<PopulationSpan> = status.populations.up_to(status.generation).collect();
    let axis = |hints: AxisHints<'static>, label: &str, gap: f32| {
        let hints = hints.label(egui::RichText::new(label).small());
        vec![hints.formatter(|mark, _| tick_label(mark.value)).label_spacing(gap..=gap + 1.0)]
    };
    let plot = Plot::new("population")
        .height(190.0)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .custom_x_axes(axis(AxisHints::new_x(), "generation", 26.0))
        .custom_y_axes(axis(AxisHints::new_y(), "live cells", 13.0));
    plot.show(ui, |plot| {
        for stretch in stretches(&spans) {
            let edge = |count: fn(&PopulationSpan) -> u128| -> Vec<[f64; 2]> {
                stretch.iter().map(|span| [span.first as f64, count(span) as f64]).collect()
            };
            let least = edge(|span| span.least);
            let greatest = edge(|span| span.greatest);
            if least != greatest {
                let hatching: Vec<_> =
                    least.iter().zip(&greatest).flat_map(|(&low, &high)| [low, high]).collect();
                plot.line(Line::new("Population", hatching).color(ACCENT.gamma_multiply(0.3)));
                plot.line(Line::new("Least", least).color(ACCENT));
            }
            match stretch.len() {
                1 => plot.points(Points::new("Population", greatest).color(ACCENT).radius(2.5_f32)),
                _ => plot.line(Line::new("Population", greatest).color(ACCENT).width(1.5_f32)),
            }
        }
    });
}

/// Writes a number as in "12k" or "1.5M". Negative and fractional numbers get no label.
fn tick_label(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|(unit, _)| number >= *unit).unwrap_or((1.0, ""));
    if number < 0.0 || number.fract() != 0.0 {
        String::new()
    } else if number >= 1e12 {
        format!("{number:.1e}")
    } else {
        format!("{}{suffix}", number / unit)
    }
}

#[cfg(test)]
#[test]
fn a_jump_leaves_a_gap() {
    let span_at = |at| PopulationSpan { first: at, last: at, least: 5, greatest: 5 };
    let spans = [0, 1, 2, 10, 1000, 1001].map(span_at);
    assert_eq!(stretches(&spans).map(<[PopulationSpan]>::len).collect::<Vec<_>>(), [4, 2]);
}
