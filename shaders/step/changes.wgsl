// Summarises a step's changes to a tile as the flags that wake.wgsl reads.

fn all_if(condition: bool) -> vec4u {
    return vec4u(select(0u, ALL.x, condition));
}

// The masks that a lane gathers while it stores its rows: all changed cells, those within reach of
// the tile above, those within reach of the tile below, and all cells that are or were not dead.
struct Changes { changed: vec4u, near_top: vec4u, near_bottom: vec4u, occupied: vec4u }

// Adds one block of row `y` to `changes`, unless `y` is outside the tile, which is `rows` high.
fn record_changes(y: i32, rows: i32, before: vec4u, block: vec4u, changes: ptr<function, Changes>) {
    let is_in_tile = u32(y) < u32(rows);
    let changed = (before ^ block) & all_if(is_in_tile);
    (*changes).changed |= changed;
    (*changes).near_top |= changed & all_if(y < DEPTH);
    (*changes).near_bottom |= changed & all_if(y >= rows - DEPTH);
    (*changes).occupied |= (before | block) & all_if(is_in_tile);
}

// Three of the `CHANGES` bits: near the left edge, anywhere, and near the right edge of the tile.
fn horizontal_flags(changed: vec4u, width: i32) -> u32 {
    return u32(has_any(changed & cells_between(0, min(DEPTH, width))))
        | (u32(has_any(changed & cells_between(0, width))) << 1u)
        | (u32(has_any(changed & cells_between(width - DEPTH, width))) << 2u);
}

fn flags_for(changes: Changes, width: i32) -> u32 {
    return horizontal_flags(changes.near_top, width)
        | (horizontal_flags(changes.changed, width) << 3u)
        | (horizontal_flags(changes.near_bottom, width) << 6u)
        | select(0u, OCCUPIED, has_any(changes.occupied & cells_between(0, width)));
}
