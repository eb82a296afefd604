// The view's copy of the visible cells. A texel sums a square of 2^level cells a side.
//
// The copy is addressed like a torus, so that panning gathers only the texels that come into view.

// The rectangle of texels that is held. Coordinates count from a nearby cell that the engine picks.
struct Layer {
    first: vec2i,
    end: vec2i,
    capacity: vec2i,
    // The position in the buffer of the texel `first`.
    first_slot: vec2i,
    // The level, which is at most 9. The values of coarser texels are scaled down to level 9.
    level: u32,
}

struct Texel {
    // At level 0 the cell's state, and otherwise the number of cells that are not dead.
    value: u32,
    // Whichever the view asks for: a hash that shows changes of the cells, their mean colour, or 0.
    detail: u32,
}

// The index in the buffer of a texel, which must lie in the layer.
fn slot_of(layer: Layer, texel: vec2i) -> i32 {
    let unwrapped = texel - layer.first + layer.first_slot;
    let slot = select(unwrapped, unwrapped - layer.capacity, unwrapped >= layer.capacity);
    return slot.y * layer.capacity.x + slot.x;
}

fn is_within(texel: vec2i, first: vec2i, end: vec2i) -> bool {
    return all(texel >= first) && all(texel < end);
}
