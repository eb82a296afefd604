//! Says which soups a search runs, and turns its soups and finds into patterns that can be saved.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::findings::Find;
use crate::analysis::cell_list::CellList;
use crate::engine::{SoupSeries, SoupSource};
use crate::pattern::{Info, Pattern};
use crate::rule::{Rule, Topology};

/// The rule of a search and its series of soups.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SearchSpec {
    rule: Rule,
    pub series: SoupSeries,
}

/// `rule` without its marks and its grid, if its soups can be searched.
pub(crate) fn searched_rule(rule: &Rule) -> Option<Rule> {
    rule.unmarked().with_topology(Topology::UNBOUNDED).ok().filter(|rule| rule.local().is_some())
}

impl SearchSpec {
    /// Drops any marks and grid from `rule`. The error says why the rule cannot be searched.
    pub fn new(rule: &Rule, series: SoupSeries) -> Result<Self, &'static str> {
        let rule = searched_rule(rule)
            .ok_or("a search takes a two-state or Generations rule on the 3×3 neighbourhood")?;
        Ok(Self { rule, series })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Makes a pattern of `cells`, with a comment that says which soup they come from.
    fn pattern(&self, name: &str, cells: &CellList, soup: u32) -> Pattern {
        let symmetry = self.series.symmetry;
        let mut info = Info::default();
        info.add_name(name);
        info.add_comment(&match &self.series.source {
            SoupSource::Seed { seed, density, size } => {
                let [width, height] = size.to_array();
                let density = density.share();
                format!("From soup {soup} of seed {seed}: {width}×{height}, {symmetry}, density {density}.")
            }
            SoupSource::Root(root) => format!("From Catagolue's soup {symmetry}/{root}{soup}."),
        });
        let cells = cells.to_cells().into();
        Pattern { cells, rule: self.rule.clone(), info, ..Pattern::default() }
    }

    pub fn object(&self, find: &Find) -> Pattern {
        self.pattern(find.class.label(), &find.class.cells, find.soup)
    }

    pub fn soup(&self, soup: u32) -> Pattern {
        self.pattern(&format!("soup {soup}"), &self.series.cells(soup).into(), soup)
    }

    /// A file name that every system accepts, and that no other object or rule is likely to have.
    pub fn file_name(&self, find: &Find) -> String {
        let rule = self.rule.to_string();
        let key = find.class.key();
        let plain = |text: &str, max_length| -> String {
            let allowed = text.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_');
            allowed.take(max_length).collect()
        };
        let hash = FxBuildHasher.hash_one((&rule, key)) as u32;
        format!("{}-{}-{hash:08x}.rle", plain(&rule, 24), plain(key, 48))
    }
}
