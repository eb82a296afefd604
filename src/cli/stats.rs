//! The CSV file of `run --stats`.

use std::path::Path;

use anyhow::Result;

use super::csv::Csv;
use crate::engine::{EngineError, Extent, Universe};

pub(super) struct Stats {
    pub csv: Csv,
    every: u64,
    /// The generation of the next row.
    due: u64,
}

impl Stats {
    pub fn new(path: &Path, first: u64, every: u64) -> Result<Self> {
        Ok(Self {
            csv: Csv::new(path, "generation,population,x,y,width,height")?,
            every,
            due: first,
        })
    }

    /// Writes a row if one is due, and says when the next is. The `goal` always gets one.
    pub fn record(&mut self, universe: &mut Universe, goal: u64) -> Result<u64, EngineError> {
        if universe.generation() == self.due {
            let Extent { population, bounds } = universe.extents()?.live;
            let bounds = bounds
                .map_or(",,,".into(), |b| format!("{},{},{},{}", b.x, b.y, b.width, b.height));
            self.csv.add(format_args!("{},{population},{bounds}", self.due));
            self.due = self.due.saturating_add(self.every).min(goal);
        }
        Ok(self.due)
    }
}
