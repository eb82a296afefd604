//! The answers of `identify` and `census`.

use pyo3::prelude::*;

use crate::analysis::api::{self, Identification};

/// What a pattern is, or becomes. Printing it gives one line of plain words.
#[pyclass(module = "lifescope", frozen)]
pub(super) struct Identity(pub Identification);

#[pymethods]
impl Identity {
    /// One of "still life", "oscillator", "spaceship", "dies" and "unknown".
    #[getter]
    fn kind(&self) -> &str {
        self.0.kind()
    }

    /// The generation from which nothing new happens, if the pattern is known to settle.
    #[getter]
    fn settles_at(&self) -> Option<u64> {
        self.0.settles_at()
    }

    #[getter]
    fn period(&self) -> Option<u64> {
        self.0.period()
    }

    /// How far the pattern moves in one period, to the right and down.
    #[getter]
    fn displacement(&self) -> Option<(i64, i64)> {
        self.0.displacement()
    }

    #[getter]
    fn apgcode(&self) -> Option<&str> {
        self.0.apgcode()
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Identity: {}>", self.0)
    }
}

/// How many objects of one kind there are.
#[pyclass(module = "lifescope", frozen, get_all)]
pub(super) struct ObjectCount {
    apgcode: Option<String>,
    /// The common name or a description. Cells that do not repeat are named "unclassified".
    name: Option<String>,
    count: u64,
    /// In a search, the number of the first soup that left such an object.
    soup: Option<u32>,
}

impl ObjectCount {
    pub fn new(
        api::ObjectCount { apgcode, name, count }: api::ObjectCount,
        soup: Option<u32>,
    ) -> Self {
        Self { apgcode, name, count, soup }
    }
}

#[pymethods]
impl ObjectCount {
    fn __repr__(&self) -> String {
        let label = self.name.as_ref().or(self.apgcode.as_ref());
        format!("<{} × {}>", self.count, label.map_or("object", String::as_str))
    }
}
