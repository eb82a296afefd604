//! A rule table that is ready to run.

use crate::rule::lattice::Lattice;
use crate::rule::legend::Legend;
use crate::rule::tree::Tree;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub name: String,
    pub tree: Tree,
    pub legend: Legend,
    /// The `.rule` file that a saved pattern must carry, unless the name alone will find it again.
    pub text: Option<String>,
}

impl Table {
    pub(super) fn built_in(name: &str, tree: Tree, legend: Legend) -> Self {
        Self { name: name.into(), tree, legend, text: None }
    }

    pub fn lattice(&self) -> Lattice {
        if self.tree.inputs().len() == 7 { Lattice::Hexagonal } else { Lattice::Square }
    }
}

/// Where a table came from does not matter.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.legend, &self.tree) == (&other.name, &other.legend, &other.tree)
    }
}

impl Eq for Table {}
