//! What the parsers of rules, tables and grids share.

use super::tree::TooIntricate;

/// The parsers give only a reason; the caller adds the text.
pub(super) type Parsed<T> = Result<T, String>;

/// Parses a number in `range`; `what` names it in the message.
pub(super) fn number(text: &str, range: std::ops::RangeInclusive<u32>, what: &str) -> Parsed<u32> {
    let digits_only = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|n| digits_only && range.contains(n)).ok_or_else(|| {
        let found = if text.is_empty() { "nothing".into() } else { format!("{text:?}") };
        format!("{what} must be a number from {} to {}, not {found}", range.start(), range.end())
    })
}

/// A mistake in a rule's file.
pub(super) struct ParseError {
    /// None if it is of a whole section.
    pub line: Option<u64>,
    pub reason: String,
}

impl ParseError {
    pub fn on(line: u64) -> impl Fn(String) -> Self {
        move |reason| Self { line: Some(line), reason }
    }
}

impl From<String> for ParseError {
    fn from(reason: String) -> Self {
        Self { line: None, reason }
    }
}

impl From<TooIntricate> for ParseError {
    fn from(error: TooIntricate) -> Self {
        error.to_string().into()
    }
}
