//! Steps rules that are Boolean circuits, with one bit of a vector for each cell.

use fearless_simd::{Level, dispatch};

use super::interpreter::StripInterpreter;
use super::life::step_life;
use super::strip::Strip;
use crate::engine::cpu::buffer::{CellBuffer, HALO};
use crate::geometry::Point;
use crate::rule::{Background, Rule};

#[derive(Clone)]
pub(in crate::engine::cpu) struct BitKernel {
    /// The interpreter of the rule's circuit, or `None` for Life, which is compiled in.
    interpreter: Option<StripInterpreter>,
    background_alternates: bool,
}

impl BitKernel {
    /// Returns `None` unless the rule is a circuit.
    pub fn new(rule: &Rule, instruction_set: Level) -> Option<Self> {
        let interpreter =
            if rule.is_life() { None } else { Some(StripInterpreter::new(rule, instruction_set)?) };
        let background_alternates = rule.background() == Background::Alternating;
        Some(Self { interpreter, background_alternates })
    }

    pub fn cost(&self) -> f64 {
        self.interpreter.as_ref().map_or(1.0, StripInterpreter::cost)
    }

    pub fn run(&mut self, instruction_set: Level, strip: &Strip, buffer: &mut CellBuffer) {
        let reach = strip.step.reach;
        let loaded = strip.rows.start - reach..strip.rows.end + reach;
        let mut rows = (loaded.end - loaded.start) as usize;
        dispatch!(instruction_set, simd => {
            buffer.load_tile(simd, strip.tiles, strip.key, loaded, reach)
        });
        let planes = &mut buffer.planes[..];
        // Tiles hold the difference from the background, but the circuit needs the true cells.
        let mut is_inverted = self.background_alternates && strip.step.starts_inverted;
        if is_inverted {
            planes[0].invert(rows);
        }
        if let Some(interpreter) = &mut self.interpreter {
            interpreter.find_walls(instruction_set, planes, rows - 2);
        }
        let dead_edges = strip.dead_edges();
        let mut corner = strip.area().min() - Point::new(HALO, reach);
        for generation in 0..strip.step.generations {
            strip.prefetch(generation);
            rows -= 2;
            corner.y += 1;
            is_inverted ^= self.background_alternates;
            match &mut self.interpreter {
                None => dispatch!(instruction_set, simd => step_life(simd, &mut planes[0], rows)),
                Some(interpreter) => interpreter.step(instruction_set, planes, rows),
            }
            if let Some(grid) = dead_edges {
                let empty = if is_inverted { u32::MAX } else { 0 };
                let kept = grid.translated(-corner);
                planes.iter_mut().for_each(|plane| plane.fill_outside(kept, rows, empty));
            }
        }
        if is_inverted {
            planes[0].invert(rows);
        }
    }
}
