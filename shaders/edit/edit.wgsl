// The code that all passes that change cells share. Each invocation owns one block.

// The cells that a dispatch may change, all in one band.
struct Region {
    first: vec2i,
    end: vec2i,
    revision: u32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> region: Region;
@group(0) @binding(2) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> tiles: array<Tile>;

struct Place {
    column: i32,
    row: i32,
    // The block's cells that lie in the region; none for a spare invocation.
    mask: vec4u,
}

fn place_at(column: i32, row: i32) -> Place {
    let mask = cells_between(region.first.x - column * BLOCK, region.end.x - column * BLOCK);
    return Place(column, row, select(vec4u(), mask, row >= region.first.y && row < region.end.y));
}

fn write_block(place: Place, plane: i32, block: vec4u) {
    let index = block_index(band, place.column, place.row, plane);
    let before = cells[index];
    let changes = (before ^ block) & place.mask;
    if has_any(changes) {
        cells[index] = before ^ changes;
        let tile = tile_index(band, place.column, place.row);
        if tiles[tile].changed_at != region.revision {
            atomicOr(&tiles[tile].flags, OCCUPIED);
            tiles[tile].changed_at = region.revision;
        }
    }
}
