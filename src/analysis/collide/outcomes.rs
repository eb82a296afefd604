//! Groups collisions by what they leave. The result does not depend on the order of the collisions.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::error::SweepError;
use super::piece::Piece;
use crate::analysis::ObjectKind;
use crate::analysis::class_counts::ClassCounts;
use crate::progress::Progress;
use crate::rule::Rule;

/// What a collision leaves once it has settled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Remains {
    pub objects: ClassCounts,
    /// The objects that neither the target nor the piece would have left in that place.
    pub made: ClassCounts,
    /// Whether all that the target leaves on its own is left, in the same place and phase.
    pub target_survives: bool,
    pub piece_survives: bool,
    /// Whether the target or the piece survives only in part: some of its objects, but not all.
    pub part_survives: bool,
    /// Whether the target is a copy of the piece. A collision is then the same with their roles
    /// swapped, so a filter for the survival of one takes that of either.
    pub are_alike: bool,
}

/// One of the collisions that have an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Example {
    /// The generations after which the population repeats, or `None` if it does not settle.
    pub lifespan: Option<u64>,
    /// The collision's number in its sweep.
    pub collision: u32,
}

/// What the collisions of one outcome have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OutcomeKey {
    pub piece: usize,
    pub remains: Option<Remains>,
}

/// All the collisions of one piece that leave the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome<'a> {
    /// The position of the piece in the sweep's list.
    pub piece: usize,
    /// What is left, or `None` for the collisions that do not settle.
    pub remains: Option<&'a Remains>,
    /// The collisions, with the quickest to settle first. There is at least one.
    pub examples: &'a [Example],
}

impl Outcome<'_> {
    /// Says what is left, as in "2 blocks, blinker; the target survives". If that does not tell
    /// which of the objects are made, it says so too, as in "2 blocks, blinker; new: blinker".
    pub fn in_words(&self) -> String {
        let Some(remains) = self.remains else { return "does not settle".into() };
        let objects = match remains.objects.is_empty() {
            true => "nothing".into(),
            false => remains.objects.in_words(),
        };
        let survivors = match (remains.target_survives, remains.piece_survives) {
            (true, true) => "; both survive",
            (true, false) => "; the target survives",
            (false, true) => "; the piece survives",
            (false, false) => "",
        };
        let made = match remains.part_survives {
            false => String::new(),
            true if remains.made.is_empty() => "; nothing new".into(),
            true => format!("; new: {}", remains.made.in_words()),
        };
        format!("{objects}{survivors}{made}")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OutcomeFilter {
    NothingLeft,
    TargetSurvives,
    PieceSurvives,
    /// The collision makes at least these objects.
    Makes(ClassCounts),
    EmitsSpaceship,
}

impl OutcomeFilter {
    /// The filter for collisions that make `object`, or each of the objects that it consists of.
    pub fn makes(object: &Piece, rule: &Rule, progress: &Progress) -> Result<Self, SweepError> {
        Ok(Self::Makes(ClassCounts::of(&object.objects(rule, progress)?)))
    }

    fn keeps(&self, remains: &Remains) -> bool {
        let mut made = remains.made.iter();
        match self {
            Self::NothingLeft => remains.objects.is_empty(),
            Self::TargetSurvives | Self::PieceSurvives if remains.are_alike => {
                remains.target_survives || remains.piece_survives
            }
            Self::TargetSurvives => remains.target_survives,
            Self::PieceSurvives => remains.piece_survives,
            Self::Makes(wanted) => remains.made.includes(wanted),
            Self::EmitsSpaceship => made.any(|(it, _)| it.cycle.kind() == ObjectKind::Spaceship),
        }
    }
}

/// The outcomes of some collisions of a sweep.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcomes {
    /// The number of collisions.
    pub collisions: u32,
    /// The number of them that do not settle.
    pub unsettled: u32,
    examples: FxHashMap<OutcomeKey, Vec<Example>>,
}

impl Outcomes {
    pub(super) fn add(&mut self, key: OutcomeKey, example: Example) {
        self.collisions += 1;
        self.unsettled += u32::from(key.remains.is_none());
        let examples = self.examples.entry(key).or_default();
        examples.insert(examples.partition_point(|known| *known < example), example);
    }

    pub fn absorb(&mut self, other: Self) {
        self.collisions += other.collisions;
        self.unsettled += other.unsettled;
        for (key, examples) in other.examples {
            match self.examples.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(examples),
                Entry::Occupied(mut known) => {
                    known.get_mut().extend(examples);
                    known.get_mut().sort();
                }
            }
        }
    }

    /// The outcomes that pass all the `filters`. Those with the fewest objects come first, and
    /// among them the commonest. Those that do not settle come last, and pass no filter.
    pub fn matching(&self, filters: &[OutcomeFilter]) -> Vec<Outcome<'_>> {
        let outcomes = self.examples.iter().map(|(OutcomeKey { piece, remains }, examples)| {
            Outcome { piece: *piece, remains: remains.as_ref(), examples }
        });
        let passes = |outcome: &Outcome| {
            filters.iter().all(|filter| outcome.remains.is_some_and(|it| filter.keeps(it)))
        };
        let mut outcomes: Vec<_> = outcomes.filter(passes).collect();
        outcomes.sort_by_cached_key(|outcome| {
            let objects = outcome.remains.map_or(u64::MAX, |remains| remains.objects.total());
            (objects, Reverse(outcome.examples.len()), outcome.examples[0])
        });
        outcomes
    }
}
