//! Larger than Life: birth and survival by a count over a wide neighbourhood.

use std::ops::RangeInclusive;

use super::local::Background;
use super::parsing::{Parsed, number};
use super::stencil::{MAX_RANGE, Stencil};

/// Neighbour counts, as sorted intervals that do not touch.
pub(crate) type CountRanges = Vec<RangeInclusive<u32>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LargerThanLife {
    pub stencil: Stencil,
    /// Whether a live cell counts itself (`M1`). Otherwise its count is the stencil's sum less one.
    pub counts_centre: bool,
    pub birth: CountRanges,
    pub survival: CountRanges,
    pub total_weight: i64,
}

fn is_among(counts: &CountRanges, count: i64) -> bool {
    u32::try_from(count).is_ok_and(|count| counts.iter().any(|counts| counts.contains(&count)))
}

impl LargerThanLife {
    pub fn is_born(&self, count: i64) -> bool {
        is_among(&self.birth, count)
    }

    pub fn survives(&self, count: i64) -> bool {
        is_among(&self.survival, count)
    }

    /// What empty space does on the unbounded plane.
    pub fn background(&self) -> Background {
        let [empty, full] =
            [0, 1].map(|state| self.total_weight * self.stencil.state_weight(state));
        match (self.is_born(empty), self.survives(full - i64::from(!self.counts_centre))) {
            (false, _) => Background::Dead,
            (true, true) => Background::Alive,
            (true, false) => Background::Alternating,
        }
    }

    /// Parses `R5,C0,M1,S34..58,B34..45,NM`, `R1,C0,S2-3,B3` or Kellie Evans's `5,34,45,34,58`.
    pub(super) fn parse(text: &str) -> Parsed<(Self, u16)> {
        let text = text.to_ascii_uppercase();
        if let [range, b0, b1, s0, s1] = text.split(',').collect::<Vec<_>>()[..]
            && text.bytes().all(|byte| byte == b',' || byte.is_ascii_digit())
        {
            return Self::parse(&format!("R{range},C0,M1,S{s0}..{s1},B{b0}..{b1},NM"));
        }
        // The neighbourhood comes last, and its weights may hold a comma.
        let (text, neighbourhood) = match text.split_once(",NW") {
            Some((text, weights)) => (text, Some(format!("W{weights}"))),
            None => (text.as_str(), None),
        };
        let fields = Fields::split(text)?;
        let range = number(fields.single('R')?.unwrap_or(""), 1..=MAX_RANGE, "the range R")?;
        let states = number(fields.single('C')?.unwrap_or("0"), 0..=256, "the number of states C")?
            .max(2) as u16;
        let neighbourhood = match (fields.single('N')?, &neighbourhood) {
            (Some(_), Some(_)) => return Err("N is given twice".into()),
            (letter, weights) => letter.or(weights.as_deref()).unwrap_or("M"),
        };
        let stencil = Stencil::parse(neighbourhood, range, states)?;
        let counts_centre = number(fields.single('M')?.unwrap_or("0"), 0..=1, "M")? == 1;
        let max_state_weight =
            (0..states).map(|state| stencil.state_weight(state as u8)).max().unwrap_or(1);
        let [positive_sum, negative_sum] = stencil.weight_sums();
        let most = (positive_sum * max_state_weight) as u32;
        // With listed weights and M1, Golly accepts one count more, as if it added the centre.
        let allowed = most + u32::from(counts_centre && !stencil.has_optional_centre());
        let mut rule = Self {
            counts_centre: counts_centre || !stencil.has_optional_centre(),
            birth: fields.counts('B', allowed)?,
            survival: fields.counts('S', allowed)?,
            total_weight: positive_sum + negative_sum,
            stencil,
        };
        if rule.birth.len() != 1 || rule.survival.len() != 1 {
            rule.fit_to_lists(most);
        }
        Ok((rule, states))
    }

