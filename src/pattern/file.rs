//! Patterns on disk: formats by file name, and reading and writing with progress.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::archive::{PatternArchive, is_zip};
use super::draft::Draft;
use super::gzip::GzipWriter;
use super::limits::is_too_large;
use super::lines::{Lines, MAX_TEXT, too_long};
use super::summary::FileSummary;
use super::{Pattern, PatternError, Result, detect};
use crate::atomic_file::AtomicFile;
use crate::progress::Progress;
use crate::rule::{Background, Rule, Surface, TableSources, Topology};

/// The formats that a pattern can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Golly's extended RLE, which holds everything.
    Rle,
    /// Rows of `.` and `O`, without position or generation.
    Plaintext,
    /// A list of coordinates, without the generation.
    Life106,
    /// Golly's quadtree, which holds everything.
    Macrocell,
}

/// The format and compression of a file that is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileKind {
    pub format: Format,
    pub gzipped: bool,
}

impl FileKind {
    /// Chooses the kind by the file's extension. A name with no extension, or `.txt`, gets RLE.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let bare = name.strip_suffix(".gz");
        let format = match bare.unwrap_or(&name).rsplit_once('.').map(|(_, extension)| extension) {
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

    /// Says what a file of this kind would lose of `pattern`, and why Golly would misread it.
    pub fn warnings(self, pattern: &Pattern) -> Vec<&'static str> {
        let loss = self.format.loss(&pattern.rule, pattern.generation);
        loss.into_iter().chain(self.trouble_in_golly(pattern)).collect()
    }

    fn trouble_in_golly(self, pattern: &Pattern) -> Option<&'static str> {
        let rule = &pattern.rule;
        let is_beyond_32_bits = pattern.cells.bounds().is_some_and(|bounds| {
            let numbers = [bounds.min(), bounds.end() - 1, bounds.size()];
            numbers.iter().flat_map(|point| point.to_array()).any(|n| i32::try_from(n).is_err())
        });
        let is_twisted = ![Surface::Plane, Surface::TORUS].contains(&rule.topology().surface());
        Some(match self.format {
            _ if rule.ltl().is_some() && is_twisted => {
                "Golly runs Larger than Life only on a plane or a plain torus, so no format opens there"
            }
            Format::Rle | Format::Life106 if is_beyond_32_bits => {
                "Golly misplaces cells beyond 32-bit coordinates in this format; .mc keeps them"
            }
            Format::Plaintext if rule.unmarked() != Rule::default() => {
                "Golly ignores the rule in a plaintext file, and will run it as Life; .rle keeps it"
            }
            Format::Macrocell if rule.ltl().is_some() => {
                "Golly cannot read Larger than Life from a macrocell file; use .rle"
            }
            Format::Macrocell if rule.background() == Background::Alternating => {
                "Golly cannot read a rule whose background flashes from a macrocell file; use .rle"
            }
            format if rule.carries_table() && (format == Format::Macrocell || self.gzipped) => {
                "Golly reads a rule's table only from an .rle file that is not gzipped"
            }
            _ => return None,
        })
    }
}

/// The limit in bytes on an archive that comes from a stream, which must be held in memory.
const MAX_PIPED_ARCHIVE: u64 = 1 << 30;

impl Draft {
    pub fn read(mut input: impl Read, tables: &TableSources, progress: &Progress) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start)?;
        if !is_zip(&start) {
            return detect::read(Lines::new(Cursor::new(start).chain(input))?, tables, progress);
        }
        let bytes_read = input.take(MAX_PIPED_ARCHIVE).read_to_end(&mut start)?;
        if bytes_read as u64 == MAX_PIPED_ARCHIVE {
            return Err(PatternError::new("an archive of over 1 GiB must be opened as a file"));
        }
        PatternArchive::new(Cursor::new(start))?.read(None, tables, progress)
    }

    /// Reads the file at `path`, which may lead into a zip archive as if that were a folder.
    pub fn open(path: &Path, tables: &TableSources, progress: &Progress) -> Result<Self> {
        if let Some(outer) = path.ancestors().find(|outer| outer.is_file())
            && let Some(archive) = open_archive(outer)?
        {
            let inner =
                path.strip_prefix(outer).unwrap_or(path).to_string_lossy().replace('\\', "/");
            let inner = Some(inner.as_str()).filter(|inner| !inner.is_empty());
            return archive.read(inner, &tables.clone().with_folder_of(outer), progress);
        }
        let file = File::open(path)?;
        let total = file.metadata()?.len();
        if total > MAX_TEXT {
            return Err(too_long());
        }
        let file = ProgressStream { stream: file, done: 0, total, progress };
        Self::read(file, &tables.clone().with_folder_of(path), progress)
    }
}

/// Opens a zip archive, or returns `None` if the file is not one.
fn open_archive(path: &Path) -> Result<Option<PatternArchive<BufReader<File>>>> {
    let mut file = BufReader::new(File::open(path)?);
    is_zip(file.fill_buf()?).then(|| PatternArchive::new(file)).transpose()
}

