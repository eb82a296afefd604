//! Larger than Life: birth and survival by a count over a square, a diamond or a disc.

use std::ops::RangeInclusive;

use super::parsing::{Parsed, number};

const MAX_RANGE: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Square,
    Diamond,
    /// The cells whose centres are less than range + ½ away.
    Disc,
}

/// Neighbour counts, as sorted intervals that do not touch.
pub(crate) type Counts = Vec<RangeInclusive<u32>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ranged {
    pub range: u32,
    shape: Shape,
    /// Whether a live cell counts itself.
    pub counts_centre: bool,
    pub birth: Counts,
    pub survival: Counts,
}

impl Ranged {
    pub fn is_born(&self, count: u32) -> bool {
        self.birth.iter().any(|counts| counts.contains(&count))
    }

    pub fn survives(&self, count: u32) -> bool {
        self.survival.iter().any(|counts| counts.contains(&count))
    }

    /// How far the neighbourhood reaches along one axis, at `offset` along the other.
    pub fn reach(&self, offset: i32) -> u32 {
        let (range, offset) = (self.range, offset.unsigned_abs());
        match self.shape {
            Shape::Square => range,
            Shape::Diamond => range - offset,
            Shape::Disc => (range * range + range - offset * offset).isqrt(),
        }
    }

    /// The cells in the neighbourhood, the centre among them.
    pub fn size(&self) -> u32 {
        let range = self.range as i32;
        (-range..=range).map(|offset| 2 * self.reach(offset) + 1).sum()
    }

    /// Parses `R5,C0,M1,S34..58,B34..45,NM`, `R1,C0,S2-3,B3` or Kellie Evans's `5,34,45,34,58`.
    pub(super) fn parse(text: &str) -> Parsed<(Self, u16)> {
        let text = text.to_ascii_uppercase();
        if let [range, b0, b1, s0, s1] = text.split(',').collect::<Vec<_>>()[..]
            && text.bytes().all(|byte| byte == b',' || byte.is_ascii_digit())
        {
            return Self::parse(&format!("R{range},C0,M1,S{s0}..{s1},B{b0}..{b1},NM"));
        }
        let fields = Fields::split(&text)?;
        let shape = match fields.one('N')?.unwrap_or("M") {
            "M" => Shape::Square,
            "N" => Shape::Diamond,
            "C" => Shape::Disc,
            other => return Err(format!("the neighbourhood is NM, NN or NC, not N{other}")),
        };
        let mut rule = Self {
            range: number(fields.one('R')?.unwrap_or(""), 1..=MAX_RANGE, "the range R")?,
            shape,
            counts_centre: number(fields.one('M')?.unwrap_or("0"), 0..=1, "M")? == 1,
            birth: Vec::new(),
            survival: Vec::new(),
        };
        rule.birth = fields.counts('B', rule.size())?;
        rule.survival = fields.counts('S', rule.size())?;
        if rule.birth.len() != 1 || rule.survival.len() != 1 {
            rule.leave_out_centre();
        }
        let states = number(fields.one('C')?.unwrap_or("0"), 0..=256, "the number of states C")?;
        Ok((rule, states.max(2) as u16))
    }

    /// Makes it the same rule as lists must have it, where no cell counts itself.
    fn leave_out_centre(&mut self) {
        let (most, own) = (self.size() - 1, u32::from(std::mem::take(&mut self.counts_centre)));
        for (counts, own) in [(&mut self.birth, 0), (&mut self.survival, own)] {
            let possible = counts.iter().filter_map(|counts| {
                Some(counts.start().saturating_sub(own)..=counts.end().checked_sub(own)?.min(most))
            });
            *counts = possible.filter(|counts| !counts.is_empty()).collect();
        }
    }

    /// MCell's form where it can hold the rule, since every Golly reads that; else lists.
    pub(super) fn print(&self, states: u16) -> String {
        let head = format!("R{},C{}", self.range, if states > 2 { states } else { 0 });
        let shape = match self.shape {
            Shape::Square => "NM",
            Shape::Diamond => "NN",
            Shape::Disc => "NC",
        };
        if let ([survival], [birth]) = (&self.survival[..], &self.birth[..]) {
            let span =
                |counts: &RangeInclusive<u32>| format!("{}..{}", counts.start(), counts.end());
            let middle = u8::from(self.counts_centre);
            return format!("{head},M{middle},S{},B{},{shape}", span(survival), span(birth));
        }
        let list = |counts: &Counts| {
            let items = counts.iter().map(|counts| match (counts.start(), counts.end()) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low}-{high}"),
            });
            items.collect::<Vec<_>>().join(",")
        };
        let shape = if self.shape == Shape::Square { String::new() } else { format!(",{shape}") };
        format!("{head},S{},B{}{shape}", list(&self.survival), list(&self.birth))
    }
}

/// The comma-separated items of a rule, each with the letter that it stands under.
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
        self.0.iter().filter(|item| item.0 == letter).map(|item| item.1).collect()
    }

    fn one(&self, letter: char) -> Parsed<Option<&'a str>> {
        match self.all(letter)[..] {
            [] => Ok(None),
            [value] => Ok(Some(value)),
            _ => Err(format!("{letter} is given twice")),
        }
    }

    fn counts(&self, letter: char, most: u32) -> Parsed<Counts> {
        let items = self.all(letter);
        if items.is_empty() {
            return Err(format!("the counts after {letter} are missing"));
        }
        let what = format!("a count after {letter}");
        let mut intervals = Vec::new();
        for item in items.into_iter().filter(|item| !item.is_empty()) {
            let (low, high) =
                item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            let (low, high) = (number(low, 0..=most, &what)?, number(high, 0..=most, &what)?);
            if low > high {
                return Err(format!("{letter}{item} runs backwards"));
            }
            intervals.push((low, high));
        }
        intervals.sort_unstable();
        let mut counts = Counts::new();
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
