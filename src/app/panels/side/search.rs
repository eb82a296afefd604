//! The page that runs a soup search, and shows its finds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Context;
use egui::{ComboBox, RichText, Ui};

use crate::analysis::search::{Find, SearchFindings, SearchSpec, Searcher};
use crate::analysis::{Cycle, ObjectKind};
use crate::app::intent::Intent;
use crate::app::job::BackgroundJob;
use crate::app::state::UiState;
use crate::app::widgets::{Thumbnails, clickable_row, section, small, small_warning, truncated};
use crate::editor::FileCommand;
use crate::engine::{Density, NamedSymmetry, SoupSeries, SoupSource};
use crate::gpu::Gpu;
use crate::numbers::with_commas;
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::sync::lock;
use crate::view::theme::WARNING;

const THUMBNAIL_SIDE: f32 = 56.0;
const COLUMNS: usize = 4;
/// How many finds of each kind are shown at first. Each request for more adds four times as many.
const FIRST_SHOWN: usize = 3 * COLUMNS;
const REFRESH: Duration = Duration::from_millis(250);

/// A search that is running, or has been stopped.
struct SearchRun {
    spec: SearchSpec,
    job: BackgroundJob<()>,
    /// The job's newest findings and its rate in soups a second, until the window takes them.
    update: Arc<Mutex<Option<(SearchFindings, u64)>>>,
    findings: SearchFindings,
    soups_a_second: u64,
    error: Option<String>,
    thumbnails: Thumbnails,
    chosen: Option<Find>,
    /// For each kind of object, how many times the user has asked to see more.
    expansions: [usize; 3],
}

#[derive(Default)]
pub(super) struct SearchPage {
    symmetry: NamedSymmetry,
    /// The root of the Catagolue soups to run. If it is empty, the soups have a random seed.
    root: String,
    run: Option<SearchRun>,
}

fn open(pattern: Pattern) -> Intent {
    FileCommand::load(pattern).into()
}

/// The period and the speed in the little room of a tile, as in "p4 c/4 d". A still life has neither.
fn cycle_caption(cycle: Cycle) -> Option<String> {
    let speed = cycle
        .speed()
        .unwrap_or_default()
        .replace(" orthogonal", "")
        .replace("diagonal", "d")
        .replace(" oblique", "");
    (cycle.kind() != ObjectKind::StillLife)
        .then(|| format!("p{} {speed}", cycle.period).trim_end().into())
}

