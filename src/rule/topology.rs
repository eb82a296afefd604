//! Golly's bounded grids: their sizes, and how their edges are joined.

use std::fmt;

use super::parsing::{Parsed, number};
use crate::geometry::{Point, Rect};

/// Golly's limit on the length of a grid's side, in cells.
const MAX_SIDE: u32 = 2_000_000_000;

/// A pair of opposite edges, named by the direction in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    /// The top and bottom edges.
    X,
    /// The left and right edges.
    Y,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    /// Everything beyond an edge is dead.
    Plane,
    /// Leaving by the bottom adds `shift_x` to x, and leaving by the right adds `shift_y` to y.
    Torus { shift_x: i32, shift_y: i32 },
    /// A Klein bottle: one pair of edges is joined in reverse, and perhaps shifted by one cell.
    ///
    /// The shift is the one that Golly runs. Its manual draws the opposite one.
    Klein { twisted: Axis, shifted: bool },
    /// A cross-surface: both pairs of edges are joined in reverse.
    Cross,
    /// The top edge is joined to the left one, and the right to the bottom.
    Sphere,
}

impl Surface {
    pub const TORUS: Self = Self::Torus { shift_x: 0, shift_y: 0 };
}

/// A part of a rectangle that crosses no edge of the grid, from [`Topology::pieces`].
pub(crate) struct GridPiece {
    /// Where the part lies, which may be beyond the grid's edges.
    pub seen_at: Rect,
    /// The cells of the grid that appear there.
    pub cells: Rect,
    /// Whether the cells appear merely moved, and not mirrored, rotated or repeated.
    pub is_translation: bool,
}

/// A grid's size and how its edges are joined. A side of zero is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topology {
    surface: Surface,
    width: u32,
    height: u32,
}

impl Topology {
    pub const UNBOUNDED: Self = Self { surface: Surface::Plane, width: 0, height: 0 };

    /// Checks a grid, and brings it into Golly's canonical form.
    pub fn new(surface: Surface, width: u32, height: u32) -> Parsed<Self> {
        if width.max(height) > MAX_SIDE {
            return Err(format!("a grid's side is at most {MAX_SIDE} cells"));
        }
        let has_unbounded_axis = width == 0 || height == 0;
        let surface = match surface {
            Surface::Plane | Surface::TORUS if width == 0 && height == 0 => Surface::Plane,
            Surface::Plane | Surface::TORUS => surface,
            _ if has_unbounded_axis => {
                return Err("only a plane or a plain torus can have a side of 0".into());
            }
            Surface::Torus { shift_x, shift_y } if shift_x != 0 && shift_y != 0 => {
                return Err("a torus can shift one pair of edges, not both".into());
            }
            Surface::Torus { shift_x, shift_y } => {
                Surface::Torus { shift_x: shift_x % width as i32, shift_y: shift_y % height as i32 }
            }
            Surface::Klein { twisted, shifted } => {
                let length = if twisted == Axis::X { width } else { height };
                Surface::Klein { twisted, shifted: shifted && length % 2 == 0 }
            }
            Surface::Sphere if width != height => return Err("a sphere must be square".into()),
            Surface::Cross | Surface::Sphere => surface,
        };
        Ok(Self { surface, width, height })
    }

    pub fn surface(self) -> Surface {
        self.surface
    }

    /// The width and height in cells, each zero if its axis is unbounded.
    pub fn size(self) -> Point {
        Point::new(self.width.into(), self.height.into())
    }

    pub fn bounded_axes(self) -> glam::BVec2 {
        self.size().cmpgt(Point::ZERO)
    }

    /// The grid's cells, if both axes are bounded.
    pub fn bounded(self) -> Option<Rect> {
        (self.width > 0 && self.height > 0).then(|| self.extent())
    }

    /// The grid's cells, if it is a bounded torus with no shift, whose copies tile the plane.
    pub fn plain_torus(self) -> Option<Rect> {
        self.bounded().filter(|_| self.surface() == Surface::TORUS)
    }

