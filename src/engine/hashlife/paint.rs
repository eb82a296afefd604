//! Fills the view's texels from a quadtree, at a cost that follows the texels.

use bytemuck::Zeroable;
use glam::Vec4;

use crate::cells::{PLANE_LEVEL, Quadtree, for_each_sum};
use crate::engine::texels::{FULLEST_LEVEL, Texel};
use crate::engine::{Detail, Texels};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;

/// Texels count from a multiple of 2 to this power, so that their numbers fit a shader's integers.
const REACH_LEVEL: u32 = 20;

/// The cell from which the texels of these `cells` count.
pub(in crate::engine) fn origin_for(cells: Rect, level: u32) -> Point {
    let unit = (level + REACH_LEVEL).min(PLANE_LEVEL - 1);
    cells.min().max(Rect::PLANE.min()) >> unit << unit
}

/// Brings every texel up to date. The tree's squares must line up with the plane's.
pub(in crate::engine) fn paint(gpu: &Gpu, tree: &Quadtree, texels: &mut Texels) {
    texels.outdated.clear();
    let Some(window) = texels.window() else { return };
    let (level, capacity) = (texels.level, texels.capacity);
    let window = window.translated(texels.anchor());
    let cells = Rect::spanning(window.min() << level, (window.end() << level) - 1);
    let (first_slot, scale) =
        (window.min().rem_euclid(capacity), 2 * level.saturating_sub(FULLEST_LEVEL));

    let mut all = vec![Texel::zeroed(); capacity.element_product() as usize];
    let slot_at = |corner: Point| {
        let unwrapped = (corner >> level) - window.min() + first_slot;
        let slot = Point::select(unwrapped.cmplt(capacity), unwrapped, unwrapped - capacity);
        (slot.y * capacity.x + slot.x) as usize
    };
    tree.for_each_patch(cells, level, |corner, patch| {
        let value =
            if level == 0 { patch.hash } else { ((patch.population >> scale) as u32).max(1) };
        all[slot_at(corner)] = Texel { value, detail: patch.hash };
    });
    if let Detail::Tint(tints) = &texels.detail {
        let weighted = |&tint: &[f32; 4]| (Vec4::from(tint).with_w(1.0) * tint[3]).as_dvec4();
        let tints: Vec<_> = tints.iter().map(weighted).collect();
        for_each_sum(tree, cells, level, &tints, |corner, sum| {
            let mean = (sum * 255.0 / sum.w).round().as_u8vec4();
            all[slot_at(corner)].detail = u32::from_le_bytes(mean.to_array());
        });
    }
    gpu.queue.write_buffer(&texels.buffer, 0, bytemuck::cast_slice(&all));
}
