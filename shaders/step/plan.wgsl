// Turns the lists' lengths into indirect dispatches, and empties the lists that the step will fill.

@group(0) @binding(0) var<uniform> grid: Band;
@group(0) @binding(1) var<uniform> job: Job;
@group(0) @binding(2) var<uniform> parity: u32;
@group(0) @binding(3) var<storage, read_write> lengths: array<u32>;
@group(0) @binding(4) var<storage, read_write> slices: array<ListSlice>;
// For each band, the sizes of the step's dispatch and of the margin pass's.
@group(0) @binding(5) var<storage, read_write> dispatches: array<vec4u>;

@compute @workgroup_size(1)
fn main() {
    let bands = arrayLength(&slices);
    var skip = job.first;
    var remaining = job.count;
    for (var band = 0u; band < bands; band++) {
        let awake = list_number(band, parity, AWAKE);
        let rim = list_number(band, parity, RIM);
        let skipped = min(skip, lengths[awake]);
        let taken = min(remaining, lengths[awake] - skipped);
        skip -= skipped;
        remaining -= taken;

        let first = list_start(grid, band, AWAKE) + skipped;
        slices[band] = ListSlice(first, taken, list_start(grid, band, RIM), lengths[rim], job.generations);
        dispatches[2u * band + AWAKE] = spread(taken);
        dispatches[2u * band + RIM] = spread(lengths[rim]);
        // A later slice of a step adds to what the earlier ones have listed.
        if job.first == 0u {
            lengths[list_number(band, 1u - parity, AWAKE)] = 0u;
            lengths[list_number(band, 1u - parity, RIM)] = 0u;
        }
    }
}
