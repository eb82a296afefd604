//! Runs that wait for the end of their file, in about as few bytes as the file spent on them.

use integer_encoding::{VarInt, VarIntWriter};

use crate::cells::{CHUNK, Run};
use crate::geometry::Point;

#[derive(Default)]
pub(super) struct Backlog {
    /// For each run: the way from the start of the one before, its length and its state.
    numbers: Vec<u8>,
    last_start: Point,
    /// No fewer than the chunks that the runs will take.
    pub chunks: u64,
}

impl Backlog {
    pub fn push(&mut self, Run { start, length, state }: Run) {
        let way = start - self.last_start;
        for number in [way.x, way.y, length, state.into()] {
            self.numbers.write_varint(number).expect("a vector takes any bytes");
        }
        let [before, first, last] = [self.last_start, start, start + Point::X * (length - 1)]
            .map(|cell| cell.div_euclid(CHUNK));
        let more = (last.x - first.x) as u64 + u64::from(first != before || self.chunks == 0);
        self.chunks = self.chunks.saturating_add(more);
        self.last_start = start;
    }

    pub fn bytes(&self) -> u64 {
        self.numbers.len() as u64
    }

    /// Each run, with the bytes that are behind it.
    pub fn runs(&self) -> impl Iterator<Item = (u64, Run)> {
        let mut done = 0;
        let mut start = Point::ZERO;
        std::iter::from_fn(move || {
            let mut next = || {
                let (number, bytes) = i64::decode_var(&self.numbers[done..])?;
                done += bytes;
                Some(number)
            };
            start += Point::new(next()?, next()?);
            let run = Run { start, length: next()?, state: next()? as u8 };
            Some((done as u64, run))
        })
    }
}
