//! The dialog for the grid's size and edges.

use egui::Ui;

use super::fields::NumberFields;
use super::text::confirm;
use crate::app::intent::Intent;
use crate::app::widgets::{small, small_warning};
use crate::editor::{RuleCommand, Status};
use crate::numbers::parse_count;
use crate::rule::{Axis, Rule, Surface, Topology};

const SURFACES: [(&str, Option<Surface>); 6] = [
    ("Unbounded plane", None),
    ("Torus", Some(Surface::TORUS)),
    ("Dead edges", Some(Surface::Plane)),
    ("Klein bottle", Some(Surface::Klein { twisted: Axis::X, shifted: false })),
    ("Cross-surface", Some(Surface::Cross)),
    ("Sphere", Some(Surface::Sphere)),
];

pub(in crate::app) struct GridForm {
    /// How the edges are joined, or none for the unbounded plane.
    surface: Option<Surface>,
    /// The width and the height.
    sides: NumberFields<2>,
}

impl GridForm {
    pub(super) fn of(topology: Topology) -> Self {
        let surface = (topology != Topology::UNBOUNDED).then(|| topology.surface());
        let size = if surface.is_some() { topology.size().to_array() } else { [1024; 2] };
        Self { surface, sides: NumberFields::new(size.map(|side| side.to_string())) }
    }

    fn applied_to(&self, rule: &Rule) -> Result<Rule, String> {
        let side =
            |text: &str| parse_count(text.trim()).map(|side| side.try_into().unwrap_or(u32::MAX));
        let topology = match (self.surface, side(&self.sides.texts[0]), side(&self.sides.texts[1]))
        {
            (None, ..) => Topology::UNBOUNDED,
            (Some(surface), Ok(width), Ok(height)) => Topology::new(surface, width, height)?,
            _ => return Err("the width and the height are whole numbers".into()),
        };
        rule.with_topology(topology).map_err(|error| error.reason().to_owned())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Intent> {
        ui.set_width(340.0);
        ui.heading("The grid");
        let has_changed = self.sides.show(ui, &["Width", "Height"], 90.0);
        // The unbounded plane has no size, so typing a size chooses a torus.
        self.surface = self.surface.or(has_changed.then_some(Surface::TORUS));
        let kind = |surface: Option<Surface>| surface.as_ref().map(std::mem::discriminant);
        ui.horizontal_wrapped(|ui| {
            for (name, surface) in SURFACES {
                if ui.selectable_label(kind(surface) == kind(self.surface), name).clicked() {
                    self.surface = surface;
                }
            }
        });
        let resized = self.applied_to(&status.rule);
        let cells = status.extents.with_marks.bounds;
        ui.label(match &resized {
            Ok(rule) if cells.is_some_and(|cells| !rule.topology().extent().encloses(cells)) => {
                small_warning(
                    "The grid is centred on 0, 0. Some cells lie outside it, and will go.",
                )
            }
            Ok(_) => small("The cells that fit are kept. A side of 0 has no end."),
            Err(reason) => small_warning(reason),
        });
        let is_confirmed = confirm(ui, "Resize", resized.is_ok());
        resized.ok().filter(|_| is_confirmed).map(|rule| RuleCommand::Set(rule).into())
    }
}
