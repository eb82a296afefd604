//! Points and rectangles in Golly's coordinates: x points right and y points down.

/// The position of a cell, or the displacement from one cell to another.
pub(crate) type Point = glam::I64Vec2;

/// The largest coordinate of a cell. The sum of any two distances between cells fits an `i64`.
pub(crate) const MAX_COORDINATE: i64 = (1 << 61) - 1;

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: i64,
    /// The number of rows.
    pub height: i64,
}

impl Rect {
    pub(crate) const EMPTY: Self = Self { x: 0, y: 0, width: 0, height: 0 };

    /// The rectangle of all cells whose coordinates are within [`MAX_COORDINATE`].
    pub(crate) const PLANE: Self = Self {
        x: -MAX_COORDINATE,
        y: -MAX_COORDINATE,
        width: 2 * MAX_COORDINATE + 1,
        height: 2 * MAX_COORDINATE + 1,
    };

    pub(crate) fn new(min: Point, size: Point) -> Self {
        Self { x: min.x, y: min.y, width: size.x, height: size.y }
    }

    pub(crate) fn of_cell(cell: Point) -> Self {
        Self::new(cell, Point::ONE)
    }

    /// The smallest rectangle that holds both cells.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.min(b), (a - b).abs() + 1)
    }

    /// A rectangle about the origin, placed as Golly places a bounded grid.
    pub(crate) fn centred(size: Point) -> Self {
        Self::new(-(size / 2), size)
    }

    /// The top-left cell.
    pub(crate) fn min(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The cell just beyond the bottom-right one.
    pub(crate) fn end(self) -> Point {
        self.min() + self.size()
    }

    pub(crate) fn size(self) -> Point {
        Point::new(self.width, self.height)
    }

    /// The left column, the top row, the width and the height.
    pub(crate) fn to_array(self) -> [i64; 4] {
        [self.x, self.y, self.width, self.height]
    }

    pub(crate) fn area(self) -> u64 {
        (self.width as u64).saturating_mul(self.height as u64)
    }

    pub(crate) fn contains(self, cell: Point) -> bool {
        cell.cmpge(self.min()).all() && cell.cmplt(self.end()).all()
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        other.min().cmpge(self.min()).all() && other.end().cmple(self.end()).all()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let min = self.min().min(other.min());
        Self::new(min, self.end().max(other.end()) - min)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let min = self.min().max(other.min());
        let end = self.end().min(other.end());
        end.cmpgt(min).all().then(|| Self::new(min, end - min))
    }

    /// Up to four rectangles that do not overlap, and together hold the cells that are not in `hole`.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = self.intersection(hole).unwrap_or(Self { height: 0, ..self });
        let above = Self { height: hole.y - self.y, ..self };
        let left = Self { x: self.x, width: hole.x - self.x, ..hole };
        let right = Self { x: hole.end().x, width: self.end().x - hole.end().x, ..hole };
        let below = Self { y: hole.end().y, height: self.end().y - hole.end().y, ..self };
        [above, left, right, below].into_iter().filter(|rect| rect.area() > 0)
    }

    /// The intersection with `limits`, for a rectangle from a caller, which may hold any numbers.
    pub(crate) fn clamped_to(self, limits: Self) -> Option<Self> {
        let min = self.min().max(limits.min());
        let end = self.min().saturating_add(self.size()).min(limits.end());
        end.cmpgt(min).all().then(|| Self::new(min, end - min))
    }

    pub(crate) fn translated(self, by: Point) -> Self {
        Self::new(self.min() + by, self.size())
    }

    pub(crate) fn expanded(self, by: Point) -> Self {
        Self::new(self.min() - by, self.size() + 2 * by)
    }

    /// Wraps `cell` into the rectangle, as on a torus.
    pub(crate) fn wrap(self, cell: Point) -> Point {
        self.min() + (cell - self.min()).rem_euclid(self.size())
    }

    /// The squares of side 2^`level` that the rectangle touches, in units of those squares.
    pub(crate) fn coarsened(self, level: u32) -> Self {
        Self::spanning(self.min() >> level, (self.end() - 1) >> level)
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Point> {
        let Self { x, y, width, height } = self;
        (y..y + height).flat_map(move |y| (x..x + width).map(move |x| Point::new(x, y)))
    }
}

/// One of the eight symmetries of a square: an optional transposition, then optional mirrors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub transpose: bool,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Orientation {
    pub const IDENTITY: Self = Self { transpose: false, flip_x: false, flip_y: false };
    pub const FLIP_X: Self = Self { flip_x: true, ..Self::IDENTITY };
    pub const FLIP_Y: Self = Self { flip_y: true, ..Self::IDENTITY };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|i| Self { transpose: i & 4 != 0, flip_x: i & 1 != 0, flip_y: i & 2 != 0 })
    }

    /// The size of a rectangle after it is put in this orientation.
    pub fn size(self, size: Point) -> Point {
        if self.transpose { Point::new(size.y, size.x) } else { size }
    }

    /// Where `cell` goes in a rectangle of this `size`. Positions count from the top left corner.
    pub fn apply(self, cell: Point, size: Point) -> Point {
        let cell = self.size(cell);
        let last = self.size(size) - 1;
        Point::new(
            if self.flip_x { last.x - cell.x } else { cell.x },
            if self.flip_y { last.y - cell.y } else { cell.y },
        )
    }
}
