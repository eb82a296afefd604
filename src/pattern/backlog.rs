//! A compact list of runs of cells, which takes about as many bytes as the file spent on them.

use integer_encoding::{VarInt, VarIntWriter};

use crate::cells::{CHUNK, CellRun};
use crate::geometry::Point;

#[derive(Default)]
pub(super) struct Backlog {
    /// Four varints a run: its displacement from the previous run's start, its length and state.
    numbers: Vec<u8>,
    last_start: Point,
    /// An upper bound on the number of chunks that the runs will take.
    pub chunks: u64,
}

impl Backlog {
    pub fn push(&mut self, CellRun { start, length, state }: CellRun) {
        let displacement = start - self.last_start;
        for number in [displacement.x, displacement.y, length, state.into()] {
            self.numbers.write_varint(number).expect("a vector takes any bytes");
        }
        let previous_chunk = self.last_start.div_euclid(CHUNK);
        let first_chunk = start.div_euclid(CHUNK);
        let last_chunk = (start + Point::X * (length - 1)).div_euclid(CHUNK);
        let starts_chunk = first_chunk != previous_chunk || self.chunks == 0;
        let new_chunks = (last_chunk.x - first_chunk.x) as u64 + u64::from(starts_chunk);
        self.chunks = self.chunks.saturating_add(new_chunks);
        self.last_start = start;
    }

    pub fn bytes(&self) -> u64 {
        self.numbers.len() as u64
    }

    /// Yields each run, paired with the number of bytes decoded so far.
    pub fn runs(&self) -> impl Iterator<Item = (u64, CellRun)> {
        let mut done = 0;
        let mut start = Point::ZERO;
        std::iter::from_fn(move || {
            let mut next = || {
                let (number, bytes) = i64::decode_var(&self.numbers[done..])?;
                done += bytes;
                Some(number)
            };
            start += Point::new(next()?, next()?);
            let run = CellRun { start, length: next()?, state: next()? as u8 };
            Some((done as u64, run))
        })
    }
}