/// The paths that can be opened within a zip archive. The list is empty for any other file.
pub(crate) fn paths_in_archive(archive: &Path) -> Vec<String> {
    let archive = archive.is_file().then(|| open_archive(archive).ok()?).flatten();
    archive.map_or(Vec::new(), |archive| archive.choices())
}

/// The paths and summaries of the first `count` patterns of a zip archive.
pub(crate) fn summaries_in_archive(
    archive: &Path,
    count: usize,
    progress: &Progress,
) -> Vec<(String, FileSummary)> {
    let archive = open_archive(archive).ok().flatten();
    archive.map_or(Vec::new(), |mut archive| archive.summaries(count, progress))
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        Self::read(text.as_bytes())
    }
}

impl Pattern {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode, gzipped or not,
    /// or a zip archive with one of them.
    ///
    /// A rule table may be in the text or the archive, or be one that [`Rule`] finds by name.
    pub fn read(input: impl Read) -> Result<Self, PatternError> {
        Draft::read(input, &TableSources::usual(), &Progress::default())?.into_pattern()
    }

    /// Replaces the file in one step, so that a failure leaves the old one whole.
    pub(crate) fn save(&self, path: &Path, progress: &Progress) -> Result<()> {
        self.save_as(path, FileKind::of(path)?, progress)
    }

    /// Like [`Self::save`], but the file's name does not choose the format.
    pub(crate) fn save_as(&self, path: &Path, kind: FileKind, progress: &Progress) -> Result<()> {
        let FileKind { format, gzipped } = kind;
        let mut file = AtomicFile::create(path)?;
        // A soup takes about 1.5 bytes for each live cell, which is near enough for a progress bar.
        let total = u64::try_from(self.cells.population() / 2 * 3).unwrap_or(u64::MAX);
        if gzipped {
            let mut zipped = GzipWriter::new(&mut file);
            let out = ProgressStream { stream: &mut zipped, done: 0, total, progress };
            self.write_with(out, format, progress)?;
            zipped.finish()?;
        } else {
            let out = ProgressStream { stream: &mut file, done: 0, total, progress };
            self.write_with(out, format, progress)?;
        }
        Ok(file.commit()?)
    }

    /// Writes the pattern as text. Only RLE and macrocell hold more than two states, so the other
    /// formats drop a History rule's marks. Only macrocell holds a pattern with too many cells to
    /// list in memory.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), PatternError> {
        self.write_with(out, format, &Progress::default())
    }

    fn write_with(&self, out: impl Write, format: Format, progress: &Progress) -> Result<()> {
        format.check_states(&self.rule)?;
        if self.rule.marks().is_some() && format.has_two_states() {
            return self.without_marks().write_with(out, format, progress);
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let listed = || self.cells.listed(progress);
        match format {
            Format::Rle => super::rle::write(self, &*listed()?, &mut out)?,
            Format::Plaintext if self.bounds().is_some_and(is_too_large) => {
                let advice = "the pattern is too wide to spell out its dead cells: use .rle or .mc";
                return Err(PatternError::new(advice));
            }
            Format::Plaintext => super::plaintext::write(self, &*listed()?, &mut out)?,
            Format::Life106 => super::life::write(self, &*listed()?, &mut out)?,
            Format::Macrocell => super::macrocell::write(self, &mut out, progress)?,
        }
        Ok(out.flush()?)
    }
}

impl Format {
    /// Says what a file of this format would lose of a pattern with this rule and generation.
    pub(crate) fn loss(self, rule: &Rule, generation: u64) -> Option<&'static str> {
        let is_bounded = rule.topology() != Topology::UNBOUNDED;
        Some(match self {
            _ if self.has_two_states() && rule.marks().is_some() => {
                "this format keeps only the live cells, without the rule's marks and walls"
            }
            _ if self.has_two_states() && rule.carries_table() => {
                "this format keeps only the name of the rule's table"
            }
            Self::Plaintext if generation > 0 || is_bounded => {
                "a plaintext file keeps neither the position nor the generation"
            }
            Self::Life106 if generation > 0 => "a Life 1.06 file does not keep the generation",
            _ => return None,
        })
    }

    fn has_two_states(self) -> bool {
        matches!(self, Self::Plaintext | Self::Life106)
    }

    /// Refuses a format that cannot hold the rule's states.
    pub(crate) fn check_states(self, rule: &Rule) -> Result<()> {
        if rule.unmarked().states() > 2 && self.has_two_states() {
            let states = rule.states();
            let message =
                format!("this format holds 2 states and the rule has {states}: use .rle or .mc");
            return Err(PatternError::new(message));
        }
        Ok(())
    }
}

/// A stream that reports its progress, and fails once it is cancelled.
struct ProgressStream<'a, S> {
    stream: S,
    done: u64,
    total: u64,
    progress: &'a Progress,
}

impl<S> ProgressStream<'_, S> {
    fn report(&mut self, bytes: usize) -> io::Result<usize> {
        self.done += bytes as u64;
        self.progress.report(self.done, self.total).map_err(io::Error::other)?;
        Ok(bytes)
    }
}

impl<S: Read> Read for ProgressStream<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.stream.read(buffer)?;
        self.report(bytes)
    }
}

impl<S: Write> Write for ProgressStream<'_, S> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        let bytes = self.stream.write(buffer)?;
        self.report(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
