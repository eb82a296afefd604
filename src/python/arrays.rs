//! Converts between cells and numpy's arrays. numpy is imported only once an array is wanted.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use super::error::{Result, value_error};
use super::interrupts::{interruptible, without_gil};
use crate::cells::{CellRun, Cells, CellsError, Region, check_room_for_list};
use crate::geometry::{Point, Rect};

fn array_of<'py>(
    py: Python<'py>,
    bytes: &[u8],
    element: &str,
    shape: (i64, i64),
) -> Result<Bound<'py, PyAny>> {
    let flat =
        py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, bytes), element))?;
    Ok(flat.call_method1("reshape", shape)?)
}

/// The states of the cells in `rect`, as rows of bytes.
pub(super) fn grid_of<'py>(
    py: Python<'py>,
    cells: &Region,
    rect: Rect,
) -> Result<Bound<'py, PyAny>> {
    if rect.width < 0 || rect.height < 0 {
        return Err(value_error("a rectangle's width and height cannot be negative"));
    }
    let states = without_gil(py, || -> std::result::Result<_, CellsError> {
        check_room_for_list(rect.area().into(), 1)?;
        let mut states = vec![0; rect.area() as usize];
        if let Some(part) = rect.clamped_to(Rect::PLANE) {
            cells.listed_within(part, &interruptible())?.part(part).for_each_run(|run| {
                let at = run.start - rect.min();
                states[(at.y * rect.width + at.x) as usize..][..run.length as usize]
                    .fill(run.state);
            });
        }
        Ok(states)
    })?;
    array_of(py, &states, "uint8", (rect.height, rect.width))
}

/// An array with a row of x, y and state for each cell.
pub(super) fn list_of<'py>(py: Python<'py>, cells: &[(i64, i64, u8)]) -> Result<Bound<'py, PyAny>> {
    let rows: Vec<[i64; 3]> = cells.iter().map(|&(x, y, state)| [x, y, state.into()]).collect();
    array_of(py, bytemuck::cast_slice(&rows), "int64", (rows.len() as i64, 3))
}

/// The elements of a two-dimensional array as the numpy type `element`, and its number of columns.
/// Fails if a value would change.
fn elements<'py>(array: &Bound<'py, PyAny>, element: &str) -> Result<(Bound<'py, PyBytes>, usize)> {
    let numpy = array.py().import("numpy")?;
    let array = numpy.call_method1("asarray", (array,))?;
    let columns = match array.getattr("shape")?.extract::<Vec<usize>>()?[..] {
        [_, columns] => columns,
        [0] => 0,
        _ => return Err(value_error("the array must have two dimensions")),
    };
    let converted = array.call_method1("astype", (element,))?;
    if !numpy.call_method1("array_equal", (&array, &converted))?.is_truthy()? {
        return Err(value_error(format!(
            "the array must hold whole numbers that fit in {element}"
        )));
    }
    Ok((converted.call_method0("tobytes")?.cast_into().map_err(PyErr::from)?, columns))
}

/// The cells whose states an array holds, with its first element at the origin.
pub(super) fn from_grid(array: &Bound<PyAny>) -> Result<Cells> {
    let (states, width) = elements(array, "uint8")?;
    let states = states.as_bytes();
    Ok(array.py().detach(|| {
        let mut cells = Cells::default();
        for (y, row) in (0..).zip(states.chunks(width.max(1))) {
            let mut start = Point::new(0, y);
            for run in row.chunk_by(u8::eq) {
                let length = run.len() as i64;
                if run[0] != 0 {
                    cells.set_run(CellRun { start, length, state: run[0] });
                }
                start.x += length;
            }
        }
        cells
    }))
}

/// The cells of an array with a row of x, y and perhaps a state for each.
pub(super) fn from_list(array: &Bound<PyAny>) -> Result<Vec<(i64, i64, u8)>> {
    let (bytes, columns) = elements(array, "int64")?;
    let numbers: Vec<i64> = bytemuck::pod_collect_to_vec(bytes.as_bytes());
    let cell = |row: &[i64]| match *row {
        [x, y] => Ok((x, y, 1)),
        [x, y, state @ 0..=255] => Ok((x, y, state as u8)),
        _ => Err(value_error(format!("{row:?} is not x, y and perhaps a state from 0 to 255"))),
    };
    numbers.chunks(columns.max(1)).map(cell).collect()
}
