//! Whole numbers as people type and read them.

use std::num::NonZeroU64;

use crate::arithmetic::evaluate;

/// Numbers up to this are shown with all their digits.
const MOST_IN_FULL: u128 = 999_999_999_999_999;

/// Parses a count that is written as 1000000, 1,000,000, 1e6, 2^40 or 35328*100+8.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let value = evaluate(text).map_err(|error| error.to_string())?;
    value.try_into().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

/// Like [`parse_count`], for a count that cannot be 0.
pub(crate) fn parse_positive(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(parse_count(text)?).ok_or("it must be at least 1".into())
}

/// Writes a count with its noun, as in "1 cell" or "1,200 cells".
pub(crate) fn counted(count: impl Into<u128>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

/// Formats a number with commas between its thousands.
pub(crate) fn with_commas(number: impl Into<u128>) -> String {
    with_separator(number, Some(','))
}

/// Formats a number with the `separator`, if there is one, between its thousands.
pub(crate) fn with_separator(number: impl Into<u128>, separator: Option<char>) -> String {
    let mut text = number.into().to_string();
    if let Some(separator) = separator {
        (1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, separator));
    }
    text
}

/// Formats a number with commas if it has up to 15 digits, and otherwise as in `1.153e18`.
pub(crate) fn readable(number: impl Into<u128>) -> String {
    match number.into() {
        number @ ..=MOST_IN_FULL => with_commas(number),
        number => format!("{number:.3e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_typed_in_several_ways() {
        let parsed = ["1,000", "2e3", "2^40", "10^19", "2^64", "2^", "1e20", "-1"].map(parse_count);
        let expected = [1000, 2000, 1 << 40, 10_u64.pow(19)].map(Ok);
        assert!(parsed[..4] == expected && parsed[4..].iter().all(Result::is_err), "{parsed:?}");
    }

    #[test]
    fn large_numbers_stay_short() {
        assert_eq!([1 << 40, 1_u128 << 60].map(readable), ["1,099,511,627,776", "1.153e18"]);
    }
}
