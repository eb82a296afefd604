//! Puts a preview into one line of words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::horizon::Horizon;
use crate::analysis::class_counts::{counted, short_list};
use crate::analysis::objects::Object;
use crate::geometry::Point;
use crate::numbers::with_commas;

/// How the future with a change differs from the future without it, object by object.
pub(super) struct Comparison<'a> {
    pub horizon: Horizon,
    /// Whether the future with the change has no cells at all, as far as it was looked at.
    pub is_empty: bool,
    /// Whether the change adds objects, and all of them go on as they would alone.
    pub is_piece_whole: bool,
    pub made: Vec<&'a Object>,
    pub lost: Vec<&'a Object>,
    /// The objects that the change adds, or that its effects come near, and that are unharmed.
    pub survivors: Vec<&'a Object>,
    /// The number of differing cells that belong to no object.
    pub active_cells: u64,
}

/// The compass direction of a displacement, after a space, or nothing if it is zero.
fn direction(displacement: Point) -> &'static str {
    const NAMES: [[&str; 3]; 3] = [
        [" north-west", " north", " north-east"],
        [" west", "", " east"],
        [" south-west", " south", " south-east"],
    ];
    let index = (displacement.signum() + 1).as_usizevec2();
    NAMES[index.y][index.x]
}

/// Lists objects as in "2 blocks, 1 glider north-west", with the spaceships last.
fn list(objects: &[&Object]) -> String {
    let mut counts = BTreeMap::<_, u64>::new();
    for object in objects {
        *counts.entry((object.class.label(), direction(object.displacement))).or_default() += 1;
    }
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|&((_, direction), count)| (!direction.is_empty(), Reverse(count)));
    // The spaceships are shortened on their own, so that much ash does not crowd them out.
    let kinds = rows.chunk_by(|((_, a), _), ((_, b), _)| a.is_empty() == b.is_empty());
    let item = |&((name, direction), count): &((&str, &str), u64)| counted(count, name) + direction;
    Vec::from_iter(kinds.map(|rows| short_list(rows.iter().map(item)))).join(", ")
}

/// Says something of some `objects`, with the verb for one of them or the verb for several.
fn clause(objects: &[&Object], [singular, plural]: [&str; 2]) -> Option<String> {
    match objects {
        [] => None,
        [object] => Some(format!("the {} {singular}", object.class.label())),
        _ => Some(format!("{} {plural}", list(objects))),
    }
}

impl Comparison<'_> {
    pub fn in_words(&self) -> String {
        let is_unchanged = self.made.is_empty() && self.lost.is_empty() && self.active_cells == 0;
        let when = match self.horizon {
            Horizon::Settles(_) if is_unchanged && self.is_piece_whole => {
                return "changes nothing else".into();
            }
            Horizon::Settles(lifespan) => format!("settles at {}", with_commas(lifespan)),
            Horizon::Fades(generations) => {
                format!("no trace after {}", counted(generations, "generation"))
            }
            Horizon::After(generations) => {
                format!("looked {} ahead", counted(generations, "generation"))
            }
        };
        let survivors = clause(&self.survivors, ["survives", "survive"]);
        let made = match self.horizon {
            Horizon::Settles(_) if self.is_empty => return format!("{when}: nothing is left"),
            Horizon::Fades(_) => {
                return Vec::from_iter([when].into_iter().chain(survivors)).join("; ");
            }
            _ if !self.made.is_empty() => Some(list(&self.made)),
            _ => is_unchanged.then(|| "nothing new".into()),
        };
        let active = (self.active_cells > 0)
            .then(|| format!("{} still changing", counted(self.active_cells, "cell")));
        let lost = clause(&self.lost, ["is gone", "are gone"]);
        let clauses = [made, active, lost, survivors].into_iter().flatten();
        format!("{when}: {}", Vec::from_iter(clauses).join("; "))
    }
}
