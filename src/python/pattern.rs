//! `lifescope.Pattern`.

use std::hash::BuildHasher;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyType};
use rustc_hash::FxBuildHasher;

use super::analysis::{Identity, ObjectCount};
use super::arrays;
use super::error::{Result, value_error};
use super::interrupts::{interruptible, without_gil};
use super::picture::png_of;
use super::stepping::advanced;
use crate::analysis::api;
use crate::cells::{Blend, Region, check_room_for_list};
use crate::geometry::{MAX_COORDINATE, Orientation, Point, Rect};
use crate::library;
use crate::pattern::{Draft, FileKind, Format, Pattern};
use crate::progress::{CancelToken, Progress};
use crate::rule::{Rule, TableSources};

/// The side of the square of cells that a pattern's hash is made from, with its count and bounds.
const HASHED_SIDE: i64 = 256;

/// A rectangle as Python has it: x, y, width and height.
pub(super) type RectTuple = (i64, i64, i64, i64);

pub(super) fn to_rect((x, y, width, height): RectTuple) -> Rect {
    Rect { x, y, width, height }
}

/// Cells with their rule and generation. A pattern never changes: each method returns a new one.
///
/// `source` is RLE or any other text that lifescope reads, an apgcode, or a name such as "glider".
/// `rule` takes the place of the source's own. y points down.
#[pyclass(name = "Pattern", module = "lifescope", frozen)]
pub(super) struct PyPattern(pub Pattern);

fn warn(py: Python, text: &str) -> Result {
    let category = py.get_type::<PyUserWarning>();
    Ok(py.import("warnings")?.call_method1("warn", (text, category)).map(drop)?)
}

fn parse_rule(text: Option<&str>) -> Result<Rule> {
    Ok(text.map(str::parse).transpose()?.unwrap_or_default())
}

impl PyPattern {
    fn from_draft(py: Python, draft: Draft, rule: Option<&str>) -> Result<Self> {
        let own = draft.rule();
        let tables = || own.add_table_in_use(TableSources::usual());
        let rule = rule.map(|text| Rule::parse_on(text, own.topology(), &tables())).transpose()?;
        let mut pattern = draft.fit_to(rule.unwrap_or(own))?;
        std::mem::take(&mut pattern.warnings).iter().try_for_each(|text| warn(py, text))?;
        Ok(Self(pattern))
    }

    fn blended(&self, py: Python, other: &Self, blend: Blend) -> Result<Self> {
        let [own, other] = [&self.0, &other.0];
        if own.rule != other.rule {
            return Err(value_error(format!("the rules differ: {} and {}", own.rule, other.rule)));
        }
        let cells = without_gil(py, || own.cells.blended(&other.cells, blend, &interruptible()))?;
        Ok(Self(Pattern { info: Default::default(), ..own.with_cells(cells) }))
    }

    /// Turns the cells about the cell at the origin.
    fn turned(&self, orientation: Orientation) -> Result<Self> {
        let Some(bounds) = self.0.cells.bounds() else { return Ok(Self(self.0.clone())) };
        let [first, last] =
            [bounds.min(), bounds.end() - 1].map(|cell| orientation.apply(cell, Point::ONE));
        let turned = self.0.with_cells(self.0.cells.turned(orientation));
        Ok(Self(turned.moved_under(&self.0.rule, first.min(last))?))
    }

