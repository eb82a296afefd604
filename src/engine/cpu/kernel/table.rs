//! Steps a rule table or a Super rule by looking up each cell.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::states::{BLOCK, States};
use crate::engine::stages::Stages;
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::rule::{CachedMatcher, Rule};

#[derive(Clone)]
enum Method {
    Tree(Arc<Stages>),
    Matcher(CachedMatcher),
}

#[derive(Clone)]
pub(super) struct TableKernel {
    method: Method,
    /// The cells that the next state depends on, counted from the centre.
    inputs: Vec<Point>,
    planes: usize,
}

impl TableKernel {
    pub fn new(rule: &Rule) -> Self {
        let planes = rule.planes() as usize;
        let (method, inputs) = match (rule.tree(), rule.matcher()) {
            (Some(tree), _) => (Method::Tree(Stages::new(tree, planes).into()), tree.inputs()),
            (None, matcher) => {
                let matcher = matcher.expect("a table without a tree has a matcher");
                (Method::Matcher(CachedMatcher::new(matcher)), matcher.inputs())
            }
        };
        Self { method, inputs: inputs.into(), planes }
    }

    pub fn step(
        &mut self,
        instruction_set: Level,
        from: &States,
        to: &mut States,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let place = |input: &Point| (input.x + 1) as usize * from.pitch + (input.y + 1) as usize;
        let places: Vec<usize> = self.inputs.iter().map(place).collect();
        let blocks = to.length().div_ceil(BLOCK);
        dispatch!(instruction_set, _ => {
            for (number, next) in to.bytes.as_chunks_mut::<BLOCK>().0[..blocks].iter_mut().enumerate() {
                let mut inputs = [&[0; BLOCK]; 9];
                let mut any = [0; BLOCK];
                for (input, place) in inputs.iter_mut().zip(&places) {
                    *input = from.bytes[number * BLOCK + place..].first_chunk().expect("the bytes are padded");
                    any.iter_mut().zip(*input).for_each(|(any, state)| *any |= state);
                }
                // Empty space stays empty.
                *next = [0; BLOCK];
                if any == *next {
                    continue;
                }
                match &mut self.method {
                    Method::Tree(stages) => look_up(stages, self.planes, &inputs, next),
                    Method::Matcher(matcher) => {
                        progress.check()?;
                        for (cell, next) in next.iter_mut().enumerate() {
                            *next = matcher.next(inputs.map(|input| input[cell]));
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

/// Passes a block of cells through one stage after another, so that their loads overlap.
#[inline(always)]
fn look_up(stages: &Stages, planes: usize, inputs: &[&[u8; BLOCK]; 9], next: &mut [u8; BLOCK]) {
    let mut nodes = [0_u32; BLOCK];
    for levels in &stages.levels {
        let mut keys = [0_u16; BLOCK];
        for (position, states) in inputs[levels.clone()].iter().enumerate() {
            for (key, &state) in keys.iter_mut().zip(*states) {
                *key |= u16::from(state) << (position * planes);
            }
        }
        for (node, key) in nodes.iter_mut().zip(keys) {
            *node = stages.branches[*node as usize + usize::from(key)];
        }
    }
    next.iter_mut().zip(nodes).for_each(|(state, node)| *state = node as u8);
}
