//! The run-length code that RLE and MCell files share.

use super::Result;
use super::builder::RegionBuilder;
use super::lines::TextLine;
use super::text::is_blank;
use crate::cells::CellRun;
use crate::geometry::{Point, Rect};

/// States are written as `A` to `X`, after a prefix letter for each further 24.
pub(super) const LETTERS: u8 = 24;

/// Decodes a body line by line. A count or a two-letter state may be split between lines.
pub(super) struct RunDecoder {
    cells: RegionBuilder,
    /// The first of the ten prefix letters: `p` in RLE, and `a` in MCell.
    first_prefix: u8,
    cursor: Point,
    /// The digits read so far of the next symbol's repeat count.
    count: Option<i64>,
    /// The prefix letter that was just read, as the number of times that it adds 24 to the state.
    prefix: Option<u8>,
}

impl RunDecoder {
    pub fn new(first_prefix: u8) -> Self {
        let cells = RegionBuilder::default();
        Self { cells, first_prefix, cursor: Point::ZERO, count: None, prefix: None }
    }

    /// Decodes `bytes`, which are part of `line`. Returns what follows the `!`, if there is one.
    pub fn feed<'a>(&mut self, bytes: &'a [u8], line: &TextLine) -> Result<Option<&'a [u8]>> {
        for (index, &byte) in bytes.iter().enumerate() {
            if byte == b'!' {
                // As in Golly, a count with no symbol after it is ignored.
                self.count = self.count.filter(|_| self.prefix.is_some());
                return Ok(Some(&bytes[index + 1..]));
            }
            self.decode_byte(byte).map_err(|message| line.error(message))?;
        }
        Ok(None)
    }

    pub fn finish(mut self, last: &TextLine) -> Result<RegionBuilder> {
        if self.prefix.is_some() {
            self.emit(1).map_err(|message| last.error(message))?;
        }
        if self.count.is_some() {
            return Err(last.error("the cells end with a count, so the file may be cut short"));
        }
        Ok(self.cells)
    }

    #[inline]
    fn decode_byte(&mut self, byte: u8) -> Result<(), String> {
        if let Some(prefix) = self.prefix.take_if(|_| !byte.is_ascii_whitespace()) {
            if let b'A'..=b'X' = byte {
                let state = (LETTERS * prefix).checked_add(byte - b'A' + 1);
                return self.emit(state.ok_or("a cell's state is above 255")?);
            }
            // A prefix letter that no capital follows is a live cell, like any other letter.
            self.emit(1)?;
        }
        match byte {
            b'0'..=b'9' => {
                let count =
                    self.count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into());
                self.count = Some(within_reach(count)?);
            }
            _ if byte.wrapping_sub(self.first_prefix) < 10 => {
                self.prefix = Some(byte - self.first_prefix + 1);
            }
            b'b' | b'.' => self.cursor.x = within_reach(self.cursor.x + self.take_count())?,
            b'$' => self.cursor = Point::new(0, within_reach(self.cursor.y + self.take_count())?),
            b'A'..=b'X' => self.emit(byte - b'A' + 1)?,
            _ if byte.is_ascii_alphabetic() => self.emit(1)?,
            _ if is_blank(byte.into()) => {}
            _ => return Err(format!("{:?} cannot stand among the cells", char::from(byte))),
        }
        Ok(())
    }

    /// Takes the pending repeat count. As in Golly, a count of 0 means 1.
    fn take_count(&mut self) -> i64 {
        self.count.take().unwrap_or(1).max(1)
    }

    #[inline]
    fn emit(&mut self, state: u8) -> Result<(), String> {
        let run = CellRun { start: self.cursor, length: self.take_count(), state };
        self.cursor.x = within_reach(self.cursor.x + run.length)?;
        self.cells.push(run)
    }
}

#[inline]
fn within_reach(distance: i64) -> Result<i64, String> {
    if distance > Rect::PLANE.width {
        return Err("a count reaches past the coordinates, which end at ±2^61".into());
    }
    Ok(distance)
}
