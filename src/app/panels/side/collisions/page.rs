//! The controls of a sweep: its pieces, its limits and its filters.

use std::sync::Arc;

use egui::{Button, DragValue, Ui};

use super::gallery::Gallery;
use crate::analysis::collide::{OutcomeFilter, Piece, SweepError, SweepLimits};
use crate::analysis::search::searched_rule;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{section, small, small_warning, wide_field};
use crate::cells::Cells;
use crate::editor::{ExcerptUse, QueryCommand};
use crate::engine::Snapshot;
use crate::progress::Progress;
use crate::rule::Rule;

/// The pieces that have a button.
const USUAL_PIECES: [&str; 5] = ["glider", "LWSS", "block", "eater", "catalysts"];
/// The name of the piece that was taken from the selection.
const OWN_PIECE: &str = "my piece";
const SWITCHES: [(OutcomeFilter, &str); 4] = [
    (OutcomeFilter::NothingLeft, "Nothing is left"),
    (OutcomeFilter::TargetSurvives, "The target survives"),
    (OutcomeFilter::PieceSurvives, "The piece survives"),
    (OutcomeFilter::EmitsSpaceship, "Emits a spaceship"),
];

pub(in crate::app) struct CollisionsPage {
    /// The names or apgcodes of the pieces, with commas between them.
    pieces: String,
    own_piece: Option<Snapshot>,
    limits: SweepLimits,
    /// A target that has arrived from the editor, and has yet to be swept.
    target: Option<Snapshot>,
    /// The rule of the latest sweep.
    rule: Rule,
    /// Whether each of the [`SWITCHES`] is on.
    switches: [bool; SWITCHES.len()],
    /// The name or apgcode of the object that must be made, and the filter for it.
    wanted: String,
    makes: Result<Option<OutcomeFilter>, String>,
    gallery: Option<Gallery>,
}

impl Default for CollisionsPage {
    fn default() -> Self {
        Self {
            pieces: USUAL_PIECES[0].into(),
            own_piece: None,
            limits: SweepLimits::default(),
            target: None,
            rule: Rule::default(),
            switches: Default::default(),
            wanted: String::new(),
            makes: Ok(None),
            gallery: None,
        }
    }
}

fn unknown(name: &str) -> String {
    format!("{name:?} is no built-in name or apgcode.")
}

impl CollisionsPage {
    /// Takes the cells that the page has asked the editor for.
    pub fn receive(&mut self, purpose: ExcerptUse, cells: Snapshot) {
        match purpose {
            ExcerptUse::Target => self.target = Some(cells),
            ExcerptUse::Piece => {
                self.own_piece = Some(cells);
                self.pieces = OWN_PIECE.into();
            }
        }
    }

    pub fn release_gpu(&mut self) {
        self.gallery.iter_mut().for_each(Gallery::release_gpu);
    }

    /// The piece of the tile under the pointer, where a click would put it.
    pub fn hovered_piece(&self) -> Option<Arc<Cells>> {
        self.gallery.as_ref()?.hovered_piece()
    }

    fn named(&self, name: &str) -> Result<Vec<Piece>, String> {
        let own = self.own_piece.clone().filter(|_| name == OWN_PIECE);
        let own = own.map(|pattern| vec![Piece { name: name.into(), pattern }]);
        own.or_else(|| Piece::named(name)).ok_or_else(|| unknown(name))
    }

    fn chosen_pieces(&self) -> Result<Vec<Piece>, String> {
        let names = self.pieces.split(',').map(str::trim).filter(|name| !name.is_empty());
        let pieces = names.map(|name| self.named(name)).collect::<Result<Vec<_>, _>>()?.concat();
        if pieces.is_empty() { Err("Name a piece, such as glider.".into()) } else { Ok(pieces) }
    }

