// The view's copy of the visible cells. A texel sums a square of 2^level cells a side.
//
// The copy is addressed like a torus, so that panning gathers only the texels that come into view.

// Texels count from a cell near them, which the engine chooses.
struct Layer {
    // The texels that are held.
    first: vec2i,
    end: vec2i,
    capacity: vec2i,
    // Where the texel `first` is kept.
    first_slot: vec2i,
    // At most 9. The values of coarser texels are scaled down to that level.
    level: u32,
}

struct Texel {
    // At level 0 the cell's state, and otherwise the number of cells that are not dead.
    value: u32,
    // As the view asks: a hash that tells whether the cells have changed, their mean colour, or 0.
    detail: u32,
}

// Only for texels that are held.
fn slot_of(layer: Layer, texel: vec2i) -> i32 {
    let unwrapped = texel - layer.first + layer.first_slot;
    let slot = select(unwrapped, unwrapped - layer.capacity, unwrapped >= layer.capacity);
    return slot.y * layer.capacity.x + slot.x;
}

fn is_within(texel: vec2i, first: vec2i, end: vec2i) -> bool {
    return all(texel >= first) && all(texel < end);
}
