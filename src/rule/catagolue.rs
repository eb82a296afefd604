//! Catagolue's spellings of Larger than Life, which have no punctuation.

use super::parsing::{Parsed, number};

/// Translates `r5b34t45s34t58`, or `r2b000060s0000f0z` with bit masks, into Golly's notation.
/// Either form may start with `g` and a number of states. Returns `None` for any other text.
pub(super) fn translate(text: &str) -> Option<Parsed<String>> {
    let lower = text.to_ascii_lowercase();
    let (states, rest) = lower.split_once('r')?;
    let states = if states.is_empty() { "0" } else { states.strip_prefix('g')? };
    let (range, rest) = rest.split_once('b')?;
    let (birth, survival) = rest.split_once('s')?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_number(states) || !is_number(range) || rest.contains(',') {
        return None;
    }
    let counts = match birth.split_once('t').zip(survival.split_once('t')) {
        Some(((b0, b1), (s0, s1))) => Ok(format!("M1,S{s0}..{s1},B{b0}..{b1}")),
        None => masks_to_lists(range, birth, survival),
    };
    Some(counts.map(|counts| format!("R{range},C{states},{counts}")))
}

/// Turns hexadecimal masks into lists of counts. The lowest bit of a mask is for one neighbour,
/// and a final `z` means survival with no neighbours.
fn masks_to_lists(range: &str, birth: &str, survival: &str) -> Parsed<String> {
    let range = number(range, 1..=500, "the range r")? as usize;
    let list = |mask: &str, has_zero: bool| {
        let digits: Option<Vec<u32>> = mask.chars().rev().map(|c| c.to_digit(16)).collect();
        let length = range * (range + 1);
        let digits = digits.filter(|digits| digits.len() == length);
        let digits = digits
            .ok_or(format!("at range {range}, b and s take {length} hexadecimal digits each"))?;
        let set =
            (0..4 * length).filter(|bit| digits[bit / 4] >> (bit % 4) & 1 == 1).map(|bit| bit + 1);
        let counts: Vec<_> =
            has_zero.then_some(0).into_iter().chain(set).map(|count| count.to_string()).collect();
        Parsed::Ok(counts.join(","))
    };
    let without_zero = survival.strip_suffix('z');
    let survival = list(without_zero.unwrap_or(survival), without_zero.is_some())?;
    Ok(format!("S{survival},B{}", list(birth, false)?))
}
