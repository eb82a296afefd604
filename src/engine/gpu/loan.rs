//! Lends a grid's front buffers to other threads, for as long as they hold one generation.

use std::sync::{Arc, Mutex};

use super::buffers::Grid;
use super::download::download;
use crate::cells::Cells;
use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::progress::Progress;
use crate::sync::lock;

struct LentGrid {
    grid: Grid,
    is_edited: bool,
}

/// Another thread's handle to a lent grid. The borrower submits work under the handle's lock, so
/// that work is queued ahead of whatever the [`Lender`] submits after recalling the loan.
#[derive(Clone, Default)]
pub(in crate::engine) struct GridLoan(Arc<Mutex<Option<LentGrid>>>);

impl GridLoan {
    /// Runs `work` on the grid, or returns `None` if the loan has been recalled.
    pub fn with<T>(&self, work: impl FnOnce(&Grid) -> T) -> Option<T> {
        lock(&self.0).as_ref().map(|lent| work(&lent.grid))
    }

    /// Downloads the cells of `rect`, or returns `None` if they may differ from those lent.
    pub fn read(&self, rect: Rect) -> Result<Option<Cells>, EngineError> {
        let lent = lock(&self.0);
        let exact = lent.as_ref().filter(|lent| !lent.is_edited);
        exact.map(|lent| download(&lent.grid, rect, &Progress::default())).transpose()
    }
}

/// The owner's side of a [`GridLoan`]. Dropping it recalls the loan, so the grid's memory is freed.
#[derive(Default)]
pub(super) struct Lender {
    loan: GridLoan,
}

impl Lender {
    pub fn lend(&mut self, grid: &Grid) -> GridLoan {
        if self.loan.with(Grid::version) != Some(grid.version()) {
            let lent = LentGrid { grid: grid.clone(), is_edited: false };
            *self = Self { loan: GridLoan(Arc::new(Mutex::new(Some(lent)))) };
        }
        self.loan.clone()
    }

    /// Marks the lent cells as edited. It must be called before the edit is submitted.
    pub fn note_edit(&self) {
        lock(&self.loan.0).iter_mut().for_each(|lent| lent.is_edited = true);
    }

    /// Ends the loan. It must be called before the end of a step is submitted.
    pub fn recall(&self) {
        *lock(&self.loan.0) = None;
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        self.recall();
    }
}
