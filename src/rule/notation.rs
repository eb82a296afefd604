//! The spellings of rules on the 3×3 neighbourhood: B/S, Hensel, Generations, MAP and Wolfram.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::hensel;
use super::local::{CENTRE, LocalRule, Neighbourhood, Spelling};
use super::parsing::{Parsed, number};

/// Base64 as in Golly, which writes no padding and ignores the last character's spare bits.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The number of base64 characters in a MAP rule for each neighbourhood, longest first.
const MAP_LENGTHS: [(Neighbourhood, usize); 3] =
    [(Neighbourhood::Moore, 86), (Neighbourhood::Hexagonal, 22), (Neighbourhood::VonNeumann, 6)];

pub(super) fn parse(text: &str) -> Parsed<(LocalRule, u16)> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        parse_map(&text[3..])
    } else if let Some(code) = lower.strip_prefix('w') {
        Ok((parse_wolfram(code)?, 2))
    } else {
        parse_counts(&lower)
    }
}

pub(super) fn print(local: &LocalRule, states: u16) -> String {
    let states_part = if states > 2 { format!("/{states}") } else { String::new() };
    match local.spelling {
        Spelling::Wolfram(code) => format!("W{code}"),
        Spelling::Map => format!("MAP{}{states_part}", print_map(local)),
        Spelling::Counts => {
            let birth = print_list(local, 0);
            let survival = print_list(local, CENTRE);
            let suffix = match local.neighbourhood() {
                Neighbourhood::Moore => "",
                Neighbourhood::Hexagonal => "H",
                Neighbourhood::VonNeumann => "V",
            };
            match states {
                2 => format!("B{birth}/S{survival}{suffix}"),
                _ => format!("{survival}/{birth}{states_part}{suffix}"),
            }
        }
    }
}

fn parse_states(text: &str) -> Parsed<u16> {
    Ok(number(text, 2..=256, "the number of states")? as u16)
}

fn parse_counts(text: &str) -> Parsed<(LocalRule, u16)> {
    if !text.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '_') {
        return Err("write birth and survival counts, such as B3/S23, or a name".into());
    }
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, Neighbourhood::Hexagonal),
        (_, Some(rest)) => (rest, Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
    };
    let [survival, birth, states] = split_parts(text)?;
    let birth = parse_list('B', birth.unwrap_or(""), neighbourhood)?;
    let survival = parse_list('S', survival.unwrap_or(""), neighbourhood)?;
    let local = LocalRule::new(neighbourhood, Spelling::Counts, |arrangement| {
        let list = if arrangement & CENTRE == 0 { &birth } else { &survival };
        list.iter().any(|term| term.matches(arrangement, neighbourhood))
    });
    Ok((local, states.map_or(Ok(2), parse_states)?))
}

/// Finds the survival, birth and states parts. Unlabelled parts fill the gaps in that order.
fn split_parts(text: &str) -> Parsed<[Option<&str>; 3]> {
    if !text.contains(['b', 's', '/', '_']) {
        return Err("say which counts are for birth and for survival, as in B3/S23".into());
    }
    let mut parts = Vec::new();
    for mut rest in text.split(['/', '_']) {
        while let Some((next, _)) = rest.match_indices(['b', 's', 'g']).find(|&(at, _)| at > 0) {
            parts.push(&rest[..next]);
            rest = &rest[next..];
        }
        parts.push(rest);
    }
    let mut slots = [None; 3];
    let last = parts.last().copied();
    let mut unlabelled = Vec::new();
    for part in parts {
        let (slot, name) = match part.chars().next() {
            Some('s') => (0, "survival"),
            Some('b') => (1, "birth"),
            Some('c' | 'g') => (2, "the number of states"),
            _ => {
                unlabelled.push(part);
                continue;
            }
        };
        if slots[slot].replace(&part[1..]).is_some() {
            return Err(format!("{name} is given twice"));
        }
    }
    // In 23/3/B4, the 3 stands in birth's place, so it must not be read as the number of states.
    if unlabelled.len() == 2
        && slots[2].is_none()
        && last.is_some_and(|last| last.starts_with(['b', 's']))
    {
        return Err("the third part is the number of states, and cannot start with B or S".into());
    }
    for part in unlabelled {
        let free = slots.iter_mut().find(|slot| slot.is_none());
        *free.ok_or("a rule has at most three parts: birth, survival and states")? = Some(part);
    }
    Ok(slots)
}

/// A count with its Hensel letters, such as `2-ak`.
struct Term {
    count: u32,
    excludes: bool,
    letters: String,
}

impl Term {
    fn matches(&self, arrangement: u16, neighbourhood: Neighbourhood) -> bool {
        let listed = hensel::letter(neighbourhood, arrangement)
            .is_some_and(|letter| self.letters.contains(letter));
        neighbourhood.count(arrangement) == self.count
            && (self.letters.is_empty() || listed != self.excludes)
    }
}

