//! Lends a grid's front buffers to other threads, for as long as they hold one generation.

use std::sync::{Arc, Mutex};

use super::buffers::Grid;
use super::download::download;
use crate::cells::Cells;
use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::progress::Progress;
use crate::sync::lock;

struct Lent {
    grid: Grid,
    is_edited: bool,
}

/// The borrower's end. Work is submitted under its lock, and so is queued ahead of whatever the
/// lender submits once the loan is recalled.
#[derive(Clone, Default)]
pub(in crate::engine) struct Loan(Arc<Mutex<Option<Lent>>>);

impl Loan {
    /// None once it has been recalled.
    pub fn with<T>(&self, work: impl FnOnce(&Grid) -> T) -> Option<T> {
        lock(&self.0).as_ref().map(|lent| work(&lent.grid))
    }

    /// None unless the cells are still exactly those that were lent.
    pub fn read(&self, rect: Rect) -> Result<Option<Cells>, EngineError> {
        let lent = lock(&self.0);
        let exact = lent.as_ref().filter(|lent| !lent.is_edited);
        exact.map(|lent| download(&lent.grid, rect, &Progress::default())).transpose()
    }
}

/// The owner's end. Dropping it recalls the loan, so that the grid's memory is freed.
#[derive(Default)]
pub(super) struct Lender(Loan);

impl Lender {
    pub fn lend(&mut self, grid: &Grid) -> Loan {
        if self.0.with(Grid::version) != Some(grid.version()) {
            let lent = Lent { grid: grid.clone(), is_edited: false };
            *self = Self(Loan(Arc::new(Mutex::new(Some(lent)))));
        }
        self.0.clone()
    }

    /// Must come before an edit is submitted.
    pub fn note_edit(&self) {
        lock(&self.0.0).iter_mut().for_each(|lent| lent.is_edited = true);
    }

    /// Must come before the end of a step is submitted.
    pub fn recall(&self) {
        *lock(&self.0.0) = None;
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        self.recall();
    }
}
