//! Soup search: the census of many random soups, each as if alone on the plane.

mod findings;
mod runner;
mod searcher;
mod spec;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use findings::{Find, Methuselah, SearchFindings, SoupCount};
pub(super) use runner::{SoupRunner, Soups};
pub(super) use searcher::LIMITS;
pub(crate) use searcher::Searcher;
pub(crate) use spec::{SearchSpec, searched_rule};
pub(super) use worker::RunSettings;
