//! Turns the bytes of a file into numbered lines: unzipped, decoded, with any line ending.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::PatternError;
use super::gzip::Unzip;
use super::text::is_blank;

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
    /// The line as text, with nothing trimmed. What is not UTF-8 is taken for Latin-1.
    pub fn raw_text(&self) -> String {
        match std::str::from_utf8(&self.bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => self.bytes.iter().copied().map(char::from).collect(),
        }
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
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> io::Result<Self> {
        let (mut magic, mut input) = peek(Box::new(input))?;
        if magic.starts_with(&[0x1f, 0x8b]) {
            (magic, input) = peek(Box::new(Unzip::new(input)))?;
        }
        if magic.starts_with(&[0xff, 0xfe]) || magic.starts_with(&[0xfe, 0xff]) {
            input = Box::new(encoding_rs_io::DecodeReaderBytes::new(input));
        }
        let input = Box::new(BufReader::with_capacity(1 << 16, input));
        Ok(Self { input, put_back: VecDeque::new(), finished: 0, after_cr: false, bytes_read: 0 })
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
        }
        line.bytes.clear();
        (line.number, line.is_cut) = (self.finished + 1, false);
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
            self.finished += u64::from(end.is_some());
            line.is_cut = end.is_none() && line.bytes.len() >= MAX_LINE;
            if end.is_some() || line.is_cut {
                return Ok(true);
            }
        }
    }
}

/// The first two bytes of a stream, and the whole stream.
fn peek<'a>(mut input: Box<dyn Read + 'a>) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut magic = Vec::new();
    input.by_ref().take(2).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(io::Cursor::new(magic).chain(input))))
}
