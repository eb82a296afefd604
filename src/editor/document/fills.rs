//! Edits that change the cells inside the selection, or outside it, and leave it where it is.

use anyhow::{Context, Result, ensure};

use super::alone::{check_steady_background, next_generation};
use super::floating::{onto_grid, read};
use crate::cells::Region;
use crate::editor::history::UndoableUniverse;
use crate::editor::selection::{Selection, subtract};
use crate::engine::{Edit, Fill, Soup, StampMode, Universe};
use crate::geometry::Rect;
use crate::numbers::with_commas;
use crate::progress::Progress;

/// The largest area that is tiled, in cells.
const MAX_TILED_AREA: u64 = 1 << 30;

/// A selection, with the universe that it is in.
pub(in crate::editor) struct SelectedCells<'a> {
    pub universe: &'a mut UndoableUniverse,
    pub selection: Selection,
    pub progress: &'a Progress,
}

fn clearing(rects: &[Rect]) -> impl Iterator<Item = Edit<'_>> {
    rects.iter().map(|&rect| Edit::Fill(rect, Fill::Clear))
}

fn drawing(pieces: &[Region]) -> impl Iterator<Item = Edit<'_>> {
    pieces.iter().map(|cells| Edit::Stamp(cells, StampMode::Draw))
}

impl SelectedCells<'_> {
    fn rects(&self) -> Vec<Rect> {
        self.selection.rects_on(self.universe.rule().topology())
    }

    /// The cells, in the selection's coordinates.
    pub fn read(&self) -> Result<Region> {
        Ok(read(self.universe, &self.selection, self.progress)?)
    }

    /// Cuts `cells`, which are in the selection's coordinates, into pieces of the grid.
    fn on_grid(&self, cells: &Region) -> Vec<Region> {
        onto_grid(cells, &self.selection, self.universe.rule().topology())
    }

    /// Makes `edits` within the selection, as a step of undo named `label`.
    fn edit<'a>(
        &mut self,
        label: &'static str,
        edits: impl Iterator<Item = Edit<'a>>,
    ) -> Result<()> {
        let rects = self.rects();
        Ok(self.universe.edit(label, &rects, &Vec::from_iter(edits), self.progress)?)
    }

    pub fn fill(&mut self, label: &'static str, fill: Fill) -> Result<()> {
        let edits = (0..).zip(self.rects()).map(|(index, rect)| match fill {
            // One seed would give every rectangle the same soup.
            Fill::Soup(soup) => {
                Edit::Fill(rect, Fill::Soup(Soup { seed: soup.seed.wrapping_add(index), ..soup }))
            }
            _ => Edit::Fill(rect, fill),
        });
        self.edit(label, edits)
    }

    pub fn fill_with(&mut self, state: u8) -> Result<()> {
        if state == 0 {
            return self.fill("fill", Fill::Clear);
        }
        let solids =
            Vec::from_iter(self.rects().into_iter().map(|rect| Region::solid(rect, state)));
        self.edit("fill", drawing(&solids))
    }

    /// Gives `state` to the live cells of a History or Super rule.
    pub fn set_live_cells(&mut self, label: &'static str, state: u8) -> Result<()> {
        let mut live = self.read()?.odd_cells().into_listed(self.progress)?;
        live.map_states(|_| state);
        let pieces = self.on_grid(&live.into());
        self.edit(label, drawing(&pieces))
    }

    /// Replaces the selected cells with copies of `tile`, a rectangle that holds all the `cells`.
    pub fn tile(&mut self, cells: &Region, tile: Rect) -> Result<()> {
        let area = self.selection.bounds();
        ensure!(
            area.area() <= MAX_TILED_AREA,
            "At most {} cells can be tiled",
            with_commas(MAX_TILED_AREA)
        );
        let tiled = cells.listed(self.progress)?.tiled(tile, area);
        let pieces = self.on_grid(&tiled.into());
        let rects = self.rects();
        self.edit("tiling", clearing(&rects).chain(drawing(&pieces)))
    }

    /// Repeats the bounding box of the selected cells all over the selection.
    pub fn tile_with_itself(&mut self) -> Result<()> {
        let cells = self.read()?;
        self.tile(
            &cells,
            cells.bounds().context("There is no pattern in the selection to tile it with")?,
        )
    }

    pub fn clear_outside(&mut self) -> Result<()> {
        let outside = subtract(Vec::from_iter(self.universe.extent()?.bounds), self.rects());
        let edits = Vec::from_iter(clearing(&outside));
        Ok(self.universe.edit("clearing outside", &outside, &edits, self.progress)?)
    }

    /// Steps the other cells by one generation, as if the selected cells were not there.
    pub fn advance_outside(&mut self) -> Result<()> {
        let progress = self.progress;
        check_steady_background(self.universe)?;
        let whole = self.universe.snapshot(progress)?;
        let mut outside = Universe::restore(self.universe.engines(), &whole, progress)?;
        outside.apply(&Vec::from_iter(clearing(&self.rects())), progress)?;
        let stepped = next_generation(outside, progress)?;
        let inside = self.on_grid(&self.read()?);
        let changed =
            Vec::from_iter(whole.bounds().into_iter().chain(stepped.bounds()).reduce(Rect::union));
        let mut edits: Vec<Edit> = clearing(&changed).collect();
        edits.push(Edit::Stamp(&stepped.cells, StampMode::Draw));
        edits.extend(drawing(&inside));
        Ok(self.universe.edit("step outside", &changed, &edits, progress)?)
    }
}