    /// The grid's cells. An unbounded axis reaches as far as coordinates do.
    pub fn extent(self) -> Rect {
        Rect::centred(self.size().map(|side| if side == 0 { Rect::PLANE.width } else { side }))
    }

    /// The cell of the grid that appears at `cell`, or `None` beyond an edge that is not joined.
    ///
    /// `shaders/common/topology.wgsl` has the same function for the GPU.
    pub fn resolve(self, cell: Point) -> Option<Point> {
        let extent = self.extent();
        if extent.contains(cell) {
            return Some(cell);
        }
        let at = cell - extent.min();
        let size = extent.size();
        let laps = at.div_euclid(size);
        let mirror = size - 1 - at;
        let seen = match self.surface {
            Surface::Plane => return None,
            Surface::Torus { shift_x, shift_y } => {
                at + Point::new(laps.y * i64::from(shift_x), laps.x * i64::from(shift_y))
            }
            Surface::Klein { twisted: Axis::X, shifted } if laps.y % 2 != 0 => {
                at.with_x(mirror.x - i64::from(shifted))
            }
            Surface::Klein { twisted: Axis::Y, shifted } if laps.x % 2 != 0 => {
                at.with_y(mirror.y - i64::from(shifted))
            }
            Surface::Klein { .. } => at,
            // Beyond a corner, a cross-surface and a sphere show the corner cell itself.
            Surface::Cross | Surface::Sphere if laps.x != 0 && laps.y != 0 => {
                at.clamp(Point::ZERO, size - 1)
            }
            Surface::Cross if laps.x != 0 => at.with_y(mirror.y),
            Surface::Cross => at.with_x(mirror.x),
            Surface::Sphere if laps.x != 0 => Point::new(at.y, mirror.x),
            Surface::Sphere => Point::new(mirror.y, at.x),
        };
        Some(seen.rem_euclid(size) + extent.min())
    }

    /// Cuts `rect` wherever it crosses an edge of the grid. Parts beyond a dead edge are left out.
    #[inline]
    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = GridPiece> {
        let is_uncut = self.surface == Surface::Plane || self.extent().encloses(rect);
        let inside = self.extent().intersection(rect).filter(|_| is_uncut);
        let uncut = inside.map(|cells| GridPiece { seen_at: cells, cells, is_translation: true });
        uncut.into_iter().chain(if is_uncut { Vec::new() } else { self.pieces_across_edges(rect) })
    }