    fn makes_filter(&self) -> Result<Option<OutcomeFilter>, String> {
        let name = self.wanted.trim();
        if name.is_empty() {
            return Ok(None);
        }
        let [object] = &self.named(name)?[..] else { return Err(unknown(name)) };
        let filter = OutcomeFilter::makes(object, &self.rule, &Progress::default());
        filter.map(Some).map_err(|error| format!("Cannot look for it: {error}."))
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let mut intents = Vec::from_iter(self.show_pieces(ui, state));
        let pieces = self.chosen_pieces();
        if let Some((target, pieces)) = self.target.take().zip(pieces.clone().ok()) {
            self.rule = target.rule.clone();
            self.makes = self.makes_filter();
            self.gallery = Some(Gallery::start(ui, target, pieces, self.limits, state));
        }
        let unsuitable = || format!("Not in this rule: {}.", SweepError::UnsuitableRule);
        let obstacle =
            pieces.err().or_else(|| searched_rule(&state.status.rule).is_none().then(unsuitable));
        obstacle.iter().for_each(|reason| _ = ui.label(small_warning(reason)));
        ui.horizontal(|ui| {
            let target = if state.status.selection.is_some() { "selection" } else { "pattern" };
            let start = Button::new(format!("Try against the {target}"));
            if let Some(gallery) = self.gallery.as_ref().filter(|gallery| gallery.is_running()) {
                ui.button("Stop sweeping").clicked().then(|| gallery.stop());
            } else if ui.add_enabled(obstacle.is_none(), start).clicked() {
                intents.push(QueryCommand::Excerpt(ExcerptUse::Target).into());
            }
        });
        ui.collapsing("Limits", |ui| show_limits(ui, &mut self.limits));
        let Some(gallery) = &mut self.gallery else {
            ui.label(small("Tries the pieces in every position, orientation and phase at which they meet the target, and groups what is left."));
            return intents;
        };
        gallery.show_summary(ui);
        let filters = self.show_filters(ui);
        intents.extend(
            self.gallery.as_mut().and_then(|gallery| gallery.show_tiles(ui, filters, state)),
        );
        intents
    }

    fn show_pieces(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        let heading = section(ui, "Pieces to collide");
        let field =
            wide_field(&mut self.pieces).hint_text("Names or apgcodes, with commas between");
        ui.add(field).labelled_by(heading);
        let row = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for name in USUAL_PIECES {
                if ui.selectable_label(self.pieces == name, name).clicked() {
                    self.pieces = name.into();
                }
            }
            let has_selection = state.status.selection.is_some();
            let take =
                ui.add_enabled(has_selection, Button::new("Take the selection as the piece"));
            take.clicked().then(|| QueryCommand::Excerpt(ExcerptUse::Piece).into())
        });
        row.inner
    }

    /// Shows the controls of the filters, and returns those that are on.
    fn show_filters(&mut self, ui: &mut Ui) -> Vec<OutcomeFilter> {
        section(ui, "Outcomes");
        egui::Grid::new("filters").show(ui, |ui| {
            for (index, (_, label)) in SWITCHES.iter().enumerate() {
                ui.checkbox(&mut self.switches[index], *label);
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
        ui.horizontal(|ui| {
            let label = ui.label("Makes");
            let field = wide_field(&mut self.wanted).hint_text("a name or an apgcode");
            if ui.add(field).labelled_by(label.id).changed() {
                self.makes = self.makes_filter();
            }
        });
        self.makes
            .as_ref()
            .err()
            .into_iter()
            .for_each(|reason| _ = ui.label(small_warning(reason)));
        let switched_on = SWITCHES.into_iter().zip(self.switches).filter(|&(_, is_on)| is_on);
        switched_on
            .map(|((filter, _), _)| filter)
            .chain(self.makes.clone().ok().flatten())
            .collect()
    }
}

fn show_limits(ui: &mut Ui, limits: &mut SweepLimits) {
    const MAX_GENERATIONS: u64 = 1_000_000;
    /// The limit on meeting that is offered first.
    const SOON: u64 = 50;
    ui.horizontal(|ui| {
        let label = ui.label("Generations to settle in");
        ui.add(DragValue::new(&mut limits.generations).range(1..=MAX_GENERATIONS))
            .labelled_by(label.id);
    });
    ui.horizontal(|ui| {
        let mut is_limited = limits.meets_within.is_some();
        let mut generations = limits.meets_within.unwrap_or(SOON);
        let label = ui.checkbox(&mut is_limited, "Meet an active target within");
        ui.add_enabled(is_limited, DragValue::new(&mut generations).range(1..=MAX_GENERATIONS))
            .labelled_by(label.id);
        limits.meets_within = is_limited.then_some(generations);
    });
}
