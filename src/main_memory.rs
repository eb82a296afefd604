//! How much main memory there is to take.

/// Four fifths of what the system could hand out now.
pub(crate) fn free_bytes() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory();
    let in_container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    // On macOS, what sysinfo calls available includes all that other programs are actively using.
    let available = match cfg!(target_os = "macos") {
        true => system.total_memory().saturating_sub(system.used_memory()).max(1),
        false => system.available_memory(),
    };
    match available {
        0 => u64::MAX,
        available => available.min(in_container.unwrap_or(u64::MAX)) / 5 * 4,
    }
}
