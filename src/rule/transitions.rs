//! The smallest changes to a rule on the 3×3 neighbourhood: one count, or one Hensel letter.

use super::hensel;
use super::local::{CENTRE, LocalRule, Spelling};

/// A birth or a survival on some arrangements of neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transition {
    pub is_survival: bool,
    pub count: u32,
    /// None for all the arrangements of that count.
    pub letter: Option<char>,
}

impl Transition {
    /// Every whole count, and then every letter.
    pub fn all(local: &LocalRule) -> Vec<Self> {
        let around = local.neighbourhood();
        let of = |is_survival| {
            (0..=around.size()).map(move |count| Self { is_survival, count, letter: None })
        };
        let counts = || of(false).chain(of(true));
        let letters = |whole: Self| {
            hensel::letters(around, whole.count)
                .map(move |letter| Self { letter: Some(letter), ..whole })
        };
        counts().chain(counts().flat_map(letters)).collect()
    }

    fn covers(self, local: &LocalRule, arrangement: u16) -> bool {
        let around = local.neighbourhood();
        (arrangement & CENTRE != 0, around.count(arrangement)) == (self.is_survival, self.count)
            && (self.letter.is_none() || self.letter == hensel::letter(around, arrangement))
    }

    /// One of its arrangements.
    pub fn example(self, local: &LocalRule) -> u16 {
        let seen = local.neighbourhood().mask() | CENTRE;
        (0..512).rfind(|&cells| cells & !seen == 0 && self.covers(local, cells)).unwrap_or_default()
    }

    /// Whether the rule has all of it.
    pub fn is_in(self, local: &LocalRule) -> bool {
        (0..512).all(|cells| !self.covers(local, cells) || local.lives(cells))
    }

    pub fn is_partly_in(self, local: &LocalRule) -> bool {
        (0..512).any(|cells| self.covers(local, cells) && local.lives(cells))
    }

    pub(super) fn toggled_in(self, local: &LocalRule) -> LocalRule {
        let spelling =
            if local.spelling == Spelling::Counts { Spelling::Counts } else { Spelling::Map };
        let lives = !self.is_in(local);
        LocalRule::new(local.neighbourhood(), spelling, |cells| {
            if self.covers(local, cells) { lives } else { local.lives(cells) }
        })
    }
}

/// Such as `B3` or `S2a`.
impl std::fmt::Display for Transition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}{}{}",
            if self.is_survival { 'S' } else { 'B' },
            self.count,
            String::from_iter(self.letter)
        )
    }
}
