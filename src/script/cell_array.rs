//! Golly's cell lists, and the affine transformations that scripts apply to them.
//!
//! A list of even length is one-state: it holds x and y for each cell. A list of odd length is
//! multi-state: it holds x, y and a state for each cell, and a last 0 if that makes its length odd.

use super::error::{Result, fail};
use crate::cells::{Cells, check_room_for_list};
use crate::geometry::Point;

/// The memory that one cell of a list takes, here and in the script's own copy, in bytes.
const BYTES_PER_CELL: usize = 96;

pub(super) struct CellArray {
    /// The numbers of the cells, without the padding.
    numbers: Vec<i64>,
    pub is_multistate: bool,
}

impl CellArray {
    pub fn new(is_multistate: bool) -> Self {
        Self { numbers: Vec::new(), is_multistate }
    }

    pub fn from_numbers(mut numbers: Vec<i64>) -> Self {
        let is_multistate = numbers.len() % 2 == 1;
        if is_multistate {
            numbers.truncate(numbers.len() / 3 * 3);
        }
        Self { numbers, is_multistate }
    }

    /// Lists `cells` in reading order, for a rule with this number of `states`.
    pub fn of_cells(cells: &Cells, states: u16) -> Result<Self> {
        let mut array = Self::new(states > 2);
        array.reserve(cells.population())?;
        cells.for_each_run(|run| {
            (0..run.length).for_each(|x| array.push(run.start + Point::X * x, run.state.into()));
        });
        Ok(array)
    }

    /// Makes room for `count` more cells, or fails if the memory would not hold them.
    pub fn reserve(&mut self, count: u64) -> Result {
        check_room_for_list(count.into(), BYTES_PER_CELL)?;
        self.numbers.reserve(count as usize * self.stride() + 1);
        Ok(())
    }

    fn stride(&self) -> usize {
        2 + usize::from(self.is_multistate)
    }

    #[inline]
    pub fn push(&mut self, cell: Point, state: i64) {
        self.numbers.extend_from_slice(&[cell.x, cell.y]);
        if self.is_multistate {
            self.numbers.push(state);
        }
    }

    /// Each cell with its state, which the script may have made any number.
    pub fn cells(&self) -> impl Iterator<Item = (Point, i64)> {
        let cell = |cell: &[i64]| (Point::from_slice(cell), cell.get(2).copied().unwrap_or(1));
        self.numbers.chunks_exact(self.stride()).map(cell)
    }

    pub fn transformed(mut self, transform: Affine) -> Result<Self> {
        let stride = self.stride();
        for cell in self.numbers.chunks_exact_mut(stride) {
            transform.apply(Point::from_slice(cell))?.write_to_slice(cell);
        }
        Ok(self)
    }

    /// The cells of both lists. The result is multi-state if either of them is.
    pub fn joined(mut self, other: Self) -> Self {
        if self.is_multistate == other.is_multistate {
            self.numbers.extend(other.numbers);
            return self;
        }
        let mut both = Self::new(true);
        self.cells().chain(other.cells()).for_each(|(cell, state)| both.push(cell, state));
        both
    }

    /// The list as a script gets it. A list without cells is empty, whichever kind it is.
    pub fn into_numbers(mut self) -> Vec<i64> {
        if self.is_multistate && !self.numbers.is_empty() && self.numbers.len().is_multiple_of(2) {
            self.numbers.push(0);
        }
        self.numbers
    }
}

/// Golly's `x0, y0, axx, axy, ayx, ayy`, in that order.
#[derive(Clone, Copy)]
pub(super) struct Affine(pub [i64; 6]);

impl Affine {
    #[inline]
    fn apply(self, cell: Point) -> Result<Point> {
        let [x0, y0, axx, axy, ayx, ayy] = self.0;
        let row = |offset: i64, by_x: i64, by_y: i64| {
            offset.checked_add(cell.x.checked_mul(by_x)?)?.checked_add(cell.y.checked_mul(by_y)?)
        };
        match (row(x0, axx, axy), row(y0, ayx, ayy)) {
            (Some(x), Some(y)) => Ok(Point::new(x, y)),
            _ => fail("a coordinate does not fit in 64 bits"),
        }
    }
}
