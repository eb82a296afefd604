//! Rule tables: rules of many states, from Golly's `.rule` files or built in.

pub(super) mod built_in;
mod compile;
mod definition;
mod file;
mod matcher;
mod search;
mod table_section;
#[cfg(test)]
mod tests;
mod tree_section;
mod von_neumann;

#[cfg(test)]
pub(super) use definition::without_tree;
pub(crate) use definition::{Lookup, Table};
pub(crate) use file::{MAX_RULE_TEXT, RuleFile};
pub(crate) use matcher::{CachedMatcher, Matcher};
pub(super) use search::TableLocation;
pub(crate) use search::{TableSources, is_table_name};
