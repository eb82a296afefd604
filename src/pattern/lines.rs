//! Turns the bytes of a file into numbered lines. It unpacks gzip, decodes UTF-16, accepts any line
//! ending, and strips the markup of a forum post.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::{GzipReader, refuse_bomb};
use super::text::is_blank;
use super::{PatternError, Result, markup};
use crate::encoding::decode;

/// The most bytes of a line that are held at once. Only an RLE body may have longer lines.
const MAX_LINE: usize = 4 << 20;
/// The most bytes of text that are read, after unpacking. A soup on 131,072² cells takes 12 GiB.
pub(super) const MAX_TEXT: u64 = 32 << 30;

#[derive(Clone, Default)]
pub(super) struct TextLine {
    pub number: u64,
    pub bytes: Vec<u8>,
    /// Whether the line was too long to hold, and continues in the next piece.
    pub is_cut: bool,
}

impl TextLine {
    /// The line as text, with nothing trimmed.
    pub fn raw_text(&self) -> String {
        decode(&self.bytes)
    }

    /// The line as text, with blanks trimmed from both ends.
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
    put_back: VecDeque<TextLine>,
    finished_lines: u64,
    /// Whether the last line ended in CR, so that an LF which follows must be skipped.
    after_cr: bool,
    bytes_read: u64,
    /// The compressed size of the input, if it is an entry of a zip archive.
    packed_bytes: Option<u64>,
    /// Whether the lines are in a quotation, and so have their `>` marks removed.
    is_quoted: bool,
    block: CodeBlock,
}

/// Where the reader is relative to a forum post's code block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CodeBlock {
    Outside,
    Inside,
    /// The block has ended, and no more lines are given until [`Lines::leave_block`].
    Closed,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut magic = Vec::new();
        input.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == [0x1f, 0x8b];
        let input = io::Cursor::new(magic).chain(input);
        let input: Box<dyn Read> =
            if is_gzip { Box::new(GzipReader::new(input)) } else { Box::new(input) };
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Ok(Self {
            input: Box::new(BufReader::with_capacity(1 << 16, input)),
            put_back: VecDeque::new(),
            finished_lines: 0,
            after_cr: false,
            bytes_read: 0,
            packed_bytes: None,
            is_quoted: false,
            block: CodeBlock::Outside,
        })
    }

    /// Applies the limit on unpacking to a zip entry of `bytes` compressed bytes. The final text is
    /// what counts, so the limit holds even if the entry is gzipped too.
    pub fn packed_in(self, bytes: u64) -> Self {
        Self { packed_bytes: Some(bytes), ..self }
    }

    /// If `line` starts a quotation or a code block, strips the markup from it and from the lines
    /// that follow, and returns true. The end of a code block then counts as the end of the input.
    pub fn enter_markup(&mut self, line: &mut TextLine) -> bool {
        let mut has_entered = markup::unquote(&mut line.bytes);
        self.is_quoted |= has_entered;
        // Blocks may nest, as a code block in a quotation. Inside a block, the line has already
        // been truncated at its closing tag.
        while let Some(start) = markup::after_opening(&line.bytes) {
            line.bytes.drain(..start);
            has_entered = true;
            if self.block == CodeBlock::Outside {
                self.block = CodeBlock::Inside;
                self.end_at_closing(line);
            }
        }
        has_entered
    }

    fn end_at_closing(&mut self, line: &mut TextLine) {
        if let Some(end) = markup::before_closing(&line.bytes) {
            line.bytes.truncate(end);
            line.is_cut = false;
            self.block = CodeBlock::Closed;
        }
    }

    pub fn is_in_block(&self) -> bool {
        self.block != CodeBlock::Outside
    }

    /// Resumes reading after a code block, and returns whether a block had ended the input.
    pub fn leave_block(&mut self) -> bool {
        std::mem::replace(&mut self.block, CodeBlock::Outside) == CodeBlock::Closed
    }

    /// Makes `lines` the next ones to be read.
    pub fn put_back(&mut self, lines: Vec<TextLine>) {
        self.put_back = lines.into_iter().chain(self.put_back.drain(..)).collect();
    }

    /// Reads the next whole line. A line that is too long to hold is an error.
    pub fn next(&mut self) -> Result<Option<TextLine>> {
        let mut line = TextLine::default();
        match self.next_piece(&mut line)? {
            true if line.is_cut => {
                Err(line.error(format!("the line is over {MAX_LINE} bytes long")))
            }
            found => Ok(found.then_some(line)),
        }
    }

    /// Reads the next line, or the next piece of a long one, into `line`. Returns false at the end.
    pub fn next_piece(&mut self, line: &mut TextLine) -> Result<bool> {
        if let Some(earlier) = self.put_back.pop_front() {
            *line = earlier;
            return Ok(true);
        } else if self.block == CodeBlock::Closed || !self.read_piece(line)? {
            return Ok(false);
        }
        if self.is_quoted {
            markup::unquote(&mut line.bytes);
        }
        if self.block == CodeBlock::Inside {
            self.end_at_closing(line);
        }
        Ok(true)
    }

    fn read_piece(&mut self, line: &mut TextLine) -> Result<bool> {
        line.bytes.clear();
        line.number = self.finished_lines + 1;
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
            if let Some(packed) = self.packed_bytes {
                refuse_bomb(self.bytes_read, packed)?;
            }
            self.finished_lines += u64::from(end.is_some());
            line.is_cut = end.is_none() && line.bytes.len() >= MAX_LINE;
            if end.is_some() || line.is_cut {
                return Ok(true);
            }
        }
    }
}
