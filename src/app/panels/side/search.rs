//! The page that runs a soup search, and shows its finds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Context;
use egui::{ComboBox, RichText, Ui};

use crate::analysis::ObjectKind;
use crate::analysis::search::{Experiment, Find, Findings, Searcher};
use crate::app::intent::Intent;
use crate::app::job::Job;
use crate::app::state::UiState;
use crate::app::widgets::{Thumbnails, row, section, small};
use crate::editor::FileCommand;
use crate::engine::{Density, NamedSymmetry, SoupSeries};
use crate::gpu::Gpu;
use crate::numbers::with_commas;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::view::theme::WARNING;

const PICTURE: f32 = 56.0;
const COLUMNS: usize = 4;
/// Of each kind so many finds are shown at first, and four times as many more at a click.
const PORTION: usize = 3 * COLUMNS;
const REFRESH: Duration = Duration::from_millis(250);

/// A search that is running, or has been stopped.
struct Hunt {
    experiment: Experiment,
    job: Job<()>,
    /// The newest findings, and how many soups a second that makes, until they are taken.
    news: Arc<Mutex<Option<(Findings, u64)>>>,
    findings: Arc<Findings>,
    soups_a_second: u64,
    failure: Option<String>,
    thumbnails: Thumbnails,
    chosen: Option<Find>,
    /// For each kind, how often more have been asked for.
    more: [usize; 3],
}

#[derive(Default)]
pub(super) struct SearchPage {
    symmetry: NamedSymmetry,
    hunt: Option<Hunt>,
}

fn open(pattern: Pattern) -> Intent {
    FileCommand::load(pattern).into()
}

/// A find's name tells its cells, so a file that has it already is left as it is.
fn keep(library: Option<&Path>, file_name: &str, find: &Pattern) -> anyhow::Result<PathBuf> {
    let folder = library.context("there is no home folder")?;
    let path = folder.join(file_name);
    std::fs::create_dir_all(folder)?;
    if !path.exists() {
        find.save(&path, &Progress::default())?;
    }
    Ok(path)
}

