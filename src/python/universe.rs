//! `lifescope.Universe`.

use std::sync::Mutex;

use pyo3::prelude::*;

use super::error::{Result, value_error};
use super::interrupts::{interruptible, without_gil};
use super::pattern::{PyPattern, RectTuple, to_rect};
use super::picture::png_of;
use crate::engine::{EngineKind, Universe, UniverseError};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::progress::CancelToken;
use crate::sync::lock;

/// Cells that stay in an engine from one step to the next, for long runs and large patterns.
///
/// `engine` is "gpu", "cpu" or "hashlife". With "auto", the cells move to whichever is fastest.
#[pyclass(name = "Universe", module = "lifescope", frozen)]
pub(super) struct PyUniverse(Mutex<Universe>);

fn name_of(engine: EngineKind) -> String {
    engine.to_string().to_lowercase()
}

impl PyUniverse {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Universe) -> std::result::Result<T, UniverseError> + Send,
    ) -> Result<T> {
        without_gil(py, || work(&mut lock(&self.0)))
    }
}

#[pymethods]
impl PyUniverse {
    #[new]
    #[pyo3(signature = (pattern = None, engine = "auto"))]
    fn new(py: Python, pattern: Option<&PyPattern>, engine: &str) -> Result<Self> {
        let empty = Pattern::default();
        let pattern = pattern.map_or(&empty, |pattern| &pattern.0);
        let universe = match EngineKind::ALL.into_iter().find(|&kind| name_of(kind) == engine) {
            Some(kind) => without_gil(py, || Universe::with_engine(pattern, kind)),
            None if engine == "auto" => without_gil(py, || Universe::new(pattern)),
            None => {
                Err(value_error(format!("the engine {engine:?} is not auto, gpu, cpu or hashlife")))
            }
        };
        Ok(Self(universe?.into()))
    }

    /// Advances by so many generations. After Ctrl+C the cells are whole, at an earlier generation.
    #[pyo3(signature = (generations = 1))]
    fn step(&self, py: Python, generations: u64) -> Result {
        self.with(py, |universe| {
            universe.step_cancellable(generations, &CancelToken(interruptible()))
        })
    }

    /// A copy of all the cells, or of those in `rect`.
    #[pyo3(signature = (rect = None))]
    fn pattern(&self, py: Python, rect: Option<RectTuple>) -> Result<PyPattern> {
        self.with(py, |universe| universe.copy(rect.map_or(Rect::PLANE, to_rect))).map(PyPattern)
    }

    /// Draws a pattern's cells, moved to the right by `dx` and down by `dy`.
    #[pyo3(signature = (pattern, dx = 0, dy = 0))]
    fn paste(&self, py: Python, pattern: &PyPattern, dx: i64, dy: i64) -> Result {
        self.with(py, |universe| universe.paste(&pattern.0, dx, dy))
    }

    /// Kills all the cells, or those in `rect`.
    #[pyo3(signature = (rect = None))]
    fn clear(&self, py: Python, rect: Option<RectTuple>) -> Result {
        self.with(py, |universe| universe.clear(rect.map_or(Rect::PLANE, to_rect)))
    }

    /// The rule, as Golly writes it.
    #[getter]
    fn rule(&self, py: Python) -> Result<String> {
        self.with(py, |universe| Ok(universe.rule().to_string()))
    }

    #[getter]
    fn generation(&self, py: Python) -> Result<u64> {
        self.with(py, |universe| Ok(universe.generation()))
    }

    /// The engine that holds the cells now.
    #[getter]
    fn engine(&self, py: Python) -> Result<String> {
        self.with(py, |universe| Ok(name_of(universe.engine())))
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self, py: Python) -> Result<u128> {
        self.with(py, Universe::exact_population)
    }

    /// The x, y, width and height of the cells that are not dead, or None if there are none.
    #[getter]
    fn bounds(&self, py: Python) -> Result<Option<RectTuple>> {
        Ok(self.with(py, Universe::bounds)?.map(|bounds| bounds.to_array().into()))
    }

    fn __getitem__(&self, py: Python, cell: (i64, i64)) -> Result<u8> {
        let copy = self.with(py, |universe| universe.copy(Rect::of_cell(Point::from(cell))))?;
        Ok(copy.state(cell.0, cell.1))
    }

    fn __setitem__(&self, py: Python, cell: (i64, i64), state: u8) -> Result {
        self.with(py, |universe| universe.set_cells([(cell.0, cell.1, state)]))
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        self.with(py, |universe| {
            let population = universe.exact_population()?;
            let engine = name_of(universe.engine());
            let generation = universe.generation();
            let rule = universe.rule();
            Ok(format!("<Universe: {population} cells, {rule}, generation {generation}, {engine}>"))
        })
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        let pattern = self.pattern(py, None)?;
        without_gil(py, || png_of(&pattern.0).map_err(value_error))
    }
}
