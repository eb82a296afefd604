//! Soup search: the census of many random soups, each as if alone on the plane.

mod findings;
mod searcher;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use findings::{Find, Findings, Strays};
pub(crate) use searcher::{Experiment, Searcher};
