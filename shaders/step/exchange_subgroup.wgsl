// Lanes exchange rows by subgroup shuffle. The workgroup is no wider than the adapter's narrowest
// subgroup, so it fits in one whichever width the driver picks.

struct Lane {
    @builtin(local_invocation_index) index: u32,
    @builtin(subgroup_invocation_id) in_subgroup: u32,
}

// Whether a lane has the same number in the subgroup as in the workgroup. No specification promises
// this, though every known driver does it.
fn is_in_order(lane: Lane) -> bool {
    return lane.index == lane.in_subgroup;
}

// With shuffles, a border is always the cells. Shuffling their two sums costs more than it saves.
fn from_above(top: Border, bottom: Border, lane: u32) -> Border {
    let row = bottom.bits[0];
    return Border(array(Bits(subgroupShuffleUp(row.block, 1u), subgroupShuffleUp(row.halo, 1u))));
}

fn from_below(top: Border, lane: u32) -> Border {
    let row = top.bits[0];
    return Border(array(Bits(subgroupShuffleDown(row.block, 1u), subgroupShuffleDown(row.halo, 1u))));
}

fn or_across_lanes(flags: u32, lane: u32) -> u32 {
    return subgroupOr(flags);
}
