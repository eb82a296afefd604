//! Patterns on disk: formats by file name, and reading and writing with progress.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::draft::Draft;
use super::gzip::Zip;
use super::limits::is_too_large;
use super::lines::{Lines, MAX_TEXT, too_long};
use super::{Pattern, PatternError, detect};
use crate::atomic_file::AtomicFile;
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

/// The formats that a pattern can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Golly's extended RLE, which holds everything.
    Rle,
    /// A picture in `.` and `O`, without position or generation.
    Plaintext,
    /// A list of coordinates, without the generation.
    Life106,
    /// Golly's quadtree, which holds everything.
    Macrocell,
}

/// How to write a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileKind {
    pub format: Format,
    pub gzipped: bool,
}

impl FileKind {
    /// Goes by the name's ending. A name with none, or `.txt`, gets RLE.
    pub fn of(path: &Path) -> Result<Self, PatternError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let bare = name.strip_suffix(".gz");
        let format = match bare.unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending) {
            None | Some("rle" | "txt") => Format::Rle,
            Some("cells") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("mc") => Format::Macrocell,
            Some(other) => {
                return Err(PatternError::new(format!(
                    "{other:?} is no pattern format: use .rle, .cells, .lif or .mc, and add .gz to compress"
                )));
            }
        };
        Ok(Self { format, gzipped: bare.is_some() })
    }
}

impl Draft {
    pub fn read(input: impl Read, progress: &Progress) -> Result<Self, PatternError> {
        detect::read(Lines::new(input)?, progress)
    }

    pub fn open(path: &Path, progress: &Progress) -> Result<Self, PatternError> {
        let file = File::open(path)?;
        let total = file.metadata()?.len();
        if total > MAX_TEXT {
            return Err(too_long());
        }
        Self::read(Watched { stream: file, done: 0, total, progress }, progress)
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        Self::read(text.as_bytes())
    }
}

impl Pattern {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self, PatternError> {
        Draft::read(input, &Progress::default())?.into_pattern()
    }

    /// Replaces the file in one step, so that a failure leaves the old one whole.
    pub(crate) fn save(&self, path: &Path, progress: &Progress) -> Result<(), PatternError> {
        let FileKind { format, gzipped } = FileKind::of(path)?;
        let mut file = AtomicFile::create(path)?;
        // A soup takes about 1.5 bytes for each live cell, which is near enough for a bar.
        let total = (self.population() / 2).saturating_mul(3);
        if gzipped {
            let mut zipped = Zip::new(&mut file);
            self.write_with(
                Watched { stream: &mut zipped, done: 0, total, progress },
                format,
                progress,
            )?;
            zipped.finish()?;
        } else {
            self.write_with(
                Watched { stream: &mut file, done: 0, total, progress },
                format,
                progress,
            )?;
        }
        Ok(file.commit()?)
    }

    /// Writes the pattern as text. Only RLE and macrocell hold more than two states, and only
    /// macrocell holds more cells than the memory could list.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), PatternError> {
        self.write_with(out, format, &Progress::default())
    }

    fn write_with(
        &self,
        out: impl Write,
        format: Format,
        progress: &Progress,
    ) -> Result<(), PatternError> {
        format.check(&self.rule)?;
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let listed = || self.cells.listed(progress);
        match format {
            Format::Rle => super::rle::write(self, &*listed()?, &mut out)?,
            Format::Plaintext if self.bounds().is_some_and(is_too_large) => {
                let message =
                    "the pattern is too wide to spell out its dead cells: use .rle or .mc";
                return Err(PatternError::new(message));
            }
            Format::Plaintext => super::plaintext::write(self, &*listed()?, &mut out)?,
            Format::Life106 => super::life::write(self, &*listed()?, &mut out)?,
            Format::Macrocell => super::macrocell::write(self, &mut out, progress)?,
        }
        Ok(out.flush()?)
    }
}

impl Format {
    /// What a file of this format would not keep of `pattern`, or not carry to Golly.
    pub(crate) fn loss(self, pattern: &Pattern) -> Option<&'static str> {
        let is_placed = pattern.rule.topology() != Topology::UNBOUNDED;
        match self {
            Self::Plaintext if pattern.generation > 0 || is_placed => {
                Some("a plaintext file keeps neither the position nor the generation")
            }
            Self::Plaintext if pattern.rule != Rule::default() => {
                Some("Golly ignores the rule in a plaintext file, and will run it as Life")
            }
            Self::Macrocell if pattern.rule.local().is_none() => {
                Some("Golly cannot read Larger than Life from a macrocell file")
            }
            Self::Life106 if pattern.generation > 0 => {
                Some("a Life 1.06 file does not keep the generation")
            }
            _ => None,
        }
    }

    /// Refuses a format that cannot hold the rule's states.
    pub(crate) fn check(self, rule: &Rule) -> Result<(), PatternError> {
        if rule.states() > 2 && matches!(self, Self::Plaintext | Self::Life106) {
            let states = rule.states();
            let message =
                format!("this format holds 2 states and the rule has {states}: use .rle or .mc");
            return Err(PatternError::new(message));
        }
        Ok(())
    }
}

/// A stream that reports its progress, and fails once it is cancelled.
struct Watched<'a, S> {
    stream: S,
    done: u64,
    total: u64,
    progress: &'a Progress,
}

impl<S> Watched<'_, S> {
    fn moved(&mut self, bytes: usize) -> io::Result<usize> {
        self.done += bytes as u64;
        self.progress.report(self.done, self.total).map_err(io::Error::other)?;
        Ok(bytes)
    }
}

impl<S: Read> Read for Watched<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.stream.read(buffer)?;
        self.moved(bytes)
    }
}

impl<S: Write> Write for Watched<'_, S> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let bytes = self.stream.write(buffer)?;
        self.moved(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
