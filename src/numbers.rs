//! Whole numbers as people type and read them.

/// Numbers up to this are shown with all their digits.
const MOST_IN_FULL: u128 = 999_999_999_999_999;

/// Parses a count that is written as 1000000, 1,000,000, 1e6, 10^6 or 2^40.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let plain = text.replace([',', '_'], "");
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let value = || match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(base.parse().ok()?, exponent),
        (_, Some((digits, exponent))) => power(10, exponent)?.checked_mul(digits.parse().ok()?),
        _ => plain.parse().ok(),
    };
    value()
        .ok_or(format!("expected a whole number from 0 to {}, such as 500, 1e6 or 2^40", u64::MAX))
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
