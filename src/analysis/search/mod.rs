//! Soup search: the census of many random soups, each as if alone on the plane.

mod findings;
mod searcher;
mod spec;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use findings::{Find, Methuselah, SearchFindings, SoupCount};
pub(crate) use searcher::Searcher;
pub(crate) use spec::SearchSpec;
