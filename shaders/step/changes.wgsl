// What a step tells `wake.wgsl` of the cells that it has stored.

fn all_if(condition: bool) -> vec4u {
    return vec4u(select(0u, ALL.x, condition));
}

// What a lane found while it stored its rows: changes anywhere, those within reach of the tiles
// above and below, and any cell at all.
struct Changes { changed: vec4u, near_top: vec4u, near_bottom: vec4u, seen: vec4u }

// Takes in a block of row `y`, which counts only if that is one of the tile's `rows`.
fn note(y: i32, rows: i32, before: vec4u, block: vec4u, changes: ptr<function, Changes>) {
    let is_in_tile = u32(y) < u32(rows);
    let changed = (before ^ block) & all_if(is_in_tile);
    (*changes).changed |= changed;
    (*changes).near_top |= changed & all_if(y < DEPTH);
    (*changes).near_bottom |= changed & all_if(y >= rows - DEPTH);
    (*changes).seen |= (before | block) & all_if(is_in_tile);
}

// Three of the `CHANGES` bits, for changes in a tile so many cells wide.
fn sideways(changed: vec4u, width: i32) -> u32 {
    return u32(has_any(changed & cells_between(0, min(DEPTH, width))))
        | (u32(has_any(changed & cells_between(0, width))) << 1u)
        | (u32(has_any(changed & cells_between(width - DEPTH, width))) << 2u);
}

fn flags_for(changes: Changes, width: i32) -> u32 {
    return sideways(changes.near_top, width)
        | (sideways(changes.changed, width) << 3u)
        | (sideways(changes.near_bottom, width) << 6u)
        | select(0u, OCCUPIED, has_any(changes.seen & cells_between(0, width)));
}
