//! A layer's cells, with their rule and generation.

use super::open_chunks::{OpenChunk, OpenChunks};
use super::stepper::LayerStepper;
use crate::cells::{Cells, Region};
use crate::engine::Engines;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::script::error::{Result, fail};
use crate::script::workspace::EngineInUse;

/// As in Golly, every cell that is not in state 0 counts here, even a mark of a History rule.
pub(crate) struct LayerCells {
    stepper: LayerStepper,
    open: OpenChunks,
    /// The cells that the rule's grid has.
    grid: Rect,
    /// The number of changes so far.
    revision: u64,
}

impl LayerCells {
    pub fn new(engines: Engines) -> Self {
        let stepper = LayerStepper::new(engines);
        Self { stepper, open: OpenChunks::default(), grid: Rect::PLANE, revision: 0 }
    }

    delegate::delegate! {
        to self.stepper {
            pub fn rule(&self) -> &Rule;
            pub fn generation(&self) -> u64;
            pub fn engines(&self) -> &Engines;
            pub fn engine_in_use(&self) -> EngineInUse;
        }
    }

    pub fn grid(&self) -> Rect {
        self.grid
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces all the cells, which must fit the rule and its grid. A failure changes nothing.
    pub fn load(
        &mut self,
        rule: &Rule,
        generation: u64,
        cells: Region,
        progress: &Progress,
    ) -> Result {
        self.stepper.load(rule, generation, cells, progress)?;
        self.open.close_all();
        self.grid = rule.topology().extent();
        self.revision += 1;
        Ok(())
    }

    #[inline]
    pub fn check_cell(&self, cell: Point) -> Result {
        if self.grid.contains(cell) { Ok(()) } else { self.outside(format!("the cell {cell}")) }
    }

    #[inline]
    pub fn check_state(&self, state: i64) -> Result<u8> {
        let states = self.rule().states();
        if (0..i64::from(states)).contains(&state) {
            return Ok(state as u8);
        }
        fail(format!("there is no state {state}: the rule has states 0 to {}", states - 1))
    }

    /// Reads a rectangle as a script writes it. An empty list gives `None`.
    pub fn check_rect(&self, numbers: &[i64]) -> Result<Option<Rect>> {
        match *numbers {
            [] => Ok(None),
            [x, y, width, height] if width > 0 && height > 0 => {
                let rect = Rect { x, y, width, height };
                let fits = self.grid.contains(rect.min())
                    && rect.size().cmple(self.grid.end() - rect.min()).all();
                if fits {
                    Ok(Some(rect))
                } else {
                    self.outside(format!("the rectangle {numbers:?}"))
                }
            }
            [_, _, _, _] => fail("a rectangle's width and height must be at least 1"),
            _ => fail("a rectangle is an empty list, or x, y, width and height"),
        }
    }

    #[cold]
    fn outside<T>(&self, what: String) -> Result<T> {
        fail(format!("{what} is outside the grid of {}", self.rule()))
    }

    #[cold]
    fn open_chunk_of(&mut self, cell: Point, progress: &Progress) -> Result {
        if self.open.is_full() {
            self.write_back(progress)?;
            self.open.close_all();
        }
        let corner = OpenChunk::corner_of(cell);
        self.open.open(corner, self.stepper.chunk_at(corner, progress)?);
        Ok(())
    }

    #[inline(always)]
    pub fn get(&mut self, cell: Point, progress: &Progress) -> Result<u8> {
        self.check_cell(cell)?;
        loop {
            match self.open.get(cell) {
                Some(state) => return Ok(state),
                None => self.open_chunk_of(cell, progress)?,
            }
        }
    }

    /// Replaces a cell's state with `new(state)`, which the rule must have.
    #[inline(always)]
    pub fn update(&mut self, cell: Point, new: impl Fn(u8) -> u8, progress: &Progress) -> Result {
        self.check_cell(cell)?;
        loop {
            match self.open.update(cell, &new) {
                Some(is_changed) => break self.revision += u64::from(is_changed),
                None => self.open_chunk_of(cell, progress)?,
            }
        }
        Ok(())
    }

    /// The stepper, once it has all the changes to single cells.
    #[inline]
    fn write_back(&mut self, progress: &Progress) -> Result<&mut LayerStepper> {
        if !self.open.changed().is_empty() {
            self.stepper.write_chunks(&self.open, progress)?;
            self.open.forget_changes();
        }
        Ok(&mut self.stepper)
    }

    pub fn population(&mut self, progress: &Progress) -> Result<u128> {
        Ok(self.write_back(progress)?.population()?)
    }

    pub fn bounds(&mut self, progress: &Progress) -> Result<Option<Rect>> {
        Ok(self.write_back(progress)?.bounds()?)
    }

    pub fn read(&mut self, rect: Rect, progress: &Progress) -> Result<Region> {
        Ok(self.write_back(progress)?.read(rect, progress)?)
    }

    pub fn list(&mut self, rect: Rect, progress: &Progress) -> Result<Cells> {
        Ok(self.read(rect, progress)?.into_listed(progress)?)
    }

    pub fn pattern(&mut self, progress: &Progress) -> Result<Pattern> {
        let cells = self.read(self.grid, progress)?;
        let rule = self.rule().clone();
        Ok(Pattern { cells, rule, generation: self.generation(), ..Pattern::default() })
    }

    /// Clears the `rects`, and then draws `cells`, which must lie on the grid.
    pub fn replace(&mut self, rects: &[Rect], cells: &Region, progress: &Progress) -> Result {
        self.write_back(progress)?.replace(rects, cells, progress)?;
        self.open.close_all();
        self.revision += 1;
        Ok(())
    }

    pub fn run(&mut self, generations: u64, progress: &Progress) -> Result {
        self.write_back(progress)?;
        self.open.close_all();
        self.revision += 1;
        Ok(self.stepper.run(generations, progress)?)
    }
}
