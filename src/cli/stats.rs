//! The CSV file of `run --stats`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::terminal::{BadInput, cannot_write, is_stdout};
use crate::atomic_file::AtomicFile;
use crate::engine::{Extent, Failure, Universe};

pub(super) struct Stats {
    path: PathBuf,
    file: BufWriter<AtomicFile>,
    every: u64,
    /// The generation of the next row.
    due: u64,
    /// A failure to write waits for the end, so that the run and its output are not lost with it.
    written: io::Result<()>,
}

impl Stats {
    pub fn new(path: &Path, first: u64, every: u64) -> Result<Self> {
        let file = if is_stdout(path) {
            Ok(AtomicFile::Stdout(io::stdout()))
        } else {
            AtomicFile::create(path)
        };
        let mut file = BufWriter::new(file.with_context(|| cannot_write(path)).map_err(BadInput)?);
        let written = writeln!(file, "generation,population,x,y,width,height");
        Ok(Self { path: path.to_owned(), file, every, due: first, written })
    }

    /// Writes a row if one is due, and says when the next is. The `goal` always gets one.
    pub fn record(&mut self, universe: &mut Universe, goal: u64) -> Result<u64, Failure> {
        if universe.generation() == self.due {
            let Extent { population, bounds } = universe.extents()?.live;
            let bounds = bounds
                .map_or(",,,".into(), |b| format!("{},{},{},{}", b.x, b.y, b.width, b.height));
            if self.written.is_ok() {
                self.written = writeln!(self.file, "{},{population},{bounds}", self.due);
            }
            self.due = self.due.saturating_add(self.every).min(goal);
        }
        Ok(self.due)
    }

    /// Whether the rows go to a pipe that has been closed.
    pub fn is_unread(&self) -> bool {
        self.written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn finish(self) -> Result<()> {
        let commit = || self.file.into_inner()?.commit();
        self.written.and_then(|()| commit()).with_context(|| cannot_write(&self.path))
    }
}
