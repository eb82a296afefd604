//! A CSV file that is written row by row, and appears on disk only when it is complete.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::terminal::{BadInput, cannot_write, is_stdout};
use crate::atomic_file::AtomicFile;

pub(super) struct Csv {
    path: PathBuf,
    file: BufWriter<AtomicFile>,
    /// The first write error. It is reported only at the end, so that the run is not lost with it.
    written: io::Result<()>,
}

impl Csv {
    pub fn new(path: &Path, header: &str) -> Result<Self> {
        let stdout = || Ok(AtomicFile::Stdout(io::stdout()));
        let file = if is_stdout(path) { stdout() } else { AtomicFile::create(path) };
        let mut file = BufWriter::new(file.with_context(|| cannot_write(path)).map_err(BadInput)?);
        let written = writeln!(file, "{header}");
        Ok(Self { path: path.to_owned(), file, written })
    }

    pub fn add(&mut self, row: impl Display) {
        if self.written.is_ok() {
            self.written = writeln!(self.file, "{row}");
        }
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