fn parse_list(label: char, text: &str, neighbourhood: Neighbourhood) -> Parsed<Vec<Term>> {
    let most = neighbourhood.size();
    let mut terms: Vec<Term> = Vec::new();
    for c in text.chars() {
        if let Some(count) = c.to_digit(10) {
            if count > most {
                return Err(format!("{label}{count} cannot happen: a cell has {most} neighbours"));
            }
            terms.push(Term { count, excludes: false, letters: String::new() });
            continue;
        }
        let term = terms.last_mut().filter(|_| c == '-' || c.is_ascii_alphabetic());
        let term = term.ok_or_else(|| format!("expected a count after {label}, not {c:?}"))?;
        if neighbourhood == Neighbourhood::VonNeumann {
            return Err("a rule that ends in V takes counts without letters".into());
        } else if c == '-' && term.letters.is_empty() && !term.excludes {
            term.excludes = true;
        } else if hensel::letters(neighbourhood, term.count).any(|letter| letter == c) {
            term.letters.push(c);
        } else {
            let count = term.count;
            let known = hensel::letters(neighbourhood, term.count).collect::<String>();
            let known = if known.is_empty() { "no letters" } else { &known };
            return Err(format!("{label}{count} has no letter {c:?}: {count} takes {known}"));
        }
    }
    Ok(terms)
}

/// Prints the counts and letters for birth if `centre` is 0, or for survival if it is [`CENTRE`].
fn print_list(local: &LocalRule, centre: u16) -> String {
    let neighbourhood = local.neighbourhood();
    let mut text = String::new();
    for count in 0..=neighbourhood.size() {
        let (living, dying): (Vec<u16>, Vec<u16>) = (0..512)
            .filter(|&cells| cells & CENTRE == centre && neighbourhood.count(cells) == count)
            .partition(|&cells| local.lives(cells));
        if living.is_empty() {
            continue;
        }
        text += &count.to_string();
        if !dying.is_empty() {
            let letter_of = |&cells: &u16| hensel::letter(neighbourhood, cells);
            let lives: Vec<char> = living.iter().filter_map(letter_of).collect();
            let (with, without): (Vec<char>, Vec<char>) =
                hensel::letters(neighbourhood, count).partition(|letter| lives.contains(letter));
            if with.len() <= without.len() + 1 {
                text.extend(with);
            } else {
                text.push('-');
                text.extend(without);
            }
        }
    }
    text
}

/// The arrangements that a MAP rule lists, in its order.
fn map_order(neighbourhood: Neighbourhood) -> Vec<u16> {
    (0..512).filter(|cells| cells & !(neighbourhood.mask() | CENTRE) == 0).collect()
}

fn parse_map(text: &str) -> Parsed<(LocalRule, u16)> {
    // The base64 may itself hold a slash, so only its length tells where the states begin.
    let split = MAP_LENGTHS.iter().find_map(|&(neighbourhood, length)| {
        let (code, rest) = text.split_at_checked(length)?;
        let rest = rest.strip_prefix("==").unwrap_or(rest);
        let is_states_part = rest.starts_with('/') && rest.len() <= 4;
        (rest.is_empty() || is_states_part).then_some((neighbourhood, code, rest))
    });
    let (neighbourhood, code, rest) = split
        .ok_or_else(|| format!("MAP takes 86, 22 or 6 base64 characters, not {}", text.len()))?;
    let bits = BASE64.decode(code).map_err(|_| "MAP takes only letters, digits, + and /")?;
    let order = map_order(neighbourhood);
    let local = LocalRule::new(neighbourhood, Spelling::Map, |arrangement| {
        let masked = arrangement & (neighbourhood.mask() | CENTRE);
        let index = order.partition_point(|&cells| cells < masked);
        bits[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok((local, rest.strip_prefix('/').map_or(Ok(2), parse_states)?))
}

fn print_map(local: &LocalRule) -> String {
    let pack =
        |eight: &[u16]| eight.iter().fold(0, |bits, &c| bits << 1 | u8::from(local.lives(c)));
    BASE64.encode(map_order(local.neighbourhood()).chunks(8).map(pack).collect::<Vec<u8>>())
}

/// Parses a one-dimensional Wolfram rule. Each row follows from the row above, and no cell dies.
fn parse_wolfram(text: &str) -> Parsed<LocalRule> {
    let code = number(text, 0..=254, "a Wolfram rule")? as u8;
    if code % 2 == 1 {
        return Err("a Wolfram rule must be even, or it would fill all of space".into());
    }
    Ok(LocalRule::new(Neighbourhood::Moore, Spelling::Wolfram(code), |arrangement| {
        arrangement & CENTRE != 0 || code >> (arrangement >> 6) & 1 == 1
    }))
}
