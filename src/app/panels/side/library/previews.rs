//! Thumbnails of files, made on a background thread for the rows that are in view.

use std::path::{Path, PathBuf};

use egui::{Align2, ColorImage, Context, TextureHandle, Ui};
use rustc_hash::FxHashMap;

use crate::app::job::BackgroundJob;
use crate::app::widgets::{framed, silhouette, texels_within, upload};
use crate::pattern::Draft;
use crate::progress::Progress;
use crate::rule::TableSources;
use crate::script::Language;
use crate::view::Palette;

/// The size in bytes of the largest file that gets a preview.
const MAX_FILE_BYTES: u64 = 32 << 20;
/// When there are more previews than this, all but those in view are dropped.
const MAX_KEPT: usize = 1000;

#[derive(Clone)]
pub(super) struct Preview<Picture = TextureHandle> {
    picture: Picture,
    pub name: Option<String>,
    pub population: u128,
}

/// A job that makes previews, and the files that it has yet to finish.
struct PreviewBatch {
    remaining: Vec<PathBuf>,
    job: BackgroundJob<(PathBuf, Option<Preview<ColorImage>>)>,
}

#[derive(Default)]
pub(super) struct Previews {
    /// The finished previews. A file that cannot be read has none.
    done: FxHashMap<PathBuf, Option<Preview>>,
    /// The files whose rows have been in view during this frame.
    in_view: Vec<PathBuf>,
    /// The longest side that a thumbnail may have, in texels.
    texels: i64,
    batch: Option<PreviewBatch>,
}

fn read(
    path: &Path,
    texels: i64,
    tables: &TableSources,
    progress: &Progress,
) -> Option<Preview<ColorImage>> {
    let is_pattern = Language::of(path).is_none();
    std::fs::metadata(path).ok().filter(|file| is_pattern && file.len() <= MAX_FILE_BYTES)?;
    let pattern = Draft::open(path, tables, progress).and_then(Draft::into_pattern).ok()?;
    Some(Preview {
        picture: silhouette(&pattern.cells, texels),
        name: pattern.info.name().map(Into::into),
        population: pattern.exact_population(),
    })
}

impl Previews {
    /// Shows a thumbnail in a square of `side` points, which is empty until the file is read.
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
            let text = Language::of(path).map_or("no picture".into(), |each| format!("{each:?}"));
            ui.painter().text(frame.center(), Align2::CENTER_CENTER, text, font, colour);
        }
        preview
    }

    /// Takes in finished previews and starts the missing ones. Call it after the rows are shown.
    pub fn update(&mut self, context: &Context, tables: &TableSources) {
        let in_view = std::mem::take(&mut self.in_view);
        if self.done.len() > MAX_KEPT {
            self.done.retain(|path, _| in_view.contains(path));
        }
        if let Some(batch) = &mut self.batch {
            while let Some(Ok((path, preview))) = batch.job.take_result() {
                batch.remaining.retain(|other| *other != path);
                let uploaded = |Preview { picture, name, population }| {
                    let picture = upload(context, picture);
                    Preview { picture, name, population }
                };
                self.done.insert(path, preview.map(uploaded));
                context.request_repaint();
            }
            if batch.remaining.first().is_some_and(|next| !in_view.contains(next)) {
                batch.job.progress.cancel();
            }
            if batch.job.is_running() {
                return;
            }
        }
        let mut missing = in_view;
        missing.retain(|path| !self.done.contains_key(path));
        self.batch = (!missing.is_empty())
            .then(|| PreviewBatch::start(missing, self.texels, tables.clone(), context));
    }
}

impl PreviewBatch {
    fn start(paths: Vec<PathBuf>, texels: i64, tables: TableSources, context: &Context) -> Self {
        let remaining = paths.clone();
        let job = BackgroundJob::streaming(context, move |progress, send| {
            for path in paths {
                let preview = read(&path, texels, &tables, progress);
                progress.check()?;
                send((path, preview));
            }
            Ok(())
        });
        Self { remaining, job: job.detached() }
    }
}
