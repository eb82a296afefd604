//! Steps rules that are not circuits, with one byte for each cell.

use fearless_simd::{Level, dispatch};

use super::byte_cells::ByteCells;
use super::ltl::LtlKernel;
use super::strip::Strip;
use super::table::TableKernel;
use crate::engine::cpu::buffer::{CellBuffer, PADDED_ROWS, WIDTH};
use crate::geometry::{Point, Rect};
use crate::progress::{Cancelled, Progress};
use crate::rule::{Background, Rule};

#[derive(Clone)]
enum ByteMethod {
    LargerThanLife(LtlKernel),
    Table(TableKernel),
}

#[derive(Clone)]
pub(in crate::engine::cpu) struct ByteKernel {
    method: ByteMethod,
    range: i64,
    background: Background,
    current: ByteCells,
    next: ByteCells,
}

impl ByteKernel {
    pub fn new(rule: &Rule) -> Self {
        let method = match rule.ltl() {
            Some(ltl) => ByteMethod::LargerThanLife(LtlKernel::new(rule, ltl)),
            None => ByteMethod::Table(TableKernel::new(rule)),
        };
        Self {
            method,
            range: rule.range().into(),
            background: rule.background(),
            current: ByteCells::empty(),
            next: ByteCells::empty(),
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
            ByteMethod::LargerThanLife(kernel) => kernel.cost(),
            ByteMethod::Table(_) => 100.0,
        }
    }

    pub fn run(
        &mut self,
        instruction_set: Level,
        strip: &Strip,
        buffer: &mut CellBuffer,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let inside = strip.area().intersection(strip.tiles.topology.extent());
        let inside = inside.expect("only rows of the grid are woken");
        let loaded = inside.expanded(Point::splat(strip.step.reach));
        self.current.reshape(loaded, loaded.height as usize);
        dispatch!(instruction_set, simd => {
            for x in (0..loaded.width).step_by(WIDTH as usize) {
                for y in (0..loaded.height).step_by(PADDED_ROWS) {
                    let corner = loaded.min() + Point::new(x, y);
                    let capacity = Rect::new(corner, Point::new(WIDTH, PADDED_ROWS as i64));
                    let part = capacity.intersection(loaded).expect("it starts inside");
                    buffer.load(strip.tiles, part.min(), part);
                    self.current.unpack(simd, buffer, part);
                }
            }
        });
        // Tiles hold the difference from the background. A decision tree is built for that form,
        // so only Larger than Life needs the true cells.
        let mut is_inverted =
            strip.step.starts_inverted && matches!(self.method, ByteMethod::LargerThanLife(_));
        if is_inverted {
            self.current.invert();
        }
        for _ in 0..strip.step.generations {
            let Self { method, current, next, .. } = self;
            next.reshape(current.area.expanded(Point::splat(-self.range)), current.pitch);
            match method {
                ByteMethod::LargerThanLife(ltl) => {
                    ltl.step(instruction_set, current, next, progress)
                }
                ByteMethod::Table(table) => table.step(instruction_set, current, next, progress),
            }?;
            std::mem::swap(current, next);
            is_inverted ^= self.background == Background::Alternating;
            if let Some(grid) = strip.dead_edges() {
                self.current.clear_outside(grid);
            }
        }
        if is_inverted {
            self.current.invert();
        }
        dispatch!(instruction_set, simd => self.current.pack(simd, buffer));
        Ok(())
    }
}