impl SearchPage {
    /// Ends the search and keeps its finds.
    pub fn release_gpu(&mut self) {
        if let Some(hunt) = &mut self.hunt {
            hunt.thumbnails = Thumbnails::default();
            hunt.job = Job::start(|_| Ok(()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState, library: Option<&Path>) -> Vec<Intent> {
        section(ui, "Soup search");
        let recipe =
            SoupSeries::new(rand::random::<u32>().into(), Density::HALF, self.symmetry, None);
        let experiment = Experiment::new(&state.status.rule, recipe);
        ui.horizontal(|ui| {
            if let Some(hunt) = self.hunt.as_ref().filter(|hunt| hunt.job.is_running()) {
                if ui.button("Stop searching").clicked() {
                    hunt.job.progress.cancel();
                }
                return;
            }
            if ui.add_enabled(experiment.is_ok(), egui::Button::new("Start a search")).clicked() {
                self.hunt =
                    experiment.clone().ok().map(|experiment| Hunt::start(experiment, state));
            }
            ComboBox::from_label("Symmetry")
                .width(70.0)
                .height(400.0)
                .selected_text(self.symmetry.to_string())
                .show_ui(ui, |ui| {
                    NamedSymmetry::ALL.into_iter().for_each(|one| {
                        _ = ui.selectable_value(&mut self.symmetry, one, one.to_string())
                    });
                });
        });
        if let Err(reason) = experiment {
            ui.label(RichText::new(format!("Not in this rule: {reason}.")).small().color(WARNING));
        }
        let Some(hunt) = &mut self.hunt else {
            ui.label(small("Runs small random soups of this rule in the background until they settle, and collects what they leave."));
            return Vec::new();
        };
        hunt.catch_up(ui);
        [hunt.summary(ui), hunt.choice(ui, library), hunt.gallery(ui, state)]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Hunt {
    fn start(experiment: Experiment, state: &UiState) -> Self {
        let gpu = Some(state.gpu.clone()).filter(Gpu::suits_stepping);
        let news = Arc::new(Mutex::new(None));
        let plan = experiment.clone();
        let outbox = news.clone();
        let job = Job::start(move |progress| {
            // One core is left to the window.
            let started = Instant::now();
            let mut searcher = Searcher::new(&plan, gpu.as_ref(), 1);
            while searcher.findings.soups < u32::MAX {
                searcher.advance(u32::MAX, progress)?;
                let rate = f64::from(searcher.findings.soups) / started.elapsed().as_secs_f64();
                *outbox.lock().expect("nothing panics under it") =
                    Some((searcher.findings.clone(), rate as u64));
            }
            Ok(())
        });
        Self {
            experiment,
            job,
            news,
            findings: Arc::default(),
            soups_a_second: 0,
            failure: None,
            thumbnails: Thumbnails::default(),
            chosen: None,
            more: [0; 3],
        }
    }

    fn catch_up(&mut self, ui: &Ui) {
        if let Some((findings, rate)) = self.news.lock().expect("nothing panics under it").take() {
            self.findings = Arc::new(findings);
            self.soups_a_second = rate;
        }
        if let Some(Err(failure)) = self.job.take_result() {
            self.failure = Some(failure.to_string());
        }
        if self.job.is_running() {
            ui.ctx().request_repaint_after(REFRESH);
        }
    }

    fn summary(&self, ui: &mut Ui) -> Option<Intent> {
        let findings = &self.findings;
        let SoupSeries { symmetry, seed, .. } = self.experiment.recipe;
        ui.label(format!(
            "{} soups, {} a second",
            with_commas(findings.soups),
            with_commas(self.soups_a_second)
        ));
        ui.label(small(format!("{}, {symmetry}, seed {seed}", self.experiment.rule())));
        self.failure.iter().for_each(|failure| _ = ui.label(RichText::new(failure).color(WARNING)));
        let longest = findings.longest.first().map(|one| {
            (one.soup, format!("Longest-lived: {} generations", with_commas(one.lifespan)))
        });
        let strays = [(findings.exploded, "exploded"), (findings.unsettled, "did not settle")];
        let strays = strays.into_iter().filter_map(|(strays, verb)| {
            Some((strays.first?, format!("{} {verb}", with_commas(strays.count))))
        });
        let clicked = longest
            .into_iter()
            .chain(strays)
            .filter(|(_, text)| ui.link(text).on_hover_text("Open the soup").clicked());
        clicked.last().map(|(soup, _)| open(self.experiment.soup(soup)))
    }

    /// What can be done with the find that was last clicked.
    fn choice(&self, ui: &mut Ui, library: Option<&Path>) -> Option<Intent> {
        ui.separator();
        let label =
            self.chosen.as_ref().map_or("Click a find to open it.", |find| find.species.label());
        ui.add(egui::Label::new(label).truncate());
        let button = |ui: &mut Ui, words| {
            ui.add_enabled(self.chosen.is_some(), egui::Button::new(words)).clicked()
        };
        let [opens, keeps] = ui
            .horizontal(|ui| ["Open its soup", "Keep in my library"].map(|words| button(ui, words)))
            .inner;
        let find = self.chosen.as_ref()?;
        if keeps {
            return Some(
                match keep(library, &self.experiment.file_name(find), &self.experiment.object(find))
                {
                    Ok(path) => Intent::Notice(format!("Kept as {}", path.display())),
                    Err(error) => Intent::Error(format!("Cannot keep it: {error:#}")),
                },
            );
        }
        opens.then(|| open(self.experiment.soup(find.soup)))
    }

    fn gallery(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        let findings = self.findings.clone();
        let mut clicked = None;
        let finds = findings.finds();
        for (kind, more) in ObjectKind::ALL.into_iter().zip(&mut self.more) {
            let finds: Vec<_> =
                finds.iter().rev().filter(|find| find.species.cycle.kind() == kind).collect();
            if finds.is_empty() {
                continue;
            }
            section(ui, &format!("{} · {}", kind.plural(), finds.len()));
            let shown = finds.len().min(PORTION * (1 + 4 * *more));
            for line in finds[..shown].chunks(COLUMNS) {
                ui.columns(COLUMNS, |columns| {
                    for (ui, &&find) in columns.iter_mut().zip(line) {
                        let species = &find.species;
                        let is_chosen = self
                            .chosen
                            .as_ref()
                            .is_some_and(|chosen| chosen.species.key() == species.key());
                        let tile = row(ui, &format!("Open {}", species.label()), is_chosen, |ui| {
                            self.thumbnails.show(
                                ui,
                                species.key(),
                                PICTURE,
                                state.look.palette,
                                || species.cells.to_cells().into(),
                            );
                            ui.add(egui::Label::new(small(with_commas(find.count))).truncate());
                        });
                        if tile.on_hover_text(species.label()).clicked() {
                            clicked = Some(find.clone());
                        }
                    }
                });
            }
            *more += usize::from(
                shown < finds.len()
                    && ui.link(format!("Show commoner {}", kind.plural())).clicked(),
            );
        }
        Some(open(self.experiment.object(self.chosen.insert(clicked?))))
    }
}
