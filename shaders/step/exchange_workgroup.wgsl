// Lanes exchange rows through workgroup memory, which every adapter has.

struct Lane {
    @builtin(local_invocation_index) index: u32,
}

var<workgroup> top_blocks: array<vec4u, LANES>;
var<workgroup> bottom_blocks: array<vec4u, LANES>;
var<workgroup> top_halos: array<u32, LANES>;
var<workgroup> bottom_halos: array<u32, LANES>;

fn is_in_order(lane: Lane) -> bool {
    return true;
}

fn exchange_rows(top: Bits, bottom: Bits, lane: u32) -> Adjacent {
    top_blocks[lane] = top.block;
    top_halos[lane] = top.halo;
    bottom_blocks[lane] = bottom.block;
    bottom_halos[lane] = bottom.halo;
    workgroupBarrier();
    let above = (lane - 1u) % u32(LANES);
    let below = (lane + 1u) % u32(LANES);
    let adjacent = Adjacent(
        Bits(bottom_blocks[above], bottom_halos[above]),
        Bits(top_blocks[below], top_halos[below]),
    );
    workgroupBarrier();
    return adjacent;
}
