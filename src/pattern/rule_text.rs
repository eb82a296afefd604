//! Rule tables that are embedded in a pattern file.

use std::io::{self, Write};

use super::Result;
use super::lines::{Lines, TextLine};
use super::text::is_rle_header;
use crate::rule::{MAX_RULE_TEXT, Rule, RuleFile};

/// The prefix that makes a table's lines pass for comments in a macrocell file. An RLE file needs
/// none, since Golly reads a table after its cells.
pub(super) const MACROCELL_PREFIX: &str = "#@";

/// Whether `text` is the `@RULE` line that starts a table.
pub(super) fn starts(text: &str) -> bool {
    RuleFile::name_in(text).is_some()
}

/// The lines of a table, as they are read.
#[derive(Default)]
pub(super) struct RuleText {
    first_line: Option<u64>,
    text: String,
}

impl RuleText {
    pub fn push(&mut self, text: &str, line: &TextLine) -> Result<()> {
        self.first_line.get_or_insert(line.number);
        self.text.extend([text, "\n"]);
        if self.text.len() > MAX_RULE_TEXT {
            return Err(line.error(format!("the rule table is over {} MiB", MAX_RULE_TEXT >> 20)));
        }
        Ok(())
    }

    pub fn finish(self) -> Option<RuleFile> {
        Some(RuleFile::within_text(self.first_line?, &self.text))
    }
}

/// Reads a table from its `first` line until the input ends, or another table or a pattern starts.
pub(super) fn read(first: &TextLine, lines: &mut Lines) -> Result<Option<RuleFile>> {
    let mut rule = RuleText::default();
    let mut is_past_description = false;
    rule.push(&first.text(), first)?;
    while let Some(line) = lines.next()? {
        let text = line.text();
        let starts_pattern = text.starts_with("#CXRLE") || is_rle_header(&text);
        // A pattern in the table's description is only an example, and does not end the table.
        if starts(&text) || is_past_description && starts_pattern {
            lines.put_back(vec![line]);
            break;
        }
        is_past_description |= text.starts_with('@');
        rule.push(&text, &line)?;
    }
    Ok(rule.finish())
}

/// Writes the rule's table, with `prefix` before each line, if it could not be found by its name.
pub(super) fn write(rule: &Rule, prefix: &str, out: &mut impl Write) -> io::Result<()> {
    let text = rule.table().and_then(|table| table.text.as_deref()).unwrap_or("");
    text.lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))
}
