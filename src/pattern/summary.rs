//! Reads a file's name, comments and rule, without decoding its cells or compiling its rule.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::lines::{Lines, TextLine};
use super::text::{is_rle_header, split_tag};
use super::{Info, Result};

/// The number of bytes of text that are looked at. Comments after a long pattern are missed.
const MAX_SCANNED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct FileSummary {
    pub info: Info,
    /// The rule as the file spells it.
    pub rule: Option<String>,
}

impl FileSummary {
    pub fn of(path: &Path) -> Result<Self> {
        Self::read(File::open(path)?)
    }

    pub(super) fn read(input: impl Read) -> Result<Self> {
        let mut lines = Lines::new(input)?;
        let mut line = TextLine::default();
        let mut summary = Self::default();
        let mut bytes = 0;
        let mut is_past_cells = false;
        while bytes < MAX_SCANNED_BYTES && lines.next_piece(&mut line)? {
            bytes += line.bytes.len() + 1;
            let text = line.text();
            if is_past_cells {
                summary.info.add_comment(split_tag(&text).1);
            } else if !summary.read_line(&text) {
                is_past_cells = text.contains('!');
            }
        }
        Ok(summary)
    }

    /// Takes what a header or comment line says. Returns false for a line of cells.
    fn read_line(&mut self, text: &str) -> bool {
        let header_rule =
            || text.split_once("rule").map(|(_, rule)| rule.trim_start_matches([' ', '=']));
        let named_rule = ["#RULE ", "#GOLLY ", "#R ", "#r ", "!Rule:"]
            .into_iter()
            .find_map(|tag| text.strip_prefix(tag));
        // In an old RLE file, #R gives a position.
        let is_position =
            |rule: &&str| rule.split_whitespace().all(|word| word.parse::<i64>().is_ok());
        match (named_rule.filter(|rule| !is_position(rule)), split_tag(text)) {
            _ if is_rle_header(text) => self.rule = header_rule().map(|rule| rule.trim().into()),
            (Some(rule), _) => self.rule = Some(rule.trim().into()),
            _ if text.starts_with('!') => self.info.add_plain_comment(&text[1..]),
            _ if !text.starts_with('#') => return false,
            (_, (Some('N' | 'O'), _)) => self.info.add_tagged(text),
            (_, (Some('C' | 'c' | 'D'), comment)) => self.info.add_plain_comment(comment),
            (_, (None, comment)) if !comment.starts_with("CXRLE") => self.info.add_comment(comment),
            _ => {}
        }
        true
    }
}
