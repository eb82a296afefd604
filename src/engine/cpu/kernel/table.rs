//! Steps a rule table or a Super rule by looking up each cell.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::byte_cells::{BLOCK, ByteCells};
use crate::engine::circuits::Stages;
use crate::geometry::Point;
use crate::progress::{Cancelled, Progress};
use crate::rule::{CachedMatcher, Rule};

/// The most cells of a block that are looked up one by one. If no more than this are near an
/// occupied cell, as along a thin tape, that is quicker than looking up the whole block.
const FEW_CELLS: u32 = 12;

#[derive(Clone)]
enum TableLookup {
    Tree(Arc<Stages>),
    Matcher(CachedMatcher),
}

#[derive(Clone)]
pub(super) struct TableKernel {
    lookup: TableLookup,
    /// The offsets from a cell of the cells that its next state depends on.
    inputs: Vec<Point>,
    planes: usize,
}

impl TableKernel {
    pub fn new(rule: &Rule) -> Self {
        let planes = rule.planes() as usize;
        let (lookup, inputs) = match (rule.tree(), rule.matcher()) {
            (Some(tree), _) => (TableLookup::Tree(Stages::new(tree, planes).into()), tree.inputs()),
            (None, matcher) => {
                let matcher = matcher.expect("a table without a tree has a matcher");
                (TableLookup::Matcher(CachedMatcher::new(matcher)), matcher.inputs())
            }
        };
        Self { lookup, inputs: inputs.into(), planes }
    }

    pub fn step(
        &mut self,
        instruction_set: Level,
        from: &ByteCells,
        to: &mut ByteCells,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let offset = |input: &Point| (input.x + 1) as usize * from.pitch + (input.y + 1) as usize;
        let offsets: Vec<usize> = self.inputs.iter().map(offset).collect();
        let planes = self.planes;
        let blocks = to.length().div_ceil(BLOCK);
        dispatch!(instruction_set, simd => {
            let (next_blocks, _) = to.bytes.as_chunks_mut::<BLOCK>();
            for (number, next) in next_blocks[..blocks].iter_mut().enumerate() {
                let mut inputs = [&[0; BLOCK]; 9];
                let mut any = u8x64::splat(simd, 0);
                for (input, offset) in inputs.iter_mut().zip(&offsets) {
                    let bytes = &from.bytes[number * BLOCK + offset..];
                    *input = bytes.first_chunk().expect("the bytes are padded");
                    any |= u8x64::load_array_ref(simd, input);
                }
                // Empty space stays empty.
                *next = [0; BLOCK];
                let mut occupied = !any.simd_eq(0).to_bitmask();
                match &self.lookup {
                    TableLookup::Tree(stages) if occupied.count_ones() > FEW_CELLS => {
                        look_up_block(stages, planes, &inputs, next);
                        continue;
                    }
                    TableLookup::Tree(_) => {}
                    TableLookup::Matcher(_) => progress.check()?,
                }
                while occupied != 0 {
                    let cell = occupied.trailing_zeros() as usize;
                    occupied &= occupied - 1;
                    next[cell] = match &mut self.lookup {
                        TableLookup::Tree(stages) => look_up_cell(stages, planes, &inputs, cell),
                        TableLookup::Matcher(cache) => cache.next(inputs.map(|input| input[cell])),
                    };
                }
            }
            Ok(())
        })
    }
}

#[inline(always)]
fn look_up_cell(stages: &Stages, planes: usize, inputs: &[&[u8; BLOCK]; 9], cell: usize) -> u8 {
    let mut node = 0;
    for levels in &stages.levels {
        let states = inputs[levels.clone()].iter().map(|input| usize::from(input[cell]));
        let key = states.rfold(0, |key, state| key << planes | state);
        node = stages.branches[node as usize + key];
    }
    node as u8
}

/// Looks up a whole block one stage at a time, so that the loads for its cells overlap.
#[inline(always)]
fn look_up_block(
    stages: &Stages,
    planes: usize,
    inputs: &[&[u8; BLOCK]; 9],
    next: &mut [u8; BLOCK],
) {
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
