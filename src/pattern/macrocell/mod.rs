//! Golly's macrocell files: a quadtree in which equal squares are written once.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use super::builder::{check_memory, check_size};
use super::cells::Cells;
use super::chunk::CHUNK;
use super::draft::{Draft, split_tag};
use super::lines::Lines;
use super::{Pattern, PatternError};
use crate::geometry::{Point, Rect};

/// A two-state leaf is 8×8 cells, and any other 2×2.
const BITMAP_LEVEL: u32 = 3;
/// The root's side must fit the coordinates, with room to add two of them.
const MAX_LEVEL: u32 = 61;
/// North-west, north-east, south-west, south-east.
const QUARTERS: [Point; 4] = [Point::ZERO, Point::X, Point::Y, Point::ONE];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    /// Rows from the top, the lowest bit leftmost.
    Bitmap([u8; 8]),
    States([u8; 4]),
    /// Node numbers, which count from 1. 0 is an empty square.
    Quarters([u32; 4]),
}

struct Node {
    level: u32,
    content: Content,
    /// Relative to the node's corner. Known before anything is expanded.
    bounds: Option<Rect>,
    /// The most chunks that its cells can take.
    chunks: u64,
}

/// The top-left cell of a root: that of its south-east quarter is (0, 1).
fn root_corner(level: u32) -> Point {
    Point::Y - Point::splat(1 << (level - 1))
}

pub(super) fn read(lines: &mut Lines) -> Result<Draft, PatternError> {
    let mut draft = Draft::default();
    let mut tree = Tree(Vec::new());
    while let Some(line) = lines.next()? {
        let text = line.text();
        if text.starts_with('#') {
            match split_tag(&text) {
                (Some('R'), rule) => draft.set_rule(rule, &line)?,
                (Some('G'), generation) => draft.set_generation(generation, &line)?,
                (Some('N'), name) => draft.info_for(&line)?.add_name(name),
                (Some('O'), author) => draft.info_for(&line)?.add_author(author),
                (_, comment) => draft.info_for(&line)?.add_labelled(comment),
            }
        } else if !text.is_empty() && !text.starts_with('[') {
            tree.add(&text).map_err(|message| line.error(message))?;
        }
    }
    if let Some(root @ Node { bounds: Some(bounds), .. }) = tree.0.last() {
        let corner = root_corner(root.level);
        check_size(bounds.translated(corner)).map_err(PatternError::new)?;
        check_memory(root.chunks).map_err(PatternError::new)?;
        tree.expand(root, Point::ZERO, &mut draft.cells);
        draft.cells.translate(corner);
    }
    Ok(draft)
}

struct Tree(Vec<Node>);

impl Tree {
    fn node(&self, number: u32) -> Option<&Node> {
        self.0.get((number as usize).checked_sub(1)?)
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let (level, content) = match text.starts_with(['.', '*', '$']) {
            true => (BITMAP_LEVEL, Content::Bitmap(parse_bitmap(text)?)),
            false => self.parse_node(text)?,
        };
        let parts: Vec<Option<Rect>> = match content {
            Content::Bitmap(rows) => (0..).zip(rows).map(|(y, row)| row_bounds(row, y)).collect(),
            Content::States(states) => (states.into_iter().zip(QUARTERS))
                .map(|(state, cell)| (state != 0).then(|| Rect::spanning(cell, cell)))
                .collect(),
            Content::Quarters(numbers) => (numbers.into_iter().zip(QUARTERS))
                .map(|(n, at)| Some(self.node(n)?.bounds?.translated(at << (level - 1))))
                .collect(),
        };
        let bounds = parts.into_iter().flatten().reduce(Rect::union);
        let chunks = match content {
            Content::Quarters(numbers) if 1_i64 << level > CHUNK.y => {
                let quarters = numbers.into_iter().filter_map(|number| self.node(number));
                let sum = quarters.fold(0, |sum, quarter| quarter.chunks.saturating_add(sum));
                if 1_i64 << level > CHUNK.x { sum } else { sum.min((1 << level) / CHUNK.y as u64) }
            }
            _ => bounds.is_some().into(),
        };
        self.0.push(Node { level, content, bounds, chunks });
        Ok(())
    }

