//! The error types and the number parser that the parsers of rules, tables and grids share.

use super::tree::TreeTooLarge;

/// A parser's result. The error is only a reason, to which the caller adds the offending text.
pub(super) type Parsed<T> = Result<T, String>;

/// Parses a number in `range`; `what` names it in the message.
pub(super) fn number(text: &str, range: std::ops::RangeInclusive<u32>, what: &str) -> Parsed<u32> {
    let digits_only = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|n| digits_only && range.contains(n)).ok_or_else(|| {
        let found = if text.is_empty() { "nothing".into() } else { format!("{text:?}") };
        format!("{what} must be a number from {} to {}, not {found}", range.start(), range.end())
    })
}

/// An error in a `.rule` file.
pub(super) struct ParseError {
    /// The line's number, or `None` if the error concerns a whole section.
    pub line: Option<u64>,
    pub reason: String,
}

impl ParseError {
    pub fn at_line(line: u64) -> impl Fn(String) -> Self {
        move |reason| Self { line: Some(line), reason }
    }
}

impl From<String> for ParseError {
    fn from(reason: String) -> Self {
        Self { line: None, reason }
    }
}

impl From<TreeTooLarge> for ParseError {
    fn from(error: TreeTooLarge) -> Self {
        error.to_string().into()
    }
}
