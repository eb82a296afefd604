// The lists of tiles that a step works on.
//
// Each band has a list of awake tiles, and a list of rim tiles: the awake tiles that read its
// margin. There are two sets of lists; a step reads one, and its changes fill the other.

// One submission's work.
struct Job {
    generations: u32,
    // All bits are set if empty space is alive at the start of a step.
    background: u32,
    // The slice of the awake tiles to step, counting through all bands.
    first: u32,
    count: u32,
    revision: u32,
}

// Where one band's lists start in `entries`, and how much of each to work on now.
struct ListSlice {
    awake_first: u32,
    awake_count: u32,
    rim_first: u32,
    rim_count: u32,
    // A copy of `job.generations`. If the loop's bound were a uniform, Mesa's software driver would
    // compile the step again.
    generations: u32,
}

const AWAKE: u32 = 0u;
const RIM: u32 = 1u;

// This element of `lengths` is set if the step kernel's lanes were not laid out as it needs.
const FAULT: u32 = 0u;

// The index of a list's length in `lengths`.
fn list_number(band_number: u32, parity: u32, kind: u32) -> u32 {
    return 1u + band_number * 4u + parity * 2u + kind;
}

// The index of a list's first entry among the entries of its set.
fn list_start(grid: Band, band_number: u32, kind: u32) -> u32 {
    return (band_number * 2u + kind) * u32(grid.band_rows / grid.tile_rows * grid.columns);
}

// The size of a 2D dispatch that has at least `workgroups`, within the limit for each axis.
fn spread(workgroups: u32) -> vec4u {
    let rows = workgroups / 65535u + 1u;
    return vec4u((workgroups + rows - 1u) / rows, rows, 1u, 0u);
}

// The list entry that a workgroup takes. A 2D dispatch's few spare workgroups repeat the last
// entry, which is harmless and keeps the control flow uniform for barriers. The width is worked out
// again because Direct3D gives an indirect dispatch no `num_workgroups`.
fn entry_of(first: u32, count: u32, group: vec3u) -> u32 {
    return first + min(group.y * spread(count).x + group.x, count - 1u);
}
