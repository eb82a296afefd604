// The lists of tiles that a step works on.
//
// Each band has a list of awake tiles, and a list of those among them that read its margin: the
// rim. There are two sets of lists; a step reads one, and its changes fill the other.

// One submission's work.
struct Job {
    generations: u32,
    // All ones if empty space is alive at the start of a step.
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
    // The job's. Mesa's software driver would compile the step again for a loop bound that is a uniform.
    generations: u32,
}

const AWAKE: u32 = 0u;
const RIM: u32 = 1u;

// This element of `lengths` is set if the step kernel's lanes were not laid out as it needs.
const FAULT: u32 = 0u;

// Where a list's length is kept in `lengths`.
fn list_number(band_number: u32, parity: u32, kind: u32) -> u32 {
    return 1u + band_number * 4u + parity * 2u + kind;
}

// Where a list starts in the entries of its set.
fn list_start(grid: Band, band_number: u32, kind: u32) -> u32 {
    return (band_number * 2u + kind) * u32(grid.band_rows / grid.tile_rows * grid.columns);
}

// A dispatch of at least so many workgroups, within the limit for each axis.
fn spread(workgroups: u32) -> vec4u {
    let rows = workgroups / 65535u + 1u;
    return vec4u((workgroups + rows - 1u) / rows, rows, 1u, 0u);
}

// The entry that a workgroup takes. The few that a 2D dispatch has over repeat the last entry,
// which is harmless and keeps the control flow uniform for barriers. The width is worked out
// again because Direct3D gives an indirect dispatch no `num_workgroups`.
fn entry_of(first: u32, count: u32, group: vec3u) -> u32 {
    return first + min(group.y * spread(count).x + group.x, count - 1u);
}
