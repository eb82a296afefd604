// Life as tutorials write it, with one u32 and one invocation for each cell. It is the baseline
// for `bench`.

@group(0) @binding(0) var<uniform> side: u32;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

fn cell(x: u32, y: u32) -> u32 {
    return source[y % side * side + x % side];
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let x = id.x + side;
    let y = id.y + side;
    let neighbours = cell(x - 1u, y - 1u) + cell(x, y - 1u) + cell(x + 1u, y - 1u)
        + cell(x - 1u, y) + cell(x + 1u, y)
        + cell(x - 1u, y + 1u) + cell(x, y + 1u) + cell(x + 1u, y + 1u);
    destination[id.y * side + id.x] = u32((neighbours | cell(x, y)) == 3u);
}
