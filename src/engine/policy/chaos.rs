//! Recognises dense, irregular cells, which HashLife would be slow on, without running them.

use crate::cells::{CHUNK, Cells, Region, Store, TreeBuilder};
use crate::engine::Snapshot;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// A pattern with fewer live cells than this starts in HashLife, however irregular it is.
const MIN_CHAOTIC_POPULATION: u64 = 4_000;
/// A soup is still active while over one cell in this many is alive. Life's ash has one in 35.
const DENSE_ONE_IN: u64 = 27;
/// The side, in cells, of the square from the middle of a pattern that stands for all of it.
const SAMPLE_SIDE: i64 = 512;

/// Whether these cells are dense, and mostly differ from one 16×16 square to the next.
pub(super) fn is_chaotic(sample: &Cells) -> bool {
    let mut store = Store::new(u8::BITS as usize);
    let progress = Progress::default();
    let chunk_area = sample.chunk_count() * CHUNK.element_product() as u64;
    let area = chunk_area.min(sample.bounds().map_or(0, Rect::area));
    TreeBuilder::new(&mut store, u64::MAX, &progress).cells(sample, Point::ZERO).is_ok()
        && sample.population() * DENSE_ONE_IN > area
        && store.counts().leaves as u64 * 256 > area / 2
}

pub(super) fn middle_of(bounds: Rect) -> Rect {
    Rect::centred(Point::splat(SAMPLE_SIDE)).translated(bounds.min() + bounds.size() / 2)
}

/// Whether a pattern should start outside HashLife.
pub(super) fn starts_chaotic(snapshot: &Snapshot) -> bool {
    let soup = snapshot.soup.map_or(0.0, |(area, soup)| area.area() as f64 * soup.density.share());
    let is_large_chaos = |cells: &Cells| {
        cells.population() >= MIN_CHAOTIC_POPULATION
            && cells.bounds().is_some_and(|bounds| is_chaotic(&cells.part(middle_of(bounds))))
    };
    soup >= MIN_CHAOTIC_POPULATION as f64
        || matches!(&*snapshot.cells, Region::Chunks(cells) if is_large_chaos(cells))
}
