//! Steps rules that are no circuits, with one byte for each cell.

use fearless_simd::{Level, dispatch};

use super::Strip;
use super::ranged::RangedKernel;
use super::table::TableKernel;
use crate::engine::cpu::buffer::{Buffer, BufferPlane, HALO, MOST_ROWS, WIDTH};
use crate::engine::cpu::tile::WORDS;
use crate::geometry::{Point, Rect};
use crate::progress::{Cancelled, Progress};
use crate::rule::{Background, Rule};

/// Loops go over whole blocks of so many cells, so that none ends in scalar code.
pub(super) const BLOCK: usize = 64;

/// The states of a rectangle of cells, column by column.
#[derive(Clone)]
pub(super) struct States {
    pub area: Rect,
    /// The distance from one column to the next. It stays the same while the area shrinks.
    pub pitch: usize,
    /// After the last column come more bytes, which loops may read and write.
    pub bytes: Vec<u8>,
}

impl States {
    fn empty() -> Self {
        Self { area: Rect::centred(Point::ZERO), pitch: 0, bytes: Vec::new() }
    }

    fn reshape(&mut self, area: Rect, pitch: usize) {
        (self.area, self.pitch) = (area, pitch);
        let length = (area.width as usize + 2) * pitch + 2 * BLOCK;
        self.bytes.resize(length.max(self.bytes.len()), 0);
    }

    /// The number of bytes from the first cell to the last.
    pub fn length(&self) -> usize {
        (self.area.width as usize - 1) * self.pitch + self.area.height as usize
    }

    /// Takes the cells of `part` from a buffer whose top-left cell is that of `part`.
    #[inline(always)]
    fn unpack(&mut self, buffer: &Buffer, part: Rect) {
        let first = (part.min() - self.area.min()).as_usizevec2();
        for x in 0..part.width as usize {
            let states =
                &mut self.bytes[(first.x + x) * self.pitch + first.y..][..part.height as usize];
            states.fill(0);
            for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
                for (state, word) in states.iter_mut().zip(&columns[x % WORDS]) {
                    *state |= ((word >> (x / WORDS) & 1) << bit) as u8;
                }
            }
        }
    }

    /// Puts all the cells in the buffer, from its column [`HALO`] on, and clears so many `rows` around them.
    #[inline(always)]
    fn pack(&self, buffer: &mut Buffer, rows: usize) {
        for (bit, BufferPlane(columns)) in buffer.planes.iter_mut().enumerate() {
            columns.iter_mut().for_each(|column| column[..rows].fill(0));
            for x in 0..self.area.width as usize {
                let states = &self.bytes[x * self.pitch..][..self.area.height as usize];
                let shift = (x + HALO as usize) / WORDS;
                for (word, &state) in columns[x % WORDS].iter_mut().zip(states) {
                    *word |= (u32::from(state) >> bit & 1) << shift;
                }
            }
        }
    }

    /// Swaps the states of a rule that has two.
    #[inline(always)]
    fn invert(&mut self) {
        let length = self.length();
        self.bytes[..length].iter_mut().for_each(|state| *state ^= 1);
    }

    fn clear_outside(&mut self, grid: Rect) {
        let kept = grid.translated(-self.area.min());
        let [top, bottom] = [kept.y, kept.end().y].map(|y| y.clamp(0, self.area.height) as usize);
        for (x, column) in (0..self.area.width).zip(self.bytes.chunks_mut(self.pitch)) {
            let top = if (kept.x..kept.end().x).contains(&x) { top } else { bottom };
            column[..top].fill(0);
            column[bottom..].fill(0);
        }
    }
}

#[derive(Clone)]
enum Method {
    Ranged(RangedKernel),
    Table(TableKernel),
}

#[derive(Clone)]
pub(in crate::engine::cpu) struct ByteKernel {
    method: Method,
    range: i64,
    background: Background,
    current: States,
    next: States,
}

impl ByteKernel {
    pub fn new(rule: &Rule) -> Self {
        let method = match rule.ranged() {
            Some(ranged) => Method::Ranged(RangedKernel::new(rule, ranged)),
            None => Method::Table(TableKernel::new(rule)),
        };
        // A tree is made for the cells as they are stored, so only counts need the true ones.
        let background = rule.ranged().map_or(Background::Dead, |_| rule.background());
        Self {
            method,
            range: rule.range().into(),
            background,
            current: States::empty(),
            next: States::empty(),
        }
    }

    /// Longer steps unpack the cells less often and let more oscillators sleep, but each generation
    /// widens the border that must be computed too.
    pub fn longest_step(&self) -> u64 {
        match self.range {
            ..=2 => 8,
            3..=5 => 4,
            6..=64 => 2,
            _ => 1,
        }
    }

    pub fn cost(&self) -> f64 {
        match &self.method {
            Method::Ranged(kernel) => kernel.cost(),
            Method::Table(_) => 100.0,
        }
    }

    pub fn run(
        &mut self,
        instruction_set: Level,
        strip: &Strip,
        buffer: &mut Buffer,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let inside = strip.area().intersection(strip.tiles.topology.extent());
        let loaded = inside
            .expect("only rows of the grid are woken")
            .expanded(Point::splat(strip.step.reach));
        self.current.reshape(loaded, loaded.height as usize);
        dispatch!(instruction_set, _ => {
            for x in (0..loaded.width).step_by(WIDTH as usize) {
                for y in (0..loaded.height).step_by(MOST_ROWS) {
                    let most = Rect::new(loaded.min() + Point::new(x, y), Point::new(WIDTH, MOST_ROWS as i64));
                    let part = most.intersection(loaded).expect("it starts inside");
                    buffer.load(strip.tiles, part.min(), part);
                    self.current.unpack(buffer, part);
                }
            }
        });
        let mut is_inverted = self.background != Background::Dead && strip.step.starts_inverted;
        if is_inverted {
            self.current.invert();
        }
        for _ in 0..strip.step.generations {
            self.next
                .reshape(self.current.area.expanded(Point::splat(-self.range)), self.current.pitch);
            match &mut self.method {
                Method::Ranged(kernel) => {
                    kernel.step(instruction_set, &self.current, &mut self.next, progress)?
                }
                Method::Table(kernel) => {
                    kernel.step(instruction_set, &self.current, &mut self.next, progress)?
                }
            }
            std::mem::swap(&mut self.current, &mut self.next);
            is_inverted ^= self.background == Background::Alternating;
            if let Some(grid) = strip.dead_edges() {
                self.current.clear_outside(grid);
            }
        }
        if is_inverted {
            self.current.invert();
        }
        dispatch!(instruction_set, _ => self.current.pack(buffer, strip.area().height as usize));
        Ok(())
    }
}
