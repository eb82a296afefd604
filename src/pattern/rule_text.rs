//! Rule tables that stand in a pattern's own text.

use std::io::{self, Write};

use super::PatternError;
use super::lines::{Line, Lines};
use crate::rule::{MAX_RULE_TEXT, Rule, RuleFile};

/// Golly reads a table after the cells of an RLE file. In a macrocell file it must pass for comments.
pub(super) const MACROCELL_PREFIX: &str = "#@";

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
    pub fn push(&mut self, text: &str, line: &Line) -> Result<(), PatternError> {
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

/// Reads from the `first` line of a table to the end, another table, or a pattern after it.
pub(super) fn read(first: &Line, lines: &mut Lines) -> Result<Option<RuleFile>, PatternError> {
    let mut rule = RuleText::default();
    let mut is_past_description = false;
    rule.push(&first.text(), first)?;
    while let Some(line) = lines.next()? {
        let text = line.text();
        let is_header = || text.starts_with(['x', 'X']) && text[1..].trim_start().starts_with('=');
        // A description may have a pattern as an example, and is then all that there is.
        if starts(&text) || is_past_description && (text.starts_with("#CXRLE") || is_header()) {
            lines.put_back(vec![line]);
            break;
        }
        is_past_description |= text.starts_with('@');
        rule.push(&text, &line)?;
    }
    Ok(rule.finish())
}

/// Writes the table that a pattern could not be opened without, if there is one.
pub(super) fn write(rule: &Rule, prefix: &str, out: &mut impl Write) -> io::Result<()> {
    let text = rule.table().and_then(|table| table.text.as_deref()).unwrap_or("");
    text.lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))
}