    fn parse_node(&self, text: &str) -> Result<(u32, Content), String> {
        let numbers: Result<Vec<u32>, _> =
            text.split_whitespace().take(6).map(str::parse).collect();
        let Ok(&[level @ 1..=u32::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err("expected a level and four nodes, or a leaf drawn in . * and $".into());
        };
        let quarters = [nw, ne, sw, se];
        if level > MAX_LEVEL {
            return Err(format!("a square of side 2^{level} is larger than any grid"));
        } else if level == 1 {
            if quarters.iter().any(|&state| state > 255) {
                return Err("a cell's state is above 255".into());
            }
            return Ok((level, Content::States(quarters.map(|state| state as u8))));
        }
        for number in quarters.into_iter().filter(|&number| number != 0) {
            let node = self.node(number).ok_or(format!("node {number} is not defined yet"))?;
            if node.level + 1 != level {
                return Err(format!("node {number} is not a quarter of a level {level} square"));
            }
        }
        Ok((level, Content::Quarters(quarters)))
    }

    fn expand(&self, node: &Node, corner: Point, cells: &mut Cells) {
        match node.content {
            _ if node.bounds.is_none() => {}
            Content::Bitmap(rows) => {
                for (y, row) in (corner.y..).zip(rows).filter(|&(_, row)| row != 0) {
                    cells.set_word(corner.with_y(y), u128::from(row) << (corner.x % CHUNK.x), 1);
                }
            }
            Content::States(states) => {
                for (state, at) in states.into_iter().zip(QUARTERS).filter(|cell| cell.0 != 0) {
                    cells.set(corner + at, state);
                }
            }
            Content::Quarters(numbers) => {
                for (number, at) in numbers.into_iter().zip(QUARTERS) {
                    if let Some(quarter) = self.node(number) {
                        self.expand(quarter, corner + (at << quarter.level), cells);
                    }
                }
            }
        }
    }
}

fn row_bounds(row: u8, y: i64) -> Option<Rect> {
    let last = Point::new(row.checked_ilog2()?.into(), y);
    Some(Rect::spanning(last.with_x(row.trailing_zeros().into()), last))
}

fn parse_bitmap(text: &str) -> Result<[u8; 8], String> {
    let mut rows = [0; 8];
    for (y, row) in text.split('$').enumerate() {
        for (x, c) in row.chars().enumerate() {
            match c {
                '.' => {}
                '*' if x < 8 && y < 8 => rows[y] |= 1 << x,
                _ => return Err("a leaf is at most 8×8 cells, drawn in . * and $".into()),
            }
        }
    }
    Ok(rows)
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "[M2] (lifescope {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    for comment in pattern.info.labelled() {
        writeln!(out, "#C {comment}")?;
    }
    let Some(bounds) = pattern.cells.bounds() else { return Ok(()) };
    let holds =
        |level: &u32| Rect::new(root_corner(*level), Point::splat(1 << level)).encloses(bounds);
    // From level 8 up, a root's corner lines up with chunks that start at (0, 1).
    let root_level = (8..=MAX_LEVEL).find(holds).expect("coordinates are limited");
    let corner = root_corner(root_level);

    let mut writer = Writer { out, numbers: HashMap::new() };
    let mut squares = BTreeMap::new();
    for (at, chunk) in pattern.cells.chunks_from(corner).1 {
        let mut piece = Cells::default();
        piece.insert_chunk(Point::ZERO, chunk);
        // An empty piece may lie outside the root.
        if piece.chunk_count() == 0 {
            continue;
        }
        for x in (0..CHUNK.x).step_by(CHUNK.y as usize) {
            let level = CHUNK.y.ilog2();
            let number = writer.square(&piece, Point::X * x, level, pattern.rule.states() == 2)?;
            squares.insert(((at - corner + Point::X * x) >> level).to_array(), number);
        }
    }
    for level in CHUNK.y.ilog2() + 1..=root_level {
        let mut parents: BTreeMap<[i64; 2], [u32; 4]> = BTreeMap::new();
        for ([x, y], number) in squares {
            parents.entry([x / 2, y / 2]).or_default()[(y % 2 * 2 + x % 2) as usize] = number;
        }
        squares = BTreeMap::new();
        for (place, quarters) in parents {
            squares.insert(place, writer.number(level, Content::Quarters(quarters))?);
        }
    }
    Ok(())
}

/// Writes each node the first time that it is met.
struct Writer<W> {
    out: W,
    numbers: HashMap<Content, u32>,
}

impl<W: Write> Writer<W> {
    fn square(
        &mut self,
        cells: &Cells,
        corner: Point,
        level: u32,
        two_states: bool,
    ) -> io::Result<u32> {
        let content = if two_states && level == BITMAP_LEVEL {
            let row = |y| (0..8).fold(0, |row, x| row | cells.get(corner + Point::new(x, y)) << x);
            Content::Bitmap(std::array::from_fn(|y| row(y as i64)))
        } else if level == 1 {
            Content::States(QUARTERS.map(|at| cells.get(corner + at)))
        } else {
            let mut numbers = [0; 4];
            for (number, at) in numbers.iter_mut().zip(QUARTERS) {
                *number =
                    self.square(cells, corner + (at << (level - 1)), level - 1, two_states)?;
            }
            Content::Quarters(numbers)
        };
        self.number(level, content)
    }

    fn number(&mut self, level: u32, content: Content) -> io::Result<u32> {
        use Content::{Bitmap, Quarters, States};
        if [Bitmap([0; 8]), States([0; 4]), Quarters([0; 4])].contains(&content) {
            return Ok(0);
        } else if let Some(&number) = self.numbers.get(&content) {
            return Ok(number);
        }
        match content {
            Bitmap(rows) => {
                let mut text = Vec::new();
                for row in rows {
                    let width = u8::BITS - row.leading_zeros();
                    text.extend((0..width).map(|x| b".*"[usize::from(row >> x & 1)]));
                    text.push(b'$');
                }
                text.push(b'\n');
                self.out.write_all(&text)?;
            }
            States([nw, ne, sw, se]) => writeln!(self.out, "1 {nw} {ne} {sw} {se}")?,
            Quarters([nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        let number = self.numbers.len() as u32 + 1;
        self.numbers.insert(content, number);
        Ok(number)
    }
}