    fn text(&self, py: Python, format: Format) -> Result<String> {
        let mut text = Vec::new();
        without_gil(py, || self.0.write(&mut text, format))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// The first coordinate that a slice takes in, and their number.
fn span_of(slice: &Bound<PySlice>) -> Result<(i64, i64)> {
    if !slice.getattr("step")?.is_none() {
        return Err(value_error("a slice of cells cannot have a step"));
    }
    let end_of = |name, limit: i64| -> PyResult<i64> {
        let end = slice.getattr(name)?.extract::<Option<i64>>()?.unwrap_or(limit);
        Ok(end.clamp(-MAX_COORDINATE, MAX_COORDINATE + 1))
    };
    let start = end_of("start", i64::MIN)?;
    Ok((start, end_of("stop", i64::MAX)? - start))
}

#[pymethods]
impl PyPattern {
    #[new]
    #[pyo3(signature = (source = "", rule = None))]
    fn new(py: Python, source: &str, rule: Option<&str>) -> Result<Self> {
        let draft = match library::find(source) {
            Some(entry) => entry.draft(),
            None if source.trim().is_empty() => Draft::default(),
            None => without_gil(py, || {
                Draft::read(source.as_bytes(), &TableSources::usual(), &interruptible())
            })?,
        };
        Self::from_draft(py, draft, rule)
    }

    /// Reads a file in any format that lifescope opens.
    #[staticmethod]
    #[pyo3(signature = (path, rule = None))]
    fn load(py: Python, path: PathBuf, rule: Option<&str>) -> Result<Self> {
        let draft = without_gil(py, || {
            let draft = Draft::open(&path, &TableSources::usual(), &interruptible());
            draft.map_err(|error| error.in_file(&path))
        })?;
        Self::from_draft(py, draft, rule)
    }

    /// Makes a pattern from rows of states. The first element goes to (`x`, `y`).
    #[staticmethod]
    #[pyo3(signature = (array, rule = None, x = 0, y = 0))]
    fn from_array(array: &Bound<PyAny>, rule: Option<&str>, x: i64, y: i64) -> Result<Self> {
        let pattern = Pattern::default().with_cells(arrays::from_grid(array)?.into());
        Ok(Self(pattern.moved_under(&parse_rule(rule)?, Point::new(x, y))?))
    }

    /// Makes a pattern from a row of x, y and perhaps a state for each cell.
    #[staticmethod]
    #[pyo3(signature = (cells, rule = None))]
    fn from_cells(cells: &Bound<PyAny>, rule: Option<&str>) -> Result<Self> {
        Ok(Self(Pattern::from_cells(parse_rule(rule)?, arrays::from_list(cells)?)?))
    }

    /// The states in `rect`, indexed by [y, x]. By default `rect` holds all cells not in state 0.
    #[pyo3(signature = (rect = None))]
    fn to_array<'py>(&self, py: Python<'py>, rect: Option<RectTuple>) -> Result<Bound<'py, PyAny>> {
        let rect = rect.map(to_rect).or_else(|| self.0.cells.bounds()).unwrap_or(Rect::EMPTY);
        arrays::grid_of(py, &self.0.cells, rect)
    }

