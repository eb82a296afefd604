//! `lifescope.search`.

use pyo3::prelude::*;

use super::analysis::ObjectCount;
use super::error::{Result, value_error};
use super::interrupts::{interruptible, without_gil};
use super::pattern::PyPattern;
use crate::analysis::api;
use crate::analysis::search::{SearchFindings, SearchSpec, Searcher};
use crate::engine::{Density, EngineChoice, EngineError, Engines, SoupSeries};
use crate::gpu::AdapterChoice;
use crate::rule::{Rule, Topology};

/// What the soups of a search left.
#[pyclass(module = "lifescope", frozen)]
pub(super) struct SearchResult {
    spec: SearchSpec,
    findings: SearchFindings,
}

#[pymethods]
impl SearchResult {
    /// The number of soups that were run.
    #[getter]
    fn soups(&self) -> u32 {
        self.findings.soups
    }

    /// Each kind of object, with the commonest first.
    #[getter]
    fn objects(&self) -> Vec<ObjectCount> {
        let finds = self.findings.finds().into_iter();
        let counts =
            finds.map(|find| (api::ObjectCount::new(Some(&find.class), find.count), find.soup));
        counts.map(|(count, soup)| ObjectCount::new(count, Some(soup))).collect()
    }

    /// The number and the lifespan of each of the soups that took longest to settle.
    #[getter]
    fn longest_lived(&self) -> Vec<(u32, u64)> {
        self.findings.longest_lived.iter().map(|each| (each.soup, each.lifespan)).collect()
    }

    /// The number of soups that exploded or did not settle, whose objects are not counted.
    #[getter]
    fn unsettled(&self) -> u64 {
        self.findings.exploded.count + self.findings.unsettled.count
    }

    /// The soup with this number.
    fn soup(&self, number: u32) -> PyPattern {
        PyPattern(self.spec.soup(number))
    }

    fn __repr__(&self) -> String {
        format!("<SearchResult: {} objects from {} soups>", self.findings.objects(), self.soups())
    }
}

/// Runs random 16×16 soups until they settle, and counts what they leave.
///
/// The same `seed` gives the same soups on every machine, and as `lifescope search` has.
/// `symmetry` is as Catagolue names it.
#[pyfunction]
#[pyo3(signature = (soups, rule = "B3/S23", *, seed = 0, symmetry = "C1", density = 0.5))]
pub(super) fn search(
    py: Python,
    soups: u32,
    rule: &str,
    seed: u64,
    symmetry: &str,
    density: f64,
) -> Result<SearchResult> {
    let rule: Rule = rule.parse()?;
    if rule.topology() != Topology::UNBOUNDED {
        return Err(value_error("a search runs on the unbounded plane"));
    } else if !(0.0..=1.0).contains(&density) {
        return Err(value_error("the density must be from 0 to 1"));
    }
    let series =
        SoupSeries::new(seed, Density::new(density), symmetry.parse().map_err(value_error)?, None);
    let spec = SearchSpec::new(&rule, series).map_err(value_error)?;
    let findings = without_gil(py, || -> std::result::Result<_, EngineError> {
        let engines = Engines::new(AdapterChoice::default(), EngineChoice::Auto);
        let mut searcher = Searcher::new(&spec, Searcher::gpu_among(&engines)?, 0);
        let progress = interruptible();
        while searcher.findings.soups < soups {
            progress.check()?;
            searcher.advance(soups, &progress)?;
        }
        Ok(searcher.findings)
    })?;
    Ok(SearchResult { spec, findings })
}
