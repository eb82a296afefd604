//! Cells in main memory, and the file formats that hold them.

mod apgcode;
mod backlog;
mod builder;
mod cells;
mod chunk;
mod detect;
mod draft;
mod file;
mod gzip;
mod info;
mod life;
mod limits;
mod lines;
mod macrocell;
mod mcell;
mod plaintext;
mod rle;
mod runs;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::str::FromStr;

pub(crate) use apgcode::{apgcode_of, is_apgcode};
pub(crate) use cells::Cells;
pub(crate) use chunk::{CHUNK, CHUNK_ROWS, Plane};
pub(crate) use draft::Draft;
pub(crate) use file::FileKind;
pub(crate) use info::{Info, one_line};
pub(crate) use limits::{
    Intake, MAX_AREA, MAX_COORDINATE, MAX_SIDE, Need, is_too_far, is_too_large,
};

use crate::geometry::{Point, Rect};
use crate::progress::Cancelled;
use crate::rule::Rule;

/// Cells with their rule, generation and description, as a file holds them.
///
/// Coordinates are Golly's: y points down, and a bounded grid is centred on the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) generation: u64,
    pub(crate) info: Info,
    pub(crate) warnings: Vec<String>,
}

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

impl Pattern {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self, PatternError> {
        Draft::read(input, &Intake::default())?.into_pattern()
    }

    /// The rule and its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The state of a cell: 0 is dead, 1 is alive, and higher states are dying.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.cells.get(Point::new(x, y).clamp(Point::MIN / 2, Point::MAX / 2))
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The smallest rectangle around the cells that are not dead, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// What had to be changed while reading, such as cells clipped by the grid.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        Self::read(text.as_bytes())
    }
}

impl Draft {
    pub fn read(input: impl Read, intake: &Intake) -> Result<Self, PatternError> {
        detect::read(lines::Lines::new(input)?, intake)
    }
}

/// Why a pattern could not be read or written. The message names the line, where there is one.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct PatternError(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("line {0}: {1}")]
    Line(u64, String),
    #[error("{0}")]
    Whole(String),
}

impl PatternError {
    fn new(message: impl Into<String>) -> Self {
        Self(Cause::Whole(message.into()))
    }

    fn at(line: u64, message: impl Into<String>) -> Self {
        Self(Cause::Line(line, one_line(&message.into())))
    }

    fn too_long() -> Self {
        Self::new(format!("the file is longer than the limit of {} GiB", lines::MAX_TEXT >> 30))
    }

    /// The failure of the stream itself, if that was the cause.
    pub(crate) fn io(&self) -> Option<&io::Error> {
        match &self.0 {
            Cause::Io(error) => Some(error),
            _ => None,
        }
    }
}

impl From<io::Error> for PatternError {
    fn from(error: io::Error) -> Self {
        Self(Cause::Io(error))
    }
}

impl From<Cancelled> for PatternError {
    fn from(cancelled: Cancelled) -> Self {
        io::Error::other(cancelled).into()
    }
}
