// Clears a rectangle, inverts it, or fills it with a random soup.
//
// A soup depends only on its seed and on each cell's place in it, and uses integers alone, so it
// is the same on every adapter and in every layout.

const INVERT: u32 = 1u;
const SOUP: u32 = 2u;
// The layer of a soup that says which cells are not dead. Layers from 0 up are the states' bits.
const PRESENCE: i32 = -1;

struct Fill {
    // The whole rectangle, of which the region is a piece.
    corner: vec2i,
    size: vec2i,
    seed: vec2u,
    kind: u32,
    // The share of live cells, out of 2^24.
    density: u32,
    // Bit n is set if the nth of `Orientation::all` leaves the soup unchanged.
    symmetries: u32,
    // The highest state of the soup's cells. The lowest is 1.
    highest_state: u32,
}

@group(0) @binding(4) var<uniform> fill: Fill;

fn random_block(column: i32, row: i32, draw: u32) -> vec4u {
    return hashed(vec4u(u32(column) * 32u + draw, u32(row), fill.seed));
}

// One block of one layer of the soup. For the presence layer, each binary digit of the density,
// from the lowest, halves the share of either the live or the dead cells.
fn soup_block(column: i32, row: i32, layer: i32) -> vec4u {
    if layer != PRESENCE {
        return random_block(column, row, 24u + u32(layer));
    }
    var block = select(vec4u(), ALL, fill.density >> 24u != 0u);
    for (var digit = countTrailingZeros(fill.density); digit < 24u; digit++) {
        let random = random_block(column, row, digit);
        block = select(block & random, block | random, ((fill.density >> digit) & 1u) != 0u);
    }
    return block;
}

// The 128 cells of the soup from `first` rightwards.
fn soup_from(first: vec2i, layer: i32) -> vec4u {
    let column = column_of(first.x);
    if fill.symmetries <= 1u {
        return cells_from(soup_block(column, first.y, layer), soup_block(column + 1, first.y, layer), first.x);
    }
    var block = vec4u();
    for (var x = 0; x < BLOCK; x++) {
        let cell = representative(first + vec2i(x, 0), fill.size, fill.symmetries);
        if has_any(soup_block(column_of(cell.x), cell.y, layer) & one_cell(cell.x)) {
            block |= one_cell(x);
        }
    }
    return block;
}

// Gives random states to the cells that are `present`. A state that is too high loses its top bit,
// and state 0 becomes 1.
fn write_states(place: Place, present: vec4u) {
    var bits: array<vec4u, 8>;
    var is_too_high = vec4u();
    for (var plane = 0; plane < band.planes; plane++) {
        bits[plane] = soup_from(vec2i(place.column * BLOCK, place.row) - fill.corner, plane);
        let has_bit = ((fill.highest_state >> u32(plane)) & 1u) != 0u;
        is_too_high = select(bits[plane] | is_too_high, bits[plane] & is_too_high, has_bit);
    }
    bits[band.planes - 1] &= ~is_too_high;
    var above_one = vec4u();
    for (var plane = 1; plane < band.planes; plane++) {
        above_one |= bits[plane];
        write_block(place, plane, bits[plane] & present);
    }
    write_block(place, 0, (bits[0] | ~above_one) & present);
}

fn edit(place: Place) {
    var live = vec4u();
    if fill.kind == SOUP {
        live = soup_from(vec2i(place.column * BLOCK, place.row) - fill.corner, PRESENCE);
        if fill.highest_state > 1u {
            write_states(place, live);
            return;
        }
    } else if fill.kind == INVERT {
        live = ALL;
        for (var plane = 0; plane < band.planes; plane++) {
            live &= ~cells[block_index(band, place.column, place.row, plane)];
        }
    }
    for (var plane = 0; plane < band.planes; plane++) {
        write_block(place, plane, select(vec4u(), live, plane == 0));
    }
}
