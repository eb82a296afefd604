// Counts the texels that differ between two patterns, and finds their bounding box.

const IS_COMPARED = true;
// The texels of a row that each invocation compares. This matches `STRIP` in src/view/pairs.rs.
const STRIP: i32 = 32;

// The count, right, bottom, inverted left and inverted top, relative to `pairing.first`. Minima are
// kept inverted, so that a buffer of zeros is the empty tally.
@group(0) @binding(0) var<storage, read_write> tally: array<atomic<u32>, 5>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    let size = pairing.end - pairing.first;
    let strips = size.x / STRIP + 1;
    let start = vec2i(number % strips * STRIP, number / strips);
    var marks = 0u;
    for (var x = 0; x < min(STRIP, size.x - start.x) && start.y < size.y; x++) {
        marks |= u32(pair_at(pairing.first + start + vec2i(x, 0)).differs) << u32(x);
    }
    if marks != 0u {
        atomicAdd(&tally[0], countOneBits(marks));
        atomicMax(&tally[1], u32(start.x) + firstLeadingBit(marks));
        atomicMax(&tally[2], u32(start.y));
        atomicMax(&tally[3], ~(u32(start.x) + firstTrailingBit(marks)));
        atomicMax(&tally[4], ~u32(start.y));
    }
}
