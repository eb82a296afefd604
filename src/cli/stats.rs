//! The CSV file of `run --stats`.

use std::path::Path;

use anyhow::Result;

use super::csv::Csv;
use crate::engine::{EngineError, Extent, Universe};

pub(super) struct StatsCsv {
    pub csv: Csv,
    /// The generations from one row to the next.
    every: u64,
    /// The generation of the next row.
    due: u64,
}

impl StatsCsv {
    pub fn new(path: &Path, first: u64, every: u64) -> Result<Self> {
        let csv = Csv::new(path, "generation,population,x,y,width,height")?;
        Ok(Self { csv, every, due: first })
    }

    /// Writes a row if one is due, and returns the next row's generation. `goal` always gets a row.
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
