//! Tells, without running them, cells that HashLife would gain nothing on.

use crate::cells::{CHUNK, Cells, Region, Store, TreeBuilder};
use crate::engine::Snapshot;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// Fewer cells than this start in HashLife whatever they are.
const FEW_CELLS: u64 = 4_000;
/// Life's ash is one cell in 35. A soup is still burning while it has one in so many.
const DENSE: u64 = 27;
/// The side of the piece from the middle of a pattern that stands for all of it.
const SAMPLE_SIDE: i64 = 512;

/// Whether these cells are dense, and mostly differ from one 16×16 square to the next.
pub(super) fn is_chaotic(sample: &Cells) -> bool {
    let mut store = Store::new(u8::BITS as usize);
    let progress = Progress::default();
    let chunks = sample.chunk_count() * CHUNK.element_product() as u64;
    let area = chunks.min(sample.bounds().map_or(0, Rect::area));
    let is_listed =
        TreeBuilder::new(&mut store, u64::MAX, &progress).cells(sample, Point::ZERO).is_ok();
    is_listed && sample.population() * DENSE > area && store.amount().leaves as u64 * 256 > area / 2
}

pub(super) fn middle_of(bounds: Rect) -> Rect {
    Rect::centred(Point::splat(SAMPLE_SIDE)).translated(bounds.min() + bounds.size() / 2)
}

/// Whether a pattern should start outside HashLife.
pub(super) fn starts_chaotic(snapshot: &Snapshot) -> bool {
    let soup = snapshot.soup.map_or(0.0, |(area, soup)| area.area() as f64 * soup.density.share());
    soup >= FEW_CELLS as f64
        || matches!(&*snapshot.cells, Region::Chunks(cells) if cells.population() >= FEW_CELLS
            && cells.bounds().is_some_and(|bounds| is_chaotic(&cells.part(middle_of(bounds)))))
}