/// Saves a find in the library. Its name determines its cells, so an existing file is left alone.
fn save_find(library: Option<&Path>, file_name: &str, find: &Pattern) -> anyhow::Result<PathBuf> {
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
        if let Some(run) = &mut self.run {
            run.thumbnails = Thumbnails::default();
            run.job = BackgroundJob::start(|_| Ok(()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        section(ui, "Soup search");
        let seed = rand::random::<u32>().into();
        let mut series = SoupSeries::new(seed, Density::HALF, self.symmetry, None);
        if !self.root.trim().is_empty() {
            series.source = SoupSource::Root(self.root.trim().into());
        }
        let spec = SearchSpec::new(&state.status.rule, series);
        ui.horizontal(|ui| {
            if let Some(run) = self.run.as_ref().filter(|run| run.job.is_running()) {
                if ui.button("Stop searching").clicked() {
                    run.job.progress.cancel();
                }
                return;
            }
            if ui.add_enabled(spec.is_ok(), egui::Button::new("Start a search")).clicked() {
                self.run = spec.clone().ok().map(|spec| SearchRun::start(spec, state));
            }
            let menu = ComboBox::from_label("Symmetry").width(70.0).height(400.0);
            menu.selected_text(self.symmetry.to_string()).show_ui(ui, |ui| {
                for symmetry in NamedSymmetry::ALL {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            });
        });
        ui.horizontal(|ui| {
            let label = ui.label("Catagolue root");
            ui.add(egui::TextEdit::singleline(&mut self.root).hint_text("none: random soups"))
                .labelled_by(label.id);
        });
        if let Err(reason) = spec {
            ui.label(small_warning(format!("Not in this rule: {reason}.")));
        }
        let Some(run) = &mut self.run else {
            ui.label(small("Runs small random soups of this rule in the background until they settle, and collects what they leave."));
            return Vec::new();
        };
        run.catch_up(ui);
        let library = state.places.library_folder.as_deref();
        let intents = [run.summary(ui), run.chosen_find(ui, library), run.gallery(ui, state)];
        intents.into_iter().flatten().collect()
    }
}

impl SearchRun {
    fn start(spec: SearchSpec, state: &UiState) -> Self {
        let gpu = Some(state.gpu.clone()).filter(Gpu::suits_stepping);
        let update = Arc::new(Mutex::new(None));
        let job_spec = spec.clone();
        let shared_update = update.clone();
        let job = BackgroundJob::start(move |progress| {
            let started = Instant::now();
            // One core is left to the window.
            let mut searcher = Searcher::new(&job_spec, gpu.as_ref(), 1);
            while searcher.findings.soups < u32::MAX {
                searcher.advance(u32::MAX, progress)?;
                let rate = f64::from(searcher.findings.soups) / started.elapsed().as_secs_f64();
                *lock(&shared_update) = Some((searcher.findings.clone(), rate as u64));
            }
            Ok(())
        });
        Self {
            spec,
            job,
            update,
            findings: SearchFindings::default(),
            soups_a_second: 0,
            error: None,
            thumbnails: Thumbnails::default(),
            chosen: None,
            expansions: [0; 3],
        }
    }

    fn catch_up(&mut self, ui: &Ui) {
        let update = lock(&self.update).take();
        if let Some(update) = update {
            (self.findings, self.soups_a_second) = update;
        }
        if let Some(Err(error)) = self.job.take_result() {
            self.error = Some(error.to_string());
        }
        if self.job.is_running() {
            ui.ctx().request_repaint_after(REFRESH);
        }
    }

    /// Shows the totals, with links that open the longest-lived soup and the soups that failed.
    fn summary(&self, ui: &mut Ui) -> Option<Intent> {
        let findings = &self.findings;
        let symmetry = self.spec.series.symmetry;
        let source = match &self.spec.series.source {
            SoupSource::Seed { seed, .. } => format!("seed {seed}"),
            SoupSource::Root(root) => format!("root {root}"),
        };
        let [soups, rate] = [findings.soups.into(), self.soups_a_second].map(with_commas);
        ui.label(format!("{soups} soups, {rate} a second"));
        ui.label(small(format!("{}, {symmetry}, {source}", self.spec.rule())));
        if let Some(error) = &self.error {
            ui.label(RichText::new(error).color(WARNING));
        }
        let mut clicked = None;
        let mut link = |soup, text: String| {
            if ui.link(text).on_hover_text("Open the soup").clicked() {
                clicked = Some(soup);
            }
        };
        if let Some(longest) = findings.longest_lived.first() {
            let lifespan = with_commas(longest.lifespan);
            link(longest.soup, format!("Longest-lived: {lifespan} generations"));
        }
        let failures = [(findings.exploded, "exploded"), (findings.unsettled, "did not settle")];
        for (soups, verb) in failures {
            if let Some(first) = soups.first {
                link(first, format!("{} {verb}", with_commas(soups.count)));
            }
        }
        clicked.map(|soup| open(self.spec.soup(soup)))
    }

    /// Shows the name of the find that was last clicked, and the buttons that act on it.
    fn chosen_find(&self, ui: &mut Ui, library: Option<&Path>) -> Option<Intent> {
        ui.separator();
        let chosen = self.chosen.as_ref();
        truncated(ui, chosen.map_or("Click a find to open it.", |find| find.class.label()));
        let buttons = ["Open its soup", "Keep in my library"].map(egui::Button::new);
        let row =
            ui.horizontal(|ui| buttons.map(|button| ui.add_enabled(chosen.is_some(), button)));
        let [opens, keeps] = row.inner.map(|button| button.clicked());
        let find = chosen?;
        if keeps {
            let file_name = self.spec.file_name(find);
            return Some(match save_find(library, &file_name, &self.spec.object(find)) {
                Ok(path) => Intent::Notice(format!("Kept as {}", path.display())),
                Err(error) => Intent::Error(format!("Cannot keep it: {error:#}")),
            });
        }
        opens.then(|| open(self.spec.soup(find.soup)))
    }

    /// Shows the finds of each kind, the rarest first. A click opens a find.
    fn gallery(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        let palette = state.look.palette;
        let chosen = self.chosen.as_ref().map(|chosen| chosen.class.key());
        let finds = self.findings.finds();
        let mut clicked = None;
        for (kind, expansions) in ObjectKind::ALL.into_iter().zip(&mut self.expansions) {
            let finds: Vec<_> =
                finds.iter().rev().filter(|find| find.class.cycle.kind() == kind).collect();
            if finds.is_empty() {
                continue;
            }
            section(ui, &format!("{} · {}", kind.plural(), finds.len()));
            let shown = finds.len().min(FIRST_SHOWN * (1 + 4 * *expansions));
            for line in finds[..shown].chunks(COLUMNS) {
                ui.columns(COLUMNS, |columns| {
                    for (ui, &&find) in columns.iter_mut().zip(line) {
                        let class = &find.class;
                        let key = class.key();
                        let label = format!("Open {}", class.label());
                        let tile = clickable_row(ui, &label, chosen == Some(key), |ui| {
                            let cells = || class.cells.to_cells().into();
                            self.thumbnails.show(ui, key, THUMBNAIL_SIDE, palette, cells);
                            cycle_caption(class.cycle)
                                .into_iter()
                                .for_each(|line| _ = truncated(ui, RichText::new(line).small()));
                            truncated(ui, small(format!("× {}", with_commas(find.count))));
                        });
                        let speed =
                            class.cycle.speed().map_or(String::new(), |speed| format!(", {speed}"));
                        if tile.on_hover_text(format!("{}{speed}", class.label())).clicked() {
                            clicked = Some(find.clone());
                        }
                    }
                });
            }
            let has_more = shown < finds.len();
            if has_more && ui.link(format!("Show commoner {}", kind.plural())).clicked() {
                *expansions += 1;
            }
        }
        Some(open(self.spec.object(self.chosen.insert(clicked?))))
    }
}
