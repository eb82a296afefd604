// The code that upload and download share. Cells travel to and from main memory in chunks, which
// are 32 rows of one column in plain bit order. Each invocation passes one row to `transfer_row`,
// which the pass supplies.

const CHUNK_ROWS: i32 = 32;

// The column and first row of each chunk.
@group(0) @binding(4) var<storage, read> corners: array<vec2i>;

fn chunk_index(band: Band, invocation: i32, plane: i32) -> i32 {
    return (invocation / CHUNK_ROWS * band.planes + plane) * CHUNK_ROWS + invocation % CHUNK_ROWS;
}

// Exchanges the bits under `mask` with those `distance` higher.
fn swap_bits(words: vec4u, mask: u32, distance: u32) -> vec4u {
    let differ = (words ^ (words >> vec4u(distance))) & vec4u(mask);
    return words ^ differ ^ (differ << vec4u(distance));
}

// Byte j of word k becomes byte k of word j.
fn transpose_bytes(words: vec4u) -> vec4u {
    let shifts = vec4u(0u, 8u, 16u, 24u);
    let byte = vec4u(0xffu);
    return ((vec4u(words.x) >> shifts) & byte)
        | (((vec4u(words.y) >> shifts) & byte) << vec4u(8u))
        | (((vec4u(words.z) >> shifts) & byte) << vec4u(16u))
        | ((vec4u(words.w) >> shifts) << vec4u(24u));
}

// Converts plain bit order to a block. Within each word, bit 4i + j goes to bit 8j + i; then the
// bytes go to their words.
fn interleave(plain: vec4u) -> vec4u {
    let paired = swap_bits(swap_bits(plain, 0x0a0a0a0au, 3u), 0x00cc00ccu, 6u);
    return transpose_bytes(swap_bits(swap_bits(paired, 0x0000f0f0u, 12u), 0x0000ff00u, 8u));
}

fn deinterleave(block: vec4u) -> vec4u {
    let paired = swap_bits(swap_bits(transpose_bytes(block), 0x0000ff00u, 8u), 0x0000f0f0u, 12u);
    return swap_bits(swap_bits(paired, 0x00cc00ccu, 6u), 0x0a0a0a0au, 3u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let invocation = invocation_number(id, workgroups);
    if u32(invocation / CHUNK_ROWS) < arrayLength(&corners) {
        let corner = corners[invocation / CHUNK_ROWS];
        transfer_row(invocation, corner.x, corner.y + invocation % CHUNK_ROWS);
    }
}
