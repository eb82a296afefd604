//! Exact arithmetic on whole numbers as people type it, such as `35328*100+2^3`.
//!
//! There are `+`, `-`, `*`, `/`, `^` and brackets, with the usual precedence. A number may have
//! commas between its thousands, or an exponent as in `1e6`.

/// The longest text that is evaluated, in bytes. It limits how deeply brackets can nest.
const MAX_LENGTH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ArithmeticError {
    #[error("expected a whole number, such as 500, 1e6, 2^40 or 30*7+1")]
    Malformed,
    #[error("that is not a whole number")]
    Fraction,
    #[error("that divides by zero")]
    DivisionByZero,
    #[error("that number is too large")]
    Overflow,
}

type Value = Result<i128, ArithmeticError>;

pub(crate) fn evaluate(text: &str) -> Value {
    if text.len() > MAX_LENGTH {
        return Err(ArithmeticError::Overflow);
    }
    let mut parser = ExpressionParser { rest: text };
    let value = parser.sum()?;
    if parser.rest.trim().is_empty() { Ok(value) } else { Err(ArithmeticError::Malformed) }
}

fn checked(value: Option<i128>) -> Value {
    value.ok_or(ArithmeticError::Overflow)
}

fn power(base: i128, exponent: i128) -> Value {
    if exponent < 0 {
        return Err(ArithmeticError::Fraction);
    }
    checked(u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent)))
}

fn quotient(dividend: i128, divisor: i128) -> Value {
    if divisor == 0 {
        return Err(ArithmeticError::DivisionByZero);
    }
    match checked(dividend.checked_rem(divisor))? {
        0 => Ok(dividend / divisor),
        _ => Err(ArithmeticError::Fraction),
    }
}

/// A recursive-descent parser with one method for each level of precedence.
struct ExpressionParser<'a> {
    rest: &'a str,
}

impl ExpressionParser<'_> {
    /// Moves past the next character if it is one of the `symbols`, and returns whether it was.
    fn take(&mut self, symbols: &[char]) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbols);
        after.inspect(|after| self.rest = after).is_some()
    }

    fn sum(&mut self) -> Value {
        let mut value = self.product()?;
        loop {
            value = if self.take(&['+']) {
                checked(value.checked_add(self.product()?))?
            } else if self.take(&['-', '−']) {
                checked(value.checked_sub(self.product()?))?
            } else {
                return Ok(value);
            };
        }
    }

    fn product(&mut self) -> Value {
        let mut value = self.factor()?;
        loop {
            value = if self.take(&['*', '×']) {
                checked(value.checked_mul(self.factor()?))?
            } else if self.take(&['/']) {
                quotient(value, self.factor()?)?
            } else {
                return Ok(value);
            };
        }
    }

    /// Parses a number or a bracket, with any sign before it and any exponent after it.
    fn factor(&mut self) -> Value {
        if self.take(&['-', '−']) {
            return checked(self.factor()?.checked_neg());
        } else if self.take(&['+']) {
            return self.factor();
        }
        let base = if self.take(&['(']) { self.bracket()? } else { self.number()? };
        if self.take(&['^']) { power(base, self.factor()?) } else { Ok(base) }
    }

    fn bracket(&mut self) -> Value {
        let value = self.sum()?;
        if self.take(&[')']) { Ok(value) } else { Err(ArithmeticError::Malformed) }
    }

    fn number(&mut self) -> Value {
        let value = self.digits()?;
        if !self.take(&['e', 'E']) {
            return Ok(value);
        }
        self.take(&['+']);
        checked(value.checked_mul(power(10, self.digits()?)?))
    }

    fn digits(&mut self) -> Value {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ",_".contains(c));
        match text[..text.len() - self.rest.len()].replace([',', '_'], "").as_str() {
            "" => Err(ArithmeticError::Malformed),
            digits => checked(digits.parse().ok()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::ArithmeticError::*;
    use super::*;
    use crate::rule::strategies::seeded;

    #[test]
    fn operators_have_their_usual_precedence() {
        for (text, value) in [
            ("35328*100+2^3", 3_532_808),
            (" 35,328 × (100 + 2) ", 3_603_456),
            ("2^3^2", 512),
            ("-2^2", -4),
            ("10-3-2", 5),
            ("120/4/3", 10),
            ("2^64-1", u64::MAX.into()),
            ("3e2*-1_000", -300_000),
        ] {
            assert_eq!(evaluate(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn what_has_no_exact_value_is_refused_with_the_reason() {
        let nested = "(".repeat(100_000);
        for (text, error) in [
            ("", Malformed),
            ("2^", Malformed),
            ("1 000", Malformed),
            ("(1", Malformed),
            ("1.5", Malformed),
            ("7/2", Fraction),
            ("2^-1", Fraction),
            ("1/0", DivisionByZero),
            ("2^127", Overflow),
            (&nested, Overflow),
        ] {
            assert_eq!(evaluate(text), Err(error), "{text:.20}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn brackets_around_any_text_keep_its_value(text in "([0-9]{1,20}|[-+*/^e, ×]){0,9}") {
            prop_assert_eq!(evaluate(&format!("({text})")), evaluate(&text));
        }
    }
}
