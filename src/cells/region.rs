//! Cells in either form, as files, undo, the clipboard and the engines pass them to each other.

use std::borrow::Cow;
use std::fmt;

use super::chunk::{CHUNK, planes_for};
use super::chunks::Cells;
use super::copier::CellTransform;
use super::error::CellsError;
use super::nodes::{NodeId, PLANE_CORNER};
use super::quadtree::Quadtree;
use super::store::Store;
use super::tree_builder::{Blend, TreeBuilder};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

/// Cells as chunks or as a quadtree. Only the methods with `listed` in their names turn a tree into
/// chunks, which can take far more memory.
#[derive(Clone)]
pub(crate) enum Region {
    Chunks(Cells),
    Tree(Quadtree),
}

macro_rules! either {
    ($region:expr, $cells:ident => $value:expr) => {
        match $region {
            Region::Chunks($cells) => $value,
            Region::Tree($cells) => $value,
        }
    };
}

impl Region {
    /// A rectangle whose cells all have this `state`, as a quadtree.
    pub fn solid(rect: Rect, state: u8) -> Self {
        let mut store = Store::new(planes_for(state));
        let plane = TreeBuilder::new(&mut store, u64::MAX, &Progress::default()).solid(rect, state);
        Quadtree::new(&store, plane, PLANE_CORNER).into()
    }

    pub fn get(&self, cell: Point) -> u8 {
        either!(self, cells => cells.get(cell))
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u128 {
        match self {
            Self::Chunks(cells) => cells.population().into(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        either!(self, cells => cells.bounds())
    }

    /// The total area of the chunks, or of the tree's non-empty 128×128 nodes, in cells.
    pub fn occupied_area(&self) -> u64 {
        match self {
            Self::Chunks(cells) => cells.chunk_count() * CHUNK.element_product() as u64,
            Self::Tree(tree) => tree.occupied_area(),
        }
    }

    pub fn bytes(&self) -> u64 {
        either!(self, cells => cells.bytes())
    }

    /// The most memory that [`Self::listed`] would add.
    pub fn bytes_to_list(&self) -> u64 {
        if let Self::Tree(tree) = self { tree.bytes_as_chunks() } else { 0 }
    }

    pub fn listed(&self, progress: &Progress) -> Result<Cow<'_, Cells>, CellsError> {
        self.listed_within(Rect::PLANE, progress)
    }

    /// Lists the cells in `rect` as chunks. The result may include cells outside `rect`.
    pub fn listed_within(
        &self,
        rect: Rect,
        progress: &Progress,
    ) -> Result<Cow<'_, Cells>, CellsError> {
        match self {
            Self::Chunks(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.cropped(rect).to_chunks(progress).map(Cow::Owned),
        }
    }

    pub fn into_listed(self, progress: &Progress) -> Result<Cells, CellsError> {
        match self {
            Self::Chunks(cells) => Ok(cells),
            Self::Tree(tree) => tree.to_chunks(progress),
        }
    }

    /// Builds the plane that has these cells, translated by `by`.
    pub fn build_plane(&self, builder: &mut TreeBuilder, by: Point) -> Result<NodeId, CellsError> {
        match self {
            Self::Chunks(cells) => builder.cells(cells, by),
            Self::Tree(tree) => builder.tree(tree, by),
        }
    }

    /// These cells with `stamp` applied to them, as a quadtree.
    pub fn blended(
        &self,
        stamp: &Self,
        blend: Blend,
        progress: &Progress,
    ) -> Result<Self, CellsError> {
        let mut store = Store::new(planes_for(self.highest_state().max(stamp.highest_state())));
        let mut builder = TreeBuilder::new(&mut store, u64::MAX, progress);
        let own = self.build_plane(&mut builder, Point::ZERO)?;
        let stamp = stamp.build_plane(&mut builder, Point::ZERO)?;
        let plane = builder.blend(own, stamp, blend)?;
        Ok(Quadtree::new(&store, plane, PLANE_CORNER).into())
    }

    /// Copies the cells of `other` that are not dead.
    pub fn overlay(&mut self, other: &Self, progress: &Progress) -> Result<(), CellsError> {
        match (&mut *self, other) {
            (Self::Chunks(own), Self::Chunks(other)) => own.overlay(other),
            _ => *self = self.blended(other, Blend::Draw, progress)?,
        }
        Ok(())
    }

    pub fn translate(&mut self, by: Point) {
        either!(self, cells => cells.translate(by));
    }

    /// Drops every cell outside `rect`.
    pub fn crop(&mut self, rect: Rect) {
        match self {
            Self::Chunks(cells) => cells.crop(rect),
            Self::Tree(tree) => *tree = tree.cropped(rect),
        }
    }

    /// The cells rotated or reflected, with the top-left corner of their bounding box at (0, 0).
    pub fn turned(&self, orientation: Orientation) -> Self {
        either!(self, cells => cells.turned(orientation).into())
    }

    /// The cells after the rectangle `from`, which holds them, is turned and moved to `to`.
    pub fn moved(&self, from: Rect, orientation: Orientation, to: Point) -> Self {
        let mut moved = self.turned(orientation);
        if let Some(bounds) = self.bounds() {
            let [first, last] = [bounds.min(), bounds.end() - 1]
                .map(|cell| orientation.apply(cell - from.min(), from.size()));
            moved.translate(to + first.min(last));
        }
        moved
    }

    /// Replaces each state but 0 with `new(state)`, which must not be higher.
    pub fn map_states(&mut self, new: impl Fn(u8) -> u8) {
        match self {
            Self::Chunks(cells) => cells.map_states(new),
            Self::Tree(tree) => *tree = tree.transformed(CellTransform::States(&new)),
        }
    }

    /// The cells whose states are odd, as state 1.
    pub fn odd_cells(&self) -> Self {
        either!(self, cells => cells.lowest_plane().into())
    }

    /// Visits each state that some cell has, at least once.
    pub fn for_each_state(&self, mut visit: impl FnMut(u8)) {
        match self {
            Self::Chunks(cells) => cells.for_each_run(|run| visit(run.state)),
            Self::Tree(tree) => tree.for_each_state(visit),
        }
    }

    /// The highest state, or 1 if there is none higher.
    pub fn highest_state(&self) -> u8 {
        let mut highest = 1;
        if !either!(self, cells => cells.has_one_plane()) {
            self.for_each_state(|state| highest = highest.max(state));
        }
        highest
    }
}

impl Default for Region {
    fn default() -> Self {
        Cells::default().into()
    }
}

impl From<Cells> for Region {
    fn from(cells: Cells) -> Self {
        Self::Chunks(cells)
    }
}

impl From<Quadtree> for Region {
    fn from(tree: Quadtree) -> Self {
        Self::Tree(tree)
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        if let (Self::Chunks(mine), Self::Chunks(theirs)) = (self, other) {
            return mine == theirs;
        } else if (self.bounds(), self.population()) != (other.bounds(), other.population()) {
            return false;
        }
        let mut store = Store::new(planes_for(self.highest_state().max(other.highest_state())));
        let progress = Progress::default();
        let mut builder = TreeBuilder::new(&mut store, u64::MAX, &progress);
        let planes = [self, other].map(|region| region.build_plane(&mut builder, Point::ZERO));
        let [mine, theirs] = planes.map(|plane| plane.expect("there is memory to compare them"));
        mine == theirs
    }
}

impl Eq for Region {}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        super::chunks::write_preview(f, self.population(), self.bounds(), |cell| self.get(cell))
    }
}
