//! A rule table that is ready to run.

use std::sync::Arc;

use super::matcher::Matcher;
use crate::geometry::{Orientation, Point};
use crate::rule::icons::Icons;
use crate::rule::lattice::Lattice;
use crate::rule::legend::Legend;
use crate::rule::tree::DecisionTree;

/// How a table finds a cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    Tree(DecisionTree),
    /// The decision tree would be too large, so transitions are matched when they are needed.
    Matcher(Arc<Matcher>),
}

impl Lookup {
    pub fn tree(&self) -> Option<&DecisionTree> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }

    pub fn states(&self) -> u16 {
        match self {
            Self::Tree(tree) => tree.states(),
            Self::Matcher(matcher) => matcher.states(),
        }
    }

    /// The cells that the next state depends on, as offsets from the centre.
    pub fn inputs(&self) -> &[Point] {
        match self {
            Self::Tree(tree) => tree.inputs(),
            Self::Matcher(matcher) => matcher.inputs(),
        }
    }

    /// The centre's next state, given the `state` of each of the inputs.
    pub fn next(&self, state: impl Fn(Point) -> u8) -> u8 {
        match self {
            Self::Tree(tree) => tree.next(state),
            Self::Matcher(matcher) => matcher.next(std::array::from_fn(|n| {
                self.inputs().get(n).map_or(0, |&input| state(input))
            })),
        }
    }

    /// Whether rotating or mirroring a pattern by `orientation` is known to commute with stepping.
    pub(in crate::rule) fn is_symmetric(&self, orientation: Orientation) -> bool {
        self.tree()
            .map_or(orientation == Orientation::IDENTITY, |tree| tree.is_symmetric(orientation))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub name: String,
    pub lookup: Lookup,
    pub legend: Legend,
    pub icons: Option<Arc<Icons>>,
    /// Why the icons of the table's file are not shown, if they are faulty.
    pub warning: Option<String>,
    /// The `.rule` file that a saved pattern must carry, unless the name alone will find it again.
    pub text: Option<String>,
}

impl Table {
    pub fn lattice(&self) -> Lattice {
        if self.lookup.inputs().len() == 7 { Lattice::Hexagonal } else { Lattice::Square }
    }
}

/// Tables are equal wherever they came from, so `text` and `warning` are not compared.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.legend, &self.icons, &self.lookup)
            == (&other.name, &other.legend, &other.icons, &other.lookup)
    }
}

impl Eq for Table {}

/// A `@TABLE` section as it would run if its tree were too large.
#[cfg(test)]
pub(in crate::rule) fn without_tree(section: &str) -> Lookup {
    let table = super::table_section::parse((1..).zip(section.lines().skip(1))).ok().unwrap();
    Lookup::Matcher(Matcher::new(table).into())
}
