//! The smallest changes to a rule on the 3×3 neighbourhood: one count, or one Hensel letter.

use super::hensel;
use super::local::{CENTRE, LocalRule, Spelling};

/// A birth or a survival on some arrangements of neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transition {
    pub is_survival: bool,
    pub count: u32,
    /// The Hensel letter, or `None` for all the arrangements of `count` neighbours.
    pub letter: Option<char>,
}

impl Transition {
    /// Every transition of the rule's neighbourhood: whole counts first, then single letters.
    pub fn all(local: &LocalRule) -> Vec<Self> {
        let neighbourhood = local.neighbourhood();
        let counts_for = |is_survival| {
            (0..=neighbourhood.size()).map(move |count| Self { is_survival, count, letter: None })
        };
        let counts = || counts_for(false).chain(counts_for(true));
        let letters = |whole: Self| {
            hensel::letters(neighbourhood, whole.count)
                .map(move |letter| Self { letter: Some(letter), ..whole })
        };
        counts().chain(counts().flat_map(letters)).collect()
    }

    pub(super) fn covers(self, local: &LocalRule, arrangement: u16) -> bool {
        let neighbourhood = local.neighbourhood();
        (arrangement & CENTRE != 0) == self.is_survival
            && neighbourhood.count(arrangement) == self.count
            && (self.letter.is_none() || self.letter == hensel::letter(neighbourhood, arrangement))
    }

    /// One of the arrangements that this transition covers.
    pub fn example(self, local: &LocalRule) -> u16 {
        let mask = local.neighbourhood().mask() | CENTRE;
        (0..512).rfind(|&cells| cells & !mask == 0 && self.covers(local, cells)).unwrap_or_default()
    }

    /// Whether the centre lives under `local` in every arrangement that this transition covers.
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

/// Prints a transition as `B3` or `S2a`.
impl std::fmt::Display for Transition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let label = if self.is_survival { 'S' } else { 'B' };
        write!(f, "{label}{}{}", self.count, String::from_iter(self.letter))
    }
}
