// Counts the texels that differ between two patterns, and finds the rectangle around them.

const IS_COMPARED = true;
// Each invocation takes so many texels of a row. It matches `STRIP` in src/view/pairs.rs.
const STRIP: i32 = 32;

// The count; then the last texel and the bitwise inverse of the first, both from `pairing.first`.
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