    /// An array with a row of x, y and state for each cell that is not in state 0.
    fn cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        check_room_for_list(self.0.exact_population(), size_of::<[i64; 3]>())?;
        arrays::list_of(py, &without_gil(py, || self.0.cells())?)
    }

    /// The pattern as the text of an RLE file.
    fn rle(&self, py: Python) -> Result<String> {
        self.text(py, Format::Rle)
    }

    /// Writes a .rle, .mc, .cells or .lif file. Add .gz to the name to compress it.
    fn save(&self, py: Python, path: PathBuf) -> Result {
        FileKind::of(&path)?.warnings(&self.0).into_iter().try_for_each(|text| warn(py, text))?;
        without_gil(py, || {
            self.0.save(&path, &interruptible()).map_err(|error| error.in_file(&path))
        })
    }

    /// The rule, as Golly writes it.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule.to_string()
    }

    #[getter]
    fn generation(&self) -> u64 {
        self.0.generation
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self) -> u128 {
        self.0.exact_population()
    }

    /// The x, y, width and height of the cells that are not dead, or None if there are none.
    #[getter]
    fn bounds(&self) -> Option<RectTuple> {
        self.0.bounds().map(|bounds| bounds.to_array().into())
    }

    /// The same cells under another rule, which must have their states and room for them.
    fn with_rule(&self, rule: &str) -> Result<Self> {
        Ok(Self(self.0.moved_under(&rule.parse()?, Point::ZERO)?))
    }

    /// The pattern moved to the right by `dx` and down by `dy`.
    fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        Ok(Self(self.0.moved_under(&self.0.rule, Point::new(dx, dy))?))
    }

    /// The pattern turned clockwise about the cell (0, 0), by so many quarter turns.
    #[pyo3(signature = (turns = 1))]
    fn rotated(&self, turns: i64) -> Result<Self> {
        let turns = turns.rem_euclid(4);
        let transpose = turns % 2 == 1;
        self.turned(Orientation { transpose, flip_x: turns == 1 || turns == 2, flip_y: turns >= 2 })
    }

    /// The mirror image in which "x" or "y" changes its sign. With "xy", the two change places.
    #[pyo3(signature = (axis = "x"))]
    fn flipped(&self, axis: &str) -> Result<Self> {
        self.turned(match axis {
            "x" => Orientation::FLIP_X,
            "y" => Orientation::FLIP_Y,
            "xy" => Orientation { transpose: true, ..Orientation::IDENTITY },
            _ => return Err(value_error("the axis must be \"x\", \"y\" or \"xy\"")),
        })
    }

    /// Runs the pattern to find its period, speed and apgcode, or what becomes of it.
    fn identify(&self, py: Python) -> Result<Identity> {
        without_gil(py, || api::identify(&self.0, &CancelToken(interruptible()))).map(Identity)
    }

    /// Splits a settled pattern into objects, and counts each kind. The commonest comes first.
    fn census(&self, py: Python) -> Result<Vec<ObjectCount>> {
        let objects = without_gil(py, || api::census(&self.0, &CancelToken(interruptible())))?;
        Ok(objects.into_iter().map(|object| ObjectCount::new(object, None)).collect())
    }

    /// `p[n]` is the pattern n generations later, `p[x, y]` is a cell's state, and
    /// `p[x0:x1, y0:y1]` is the cells of a rectangle.
    fn __getitem__(&self, py: Python, key: &Bound<PyAny>) -> Result<Py<PyAny>> {
        if let Ok(generations) = key.extract::<i128>() {
            let generations = u64::try_from(generations).map_err(|_| {
                value_error("the number of generations must be from 0 to 2**64 - 1")
            })?;
            let later = without_gil(py, || advanced(&self.0, generations, &interruptible()))?;
            return Ok(Self(later).into_py_any(py)?);
        } else if let Ok((x, y)) = key.extract() {
            return Ok(self.0.state(x, y).into_py_any(py)?);
        }
        let Ok((columns, rows)) = key.extract::<(Bound<PySlice>, Bound<PySlice>)>() else {
            return Err(PyTypeError::new_err("write p[n], p[x, y] or p[x0:x1, y0:y1]").into());
        };
        let (x, width) = span_of(&columns)?;
        let (y, height) = span_of(&rows)?;
        let part = |rect| {
            let mut cells = self.0.cells.clone();
            cells.crop(rect);
            cells
        };
        let rect = Rect { x, y, width, height }.clamped_to(Rect::PLANE);
        Ok(Self(self.0.with_cells(rect.map_or_else(Region::default, part))).into_py_any(py)?)
    }

    /// Without this, Python would iterate over `p[0]`, `p[1]` and so on for ever.
    #[classattr]
    fn __iter__(py: Python) -> Py<PyAny> {
        py.None()
    }

    fn __or__(&self, py: Python, other: &Self) -> Result<Self> {
        self.blended(py, other, Blend::Draw)
    }

    fn __add__(&self, py: Python, other: &Self) -> Result<Self> {
        self.__or__(py, other)
    }

    fn __sub__(&self, py: Python, other: &Self) -> Result<Self> {
        self.blended(py, other, Blend::Erase)
    }

    fn __and__(&self, py: Python, other: &Self) -> Result<Self> {
        self.__sub__(py, &self.__sub__(py, other)?)
    }

    fn __xor__(&self, py: Python, other: &Self) -> Result<Self> {
        self.blended(py, other, Blend::Invert)
    }

    /// Patterns are equal if they have the same rule, and the same cells in the same places.
    fn __eq__(&self, other: &Self) -> bool {
        self.0.rule == other.0.rule && self.0.cells == other.0.cells
    }

    fn __hash__(&self) -> u64 {
        let cells = &self.0.cells;
        let corner =
            |bounds: Rect| Rect::new(bounds.min(), bounds.size().min(Point::splat(HASHED_SIDE)));
        let list =
            |rect| Some(cells.listed_within(rect, &Progress::default()).ok()?.part(rect).to_vec());
        let bounds = cells.bounds();
        FxBuildHasher.hash_one((cells.population(), bounds, bounds.map(corner).and_then(list)))
    }

    fn __bool__(&self) -> bool {
        self.population() > 0
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Self>(), (self.text(py, Format::Macrocell)?,)))
    }

    fn __repr__(&self) -> String {
        let name = self.0.info.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let Pattern { rule, generation, .. } = &self.0;
        format!("<Pattern{name}: {} cells, {rule}, generation {generation}>", self.population())
    }

    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        without_gil(py, || png_of(&self.0).map_err(value_error))
    }
}
