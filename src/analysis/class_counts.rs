//! The number of objects of each class, and such counts in words.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::objects::{Object, ObjectClass};
use crate::numbers::with_commas;

/// The most items that a list in words has.
const MAX_LISTED: usize = 8;

/// Classes of object, each with its count, the commonest first. Orientations are not told apart.
#[derive(Clone, Debug, Default, derive_more::Deref)]
#[deref(forward)]
pub(crate) struct ClassCounts(Vec<(Arc<ObjectClass>, u64)>);

impl ClassCounts {
    pub(super) fn of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Self {
        let mut classes = Vec::from_iter(objects.into_iter().map(|object| &object.class));
        classes.sort_unstable_by_key(|class| class.key());
        let runs = classes.chunk_by(|a, b| a.key() == b.key());
        let mut counts = Vec::from_iter(runs.map(|run| (run[0].clone(), run.len() as u64)));
        counts.sort_by_key(|&(_, count)| Reverse(count));
        Self(counts)
    }

    fn keyed(&self) -> impl Iterator<Item = (&str, u64)> {
        self.iter().map(|(class, count)| (class.key(), *count))
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, count)| count).sum()
    }

    /// Whether there are at least as many of each class as in `other`.
    pub fn includes(&self, other: &Self) -> bool {
        other
            .keyed()
            .all(|(wanted, least)| self.keyed().any(|(key, n)| key == wanted && n >= least))
    }

    /// Lists the objects, as in "2 blocks, blinker".
    pub fn in_words(&self) -> String {
        counts_in_words(self.iter().map(|(class, count)| (class.label(), *count)))
    }
}

impl PartialEq for ClassCounts {
    fn eq(&self, other: &Self) -> bool {
        self.keyed().eq(other.keyed())
    }
}

impl Eq for ClassCounts {}

impl Hash for ClassCounts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.keyed().for_each(|row| row.hash(state));
    }
}

/// Lists names with their counts, as in "2 blocks, blinker".
pub(super) fn counts_in_words<'a>(counts: impl Iterator<Item = (&'a str, u64)>) -> String {
    short_list(
        counts.map(|(name, count)| if count == 1 { name.into() } else { counted(count, name) }),
    )
}

/// Joins the first few items with commas.
pub(super) fn short_list(items: impl Iterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items.take(MAX_LISTED + 1));
    if let Some(extra) = items.get_mut(MAX_LISTED) {
        *extra = "and more".into();
    }
    items.join(", ")
}

/// A number of objects, as in "1 loaf" or "2 loaves".
pub(super) fn counted(count: u64, name: &str) -> String {
    match plural(name) {
        _ if count == 1 => format!("1 {name}"),
        Some(plural) => format!("{} {plural}", with_commas(count)),
        None => format!("{} × {name}", with_commas(count)),
    }
}

/// The plural of an object's name, unless it is a code or a phrase that has no simple one.
fn plural(name: &str) -> Option<String> {
    let is_words = name.chars().all(|c| c.is_ascii_lowercase() || " -".contains(c));
    if !is_words || name == "unclassified" || name.contains(" on ") || name.contains(" with ") {
        return None;
    }
    Some(match name.strip_suffix("loaf") {
        Some(start) => format!("{start}loaves"),
        None if name.ends_with("ry") => format!("{}ies", name.trim_end_matches('y')),
        None if name.ends_with(['s', 'x']) => format!("{name}es"),
        None => format!("{name}s"),
    })
}

#[cfg(test)]
#[test]
fn names_have_their_plurals() {
    let names = ["block", "loaf", "half-bakery", "xs7_178c"];
    assert_eq!(
        names.map(|name| counted(2, name)),
        ["2 blocks", "2 loaves", "2 half-bakeries", "2 × xs7_178c"]
    );
}
