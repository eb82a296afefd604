// Rebuilds the tile lists. After an edit, or for another kind of step, a sleeping tile may change.

// The first pass takes every tile off the lists.
@compute @workgroup_size(64)
fn unlist(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let tile = u32(invocation_number(id, workgroups));
    if tile < arrayLength(&tiles) && (atomicLoad(&tiles[tile].flags) & ~OCCUPIED) != 0u {
        atomicAnd(&tiles[tile].flags, OCCUPIED);
    }
}

// The second pass treats every tile that is not empty as changed.
@compute @workgroup_size(64)
fn wake_occupied(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let tile = invocation_number(id, workgroups);
    if u32(tile) < arrayLength(&tiles) {
        let occupied = (atomicLoad(&tiles[tile].flags) & OCCUPIED) != 0u;
        if occupied || edges.is_twisted != 0u {
            wake_around(tile, select(0u, CHANGES, occupied), 0, 1);
        }
    }
}
