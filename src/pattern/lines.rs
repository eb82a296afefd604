//! Turns the bytes of a file into numbered lines: unzipped, decoded, with any line ending.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::{Unzip, refuse_bomb};
use super::text::is_blank;
use super::{PatternError, markup};
use crate::encoding::decode;

/// The longest line that is held at once. Only the body of an RLE file may have longer ones.
const MAX_LINE: usize = 4 << 20;
/// The most text that is read, after unzipping. A soup on 131,072² cells takes 12 GiB.
pub(super) const MAX_TEXT: u64 = 32 << 30;

#[derive(Clone, Default)]
pub(super) struct Line {
    pub number: u64,
    pub bytes: Vec<u8>,
    /// The line was too long to hold, and goes on in the next piece.
    pub is_cut: bool,
}

impl Line {
    /// The line as text, with nothing trimmed.
    pub fn raw_text(&self) -> String {
        decode(&self.bytes)
    }

    pub fn text(&self) -> String {
        self.raw_text().trim_matches(is_blank).to_owned()
    }

    pub fn error(&self, message: impl Into<String>) -> PatternError {
        PatternError::at(self.number, message)
    }
}

pub(super) fn too_long() -> PatternError {
    PatternError::new(format!("the file is longer than the limit of {} GiB", MAX_TEXT >> 30))
}

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    put_back: VecDeque<Line>,
    finished: u64,
    after_cr: bool,
    bytes_read: u64,
    /// The size of the zip archive's entry that it reads, as that is packed.
    packed_bytes: Option<u64>,
    is_quoted: bool,
    block: Block,
}

/// Where the reading stands in a forum's block of code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Outside,
    Inside,
    Closed,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut magic = Vec::new();
        input.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == [0x1f, 0x8b];
        let input = io::Cursor::new(magic).chain(input);
        let input: Box<dyn Read> =
            if is_gzip { Box::new(Unzip::new(input)) } else { Box::new(input) };
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Ok(Self {
            input: Box::new(BufReader::with_capacity(1 << 16, input)),
            put_back: VecDeque::new(),
            finished: 0,
            after_cr: false,
            bytes_read: 0,
            packed_bytes: None,
            is_quoted: false,
            block: Block::Outside,
        })
    }

    /// Has the limit on unpacking hold for an entry of a zip archive, even one that is gzipped too.
    pub fn packed_in(self, bytes: u64) -> Self {
        Self { packed_bytes: Some(bytes), ..self }
    }

    /// If this `line` starts a quotation or a block of code, takes the markup off it and off those
    /// that follow. The end of a block is then the end of the lines.
    pub fn enter_markup(&mut self, line: &mut Line) -> bool {
        let mut has_entered = markup::unquote(&mut line.bytes);
        self.is_quoted |= has_entered;
        // A quotation may hold a block of code, and one that is open has been cut short already.
        while let Some(start) = markup::after_opening(&line.bytes) {
            line.bytes.drain(..start);
            has_entered = true;
            if self.block == Block::Outside {
                self.block = Block::Inside;
                self.end_at_closing(line);
            }
        }
        has_entered
    }

    fn end_at_closing(&mut self, line: &mut Line) {
        if let Some(end) = markup::before_closing(&line.bytes) {
            line.bytes.truncate(end);
            line.is_cut = false;
            self.block = Block::Closed;
        }
    }

    pub fn is_in_block(&self) -> bool {
        self.block != Block::Outside
    }

    /// Goes on with the lines after a block, if one has ended them.
    pub fn leave_block(&mut self) -> bool {
        std::mem::replace(&mut self.block, Block::Outside) == Block::Closed
    }

    /// Makes `lines` the next ones to be read.
    pub fn put_back(&mut self, lines: Vec<Line>) {
        self.put_back = lines.into_iter().chain(self.put_back.drain(..)).collect();
    }

    /// The next line that is short enough to hold.
    pub fn next(&mut self) -> Result<Option<Line>, PatternError> {
        let mut line = Line::default();
        match self.next_piece(&mut line)? {
            true if line.is_cut => {
                Err(line.error(format!("the line is over {MAX_LINE} bytes long")))
            }
            found => Ok(found.then_some(line)),
        }
    }

    /// Reads the next line, or the next piece of a long one, into `line`. False at the end.
    pub fn next_piece(&mut self, line: &mut Line) -> Result<bool, PatternError> {
        if let Some(earlier) = self.put_back.pop_front() {
            *line = earlier;
            return Ok(true);
        } else if self.block == Block::Closed || !self.read_piece(line)? {
            return Ok(false);
        }
        if self.is_quoted {
            markup::unquote(&mut line.bytes);
        }
        if self.block == Block::Inside {
            self.end_at_closing(line);
        }
        Ok(true)
    }

    fn read_piece(&mut self, line: &mut Line) -> Result<bool, PatternError> {
        line.bytes.clear();
        line.number = self.finished + 1;
        line.is_cut = false;
        loop {
            let buffer = self.input.fill_buf()?;
            let Some(&first) = buffer.first() else { return Ok(!line.bytes.is_empty()) };
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            line.bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            self.bytes_read += used as u64;
            if self.bytes_read > MAX_TEXT {
                return Err(too_long());
            }
            self.packed_bytes.map_or(Ok(()), |packed| refuse_bomb(self.bytes_read, packed))?;
            self.finished += u64::from(end.is_some());
            line.is_cut = end.is_none() && line.bytes.len() >= MAX_LINE;
            if end.is_some() || line.is_cut {
                return Ok(true);
            }
        }
    }
}
