// Gives each block of an edit's region to one invocation, which calls the pass's `edit`.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let invocation = invocation_number(id, workgroups);
    let rows = region.end.y - region.first.y;
    let place = place_at(column_of(region.first.x) + invocation / rows, region.first.y + invocation % rows);
    if has_any(place.mask) {
        edit(place);
    }
}
