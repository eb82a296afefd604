//! Thumbnails of files, made on a thread of their own for the rows that are in view.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, TextureHandle, Ui};
use rustc_hash::FxHashMap;

use crate::app::job::Job;
use crate::app::widgets::{framed, silhouette, texels_within, upload};
use crate::pattern::{Draft, Pattern};
use crate::progress::Progress;
use crate::rule::TableSources;
use crate::view::Palette;

/// A larger file gets none.
const MOST_BYTES: u64 = 32 << 20;
/// With more than so many, all but those in view are dropped.
const MOST_KEPT: usize = 1000;

#[derive(Clone)]
pub(super) struct Preview<Picture = TextureHandle> {
    picture: Picture,
    pub name: Option<String>,
    pub population: u128,
}

/// Some files that a job is working through.
struct Batch {
    left: Vec<PathBuf>,
    job: Job<(PathBuf, Option<Preview<ColorImage>>)>,
}

#[derive(Default)]
pub(super) struct Previews {
    /// None for a file that cannot be read.
    done: FxHashMap<PathBuf, Option<Preview>>,
    /// The files that this pass has shown.
    in_view: Vec<PathBuf>,
    /// The side of their thumbnails.
    texels: i64,
    batch: Option<Batch>,
}

fn read(
    path: &Path,
    texels: i64,
    tables: &TableSources,
    progress: &Progress,
) -> Option<Preview<ColorImage>> {
    std::fs::metadata(path).ok().filter(|file| file.len() <= MOST_BYTES)?;
    let pattern: Pattern =
        Draft::open(path, tables, progress).and_then(Draft::into_pattern).ok()?;
    Some(Preview {
        picture: silhouette(&pattern.cells, texels),
        name: pattern.info.name().map(Into::into),
        population: pattern.exact_population(),
    })
}

impl Previews {
    /// Takes up a square of this `side`, which is empty until the file has been read.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        side: f32,
        palette: Palette,
    ) -> Option<&Preview> {
        self.texels = texels_within(ui.ctx(), side);
        let preview = self.done.get(path).and_then(Option::as_ref);
        let frame = framed(ui, side, palette, |_| {
            self.in_view.push(path.into());
            preview.map(|preview| preview.picture.clone())
        });
        if self.done.get(path).is_some_and(Option::is_none) {
            let font = egui::FontId::proportional(11.0);
            let colour = ui.visuals().weak_text_color();
            ui.painter().text(
                frame.center(),
                egui::Align2::CENTER_CENTER,
                "no picture",
                font,
                colour,
            );
        }
        preview
    }

    /// For the end of each pass that may have shown some.
    pub fn keep_up(&mut self, context: &Context, tables: &TableSources) {
        let in_view = std::mem::take(&mut self.in_view);
        if self.done.len() > MOST_KEPT {
            self.done.retain(|path, _| in_view.contains(path));
        }
        if let Some(batch) = &mut self.batch {
            while let Some(Ok((path, preview))) = batch.job.take_result() {
                batch.left.retain(|other| *other != path);
                let uploaded = |Preview { picture, name, population }| Preview {
                    picture: upload(context, picture),
                    name,
                    population,
                };
                self.done.insert(path, preview.map(uploaded));
                context.request_repaint();
            }
            if batch.left.first().is_some_and(|next| !in_view.contains(next)) {
                batch.job.progress.cancel();
            }
            if batch.job.is_running() {
                return;
            }
        }
        let missing: Vec<PathBuf> =
            in_view.into_iter().filter(|path| !self.done.contains_key(path)).collect();
        self.batch = (!missing.is_empty())
            .then(|| Batch::start(missing, self.texels, tables.clone(), context));
    }
}

impl Batch {
    fn start(paths: Vec<PathBuf>, texels: i64, tables: TableSources, context: &Context) -> Self {
        let left = paths.clone();
        let job = Job::streaming(context, move |progress, send| {
            for path in paths {
                let preview = read(&path, texels, &tables, progress);
                progress.check()?;
                send((path, preview));
            }
            Ok(())
        });
        Self { left, job: job.detached() }
    }
}
