//! Steps rules that are no circuits, with one byte for each cell.

use fearless_simd::{Level, dispatch};

use super::ltl::LtlKernel;
use super::states::States;
use super::strip::Strip;
use super::table::TableKernel;
use crate::engine::cpu::buffer::{Buffer, PADDED_ROWS, WIDTH};
use crate::geometry::{Point, Rect};
use crate::progress::{Cancelled, Progress};
use crate::rule::{Background, Rule};

#[derive(Clone)]
enum Method {
    LargerThanLife(LtlKernel),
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
        let method = match rule.ltl() {
            Some(ltl) => Method::LargerThanLife(LtlKernel::new(rule, ltl)),
            None => Method::Table(TableKernel::new(rule)),
        };
        Self {
            method,
            range: rule.range().into(),
            background: rule.background(),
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
            Method::LargerThanLife(kernel) => kernel.cost(),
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
        dispatch!(instruction_set, simd => {
            for x in (0..loaded.width).step_by(WIDTH as usize) {
                for y in (0..loaded.height).step_by(PADDED_ROWS) {
                    let most = Rect::new(loaded.min() + Point::new(x, y), Point::new(WIDTH, PADDED_ROWS as i64));
                    let part = most.intersection(loaded).expect("it starts inside");
                    buffer.load(strip.tiles, part.min(), part);
                    self.current.unpack(simd, buffer, part);
                }
            }
        });
        // A tree is made for the cells as they are stored, so only counts need the true ones.
        let mut is_inverted =
            strip.step.starts_inverted && matches!(self.method, Method::LargerThanLife(_));
        if is_inverted {
            self.current.invert();
        }
        for _ in 0..strip.step.generations {
            self.next
                .reshape(self.current.area.expanded(Point::splat(-self.range)), self.current.pitch);
            match &mut self.method {
                Method::LargerThanLife(kernel) => {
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
        dispatch!(instruction_set, simd => self.current.pack(simd, buffer));
        Ok(())
    }
}