    fn pieces_across_edges(self, rect: Rect) -> Vec<GridPiece> {
        let grid = self.extent();
        let lap_of = |cell: Point| (cell - grid.min()).div_euclid(grid.size());
        let mut pieces = Vec::new();
        for laps in Rect::spanning(lap_of(rect.min()), lap_of(rect.end() - 1)).cells() {
            // Shifted edges put a seam inside each copy of the grid, at this offset.
            let seam = match self.surface {
                Surface::Torus { shift_x, shift_y } => {
                    -Point::new(laps.y * i64::from(shift_x), laps.x * i64::from(shift_y))
                }
                Surface::Klein { shifted: true, .. } => Point::NEG_ONE,
                _ => Point::ZERO,
            };
            let copy = grid.translated(laps * grid.size());
            let cuts = [copy.min(), copy.min() + seam.rem_euclid(grid.size()), copy.end()];
            for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let min = Point::new(cuts[x].x, cuts[y].y);
                let quarter = Rect::new(min, Point::new(cuts[x + 1].x, cuts[y + 1].y) - min);
                let Some(seen_at) = quarter.intersection(rect) else { continue };
                let [first, last] = [seen_at.min(), seen_at.end() - 1]
                    .map(|cell| self.resolve(cell).expect("joined edges are not dead"));
                let is_translation = last - first + 1 == seen_at.size();
                let cells = Rect::spanning(first, last);
                pieces.push(GridPiece { seen_at, cells, is_translation });
            }
        }
        pieces
    }

    /// The same kind of grid, with each bounded side cut down to at most `side` cells.
    pub fn at_most(self, side: u32) -> Self {
        Self::new(self.surface, self.width.min(side), self.height.min(side))
            .expect("it is as valid as this one")
    }

    /// The same grid with each side at least `side` cells long. The unbounded plane is unchanged.
    pub(super) fn at_least(self, side: u32) -> Self {
        if self == Self::UNBOUNDED {
            return self;
        }
        Self { width: self.width.max(side), height: self.height.max(side), ..self }
    }

    /// Parses what follows the colon in a rule.
    pub(super) fn parse(suffix: &str) -> Parsed<Self> {
        let mut chars = suffix.chars();
        let Some(letter) = chars.next().map(|c| c.to_ascii_uppercase()) else {
            return Ok(Self::UNBOUNDED);
        };
        if !"PTKCS".contains(letter) {
            return Err(format!("a grid starts with P, T, K, C or S, not {letter:?}"));
        }
        let (x, y) = match chars.as_str().split_once(',') {
            Some((x, y)) => (SideSpec::parse(x)?, SideSpec::parse(y)?),
            None => SideSpec::parse(chars.as_str())
                .map(|x| (x, SideSpec { twist: false, shift: 0, ..x }))?,
        };
        let (twisted, along, across) = if x.twist { (Axis::X, x, y) } else { (Axis::Y, y, x) };
        let surface = match letter {
            'K' if across.twist => return Err("a Klein bottle twists one pair of edges".into()),
            'K' if across.shift != 0 => return Err("the shift must be on the twisted edges".into()),
            'K' => Surface::Klein { twisted, shifted: along.shift != 0 },
            _ if x.twist || y.twist => return Err("only a Klein bottle (K) takes a *".into()),
            'T' => Surface::Torus { shift_x: x.shift, shift_y: y.shift },
            _ if x.shift != 0 || y.shift != 0 => {
                return Err("only a torus or a Klein bottle takes a shift".into());
            }
            'P' => Surface::Plane,
            'C' => Surface::Cross,
            _ => Surface::Sphere,
        };
        Self::new(surface, x.length, y.length)
    }
}

/// One side of a grid as it is written: `30`, `30+5` or `30*+1`.
#[derive(Clone, Copy)]
struct SideSpec {
    length: u32,
    twist: bool,
    shift: i32,
}

impl SideSpec {
    fn parse(text: &str) -> Parsed<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = match shift {
            "" => 0,
            _ => shift.parse().map_err(|_| format!("{shift:?} is not a shift, such as +5"))?,
        };
        let bare = length.strip_suffix('*');
        let length = number(bare.unwrap_or(length), 0..=MAX_SIDE, "a grid's side")?;
        Ok(Self { length, twist: bare.is_some(), shift })
    }
}

/// Prints the suffix of a rule, including its colon.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { surface, width, height } = *self;
        let shift = |by: i32| if by == 0 { String::new() } else { format!("{by:+}") };
        match surface {
            Surface::Plane if *self == Self::UNBOUNDED => Ok(()),
            Surface::Plane => write!(f, ":P{width},{height}"),
            Surface::Torus { shift_x, shift_y } => {
                write!(f, ":T{width}{},{height}{}", shift(shift_x), shift(shift_y))
            }
            Surface::Klein { twisted: Axis::X, shifted } => {
                write!(f, ":K{width}*{},{height}", shift(shifted.into()))
            }
            Surface::Klein { twisted: Axis::Y, shifted } => {
                write!(f, ":K{width},{height}*{}", shift(shifted.into()))
            }
            Surface::Cross => write!(f, ":C{width},{height}"),
            Surface::Sphere => write!(f, ":S{width}"),
        }
    }
}
