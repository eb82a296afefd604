// Lanes exchange rows by subgroup shuffle. The workgroup is no wider than the adapter's narrowest
// subgroup, so it fits in one whichever width the driver picks.

struct Lane {
    @builtin(local_invocation_index) index: u32,
    @builtin(subgroup_invocation_id) in_subgroup: u32,
}

// No specification promises this, though every known driver does it.
fn is_in_order(lane: Lane) -> bool {
    return lane.index == lane.in_subgroup;
}

fn exchange_rows(top: Bits, bottom: Bits, lane: u32) -> Adjacent {
    return Adjacent(
        Bits(subgroupShuffleUp(bottom.block, 1u), subgroupShuffleUp(bottom.halo, 1u)),
        Bits(subgroupShuffleDown(top.block, 1u), subgroupShuffleDown(top.halo, 1u)),
    );
}