    /// Rewrites the rule for the list notation, which has no `M1` and no impossible counts.
    fn fit_to_lists(&mut self, most_with_centre: u32) {
        let is_optional = self.stencil.has_optional_centre();
        let most = most_with_centre - u32::from(is_optional);
        let centre = u32::from(self.counts_centre && is_optional);
        self.counts_centre = !is_optional;
        for (counts, centre) in [(&mut self.birth, 0), (&mut self.survival, centre)] {
            let possible = counts.iter().filter_map(|counts| {
                let end = counts.end().checked_sub(centre)?.min(most);
                Some(counts.start().saturating_sub(centre)..=end)
            });
            *counts = possible.filter(|counts| !counts.is_empty()).collect();
        }
    }

    /// Prints MCell's notation, which every Golly reads, or lists if the rule needs them.
    pub(super) fn print(&self, states: u16) -> String {
        let head = format!("R{},C{}", self.stencil.range, if states > 2 { states } else { 0 });
        let shape = format!("N{}", self.stencil);
        if let ([survival], [birth]) = (&self.survival[..], &self.birth[..]) {
            let span =
                |counts: &RangeInclusive<u32>| format!("{}..{}", counts.start(), counts.end());
            let middle = u8::from(self.counts_centre);
            return format!("{head},M{middle},S{},B{},{shape}", span(survival), span(birth));
        }
        let list = |counts: &CountRanges| {
            let items = counts.iter().map(|counts| match (counts.start(), counts.end()) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low}-{high}"),
            });
            items.collect::<Vec<_>>().join(",")
        };
        let shape = if shape == "NM" { String::new() } else { format!(",{shape}") };
        format!("{head},S{},B{}{shape}", list(&self.survival), list(&self.birth))
    }
}

/// The comma-separated items of a rule, each with the letter of the field that it belongs to.
struct Fields<'a>(Vec<(char, &'a str)>);

impl<'a> Fields<'a> {
    fn split(text: &'a str) -> Parsed<Self> {
        let mut items: Vec<(char, &str)> = Vec::new();
        for item in text.split(',') {
            let item = match (item.chars().next(), items.last()) {
                (Some(letter @ ('R' | 'C' | 'M' | 'S' | 'B' | 'N')), _) => (letter, &item[1..]),
                (Some('0'..='9'), Some(&(letter @ ('S' | 'B'), _))) => (letter, item),
                _ => {
                    let example = "R5,C0,M1,S34..58,B34..45,NM";
                    return Err(format!("{item:?} is no part of a rule such as {example}"));
                }
            };
            items.push(item);
        }
        Ok(Self(items))
    }

    fn all(&self, letter: char) -> Vec<&'a str> {
        self.0.iter().filter(|&&(field, _)| field == letter).map(|&(_, item)| item).collect()
    }

    fn single(&self, letter: char) -> Parsed<Option<&'a str>> {
        match self.all(letter)[..] {
            [] => Ok(None),
            [value] => Ok(Some(value)),
            _ => Err(format!("{letter} is given twice")),
        }
    }

    fn counts(&self, letter: char, most: u32) -> Parsed<CountRanges> {
        let items = self.all(letter);
        if items.is_empty() {
            return Err(format!("the counts after {letter} are missing"));
        }
        let what = format!("a count after {letter}");
        let mut intervals = Vec::new();
        for item in items.into_iter().filter(|item| !item.is_empty()) {
            let (low, high) =
                item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            let low = number(low, 0..=most, &what)?;
            let high = number(high, 0..=most, &what)?;
            if low > high {
                return Err(format!("{letter}{item} runs backwards"));
            }
            intervals.push((low, high));
        }
        intervals.sort_unstable();
        let mut counts = CountRanges::new();
        for (low, high) in intervals {
            match counts.last_mut() {
                Some(last) if low <= last.end() + 1 => {
                    *last = *last.start()..=high.max(*last.end())
                }
                _ => counts.push(low..=high),
            }
        }
        Ok(counts)
    }
}
