// Lanes exchange rows through workgroup memory, which every adapter has.

struct Lane {
    @builtin(local_invocation_index) index: u32,
}

// The slots hold each lane's top border, and then each lane's bottom border.
const SLOTS = 2u * u32(LANES);
var<workgroup> shared_blocks: array<vec4u, SLOTS * BORDER_BITS>;
var<workgroup> shared_halos: array<u32, SLOTS * BORDER_BITS>;
var<workgroup> shared_flags: atomic<u32>;

fn is_in_order(lane: Lane) -> bool {
    return true;
}

fn put_border(slot: u32, border: Border) {
    var bits = border.bits;
    for (var i = 0u; i < BORDER_BITS; i++) {
        shared_blocks[i * SLOTS + slot] = bits[i].block;
        shared_halos[i * SLOTS + slot] = bits[i].halo;
    }
}

fn take_border(slot: u32) -> Border {
    var border: Border;
    for (var i = 0u; i < BORDER_BITS; i++) {
        border.bits[i] = Bits(shared_blocks[i * SLOTS + slot], shared_halos[i * SLOTS + slot]);
    }
    return border;
}

// Starts a generation's exchange, and returns the bottom border of the lane above.
fn from_above(top: Border, bottom: Border, lane: u32) -> Border {
    let lanes = u32(LANES);
    put_border(lane, top);
    put_border(lanes + lane, bottom);
    workgroupBarrier();
    return take_border(lanes + (lane - 1u) % lanes);
}

// Ends the exchange, and returns the top border of the lane below. It is called as late as
// possible, so that the border waits in memory and not in registers. Two sets of slots would save
// this barrier, but a quarter fewer workgroups would fit on a core.
fn from_below(top: Border, lane: u32) -> Border {
    let border = take_border((lane + 1u) % u32(LANES));
    workgroupBarrier();
    return border;
}

fn or_across_lanes(flags: u32, lane: u32) -> u32 {
    if lane == 0u {
        atomicStore(&shared_flags, 0u);
    }
    workgroupBarrier();
    atomicOr(&shared_flags, flags);
    workgroupBarrier();
    return atomicLoad(&shared_flags);
}
