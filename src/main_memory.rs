//! Asks the system how much main memory is free, and asks it for huge pages.

/// The bytes that may be allocated: four fifths of what is free now, or `u64::MAX` if not known.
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
    if available == 0 {
        return u64::MAX;
    }
    in_container.into_iter().chain(left_by_ulimit()).fold(available, u64::min) / 5 * 4
}

/// The bytes that `ulimit -v` and `ulimit -d` leave to this process, if either is set.
#[cfg(target_os = "linux")]
fn left_by_ulimit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let left = |(resource, field): (Resource, usize)| {
        let limit = getrlimit(resource).current?;
        let sizes = std::fs::read_to_string("/proc/self/statm").ok()?;
        let pages: u64 = sizes.split(' ').nth(field)?.parse().ok()?;
        Some(limit.saturating_sub(pages * rustix::param::page_size() as u64))
    };
    [(Resource::As, 0), (Resource::Data, 5)].into_iter().filter_map(left).min()
}

#[cfg(not(target_os = "linux"))]
fn left_by_ulimit() -> Option<u64> {
    None
}

/// Asks for huge pages under a large table that is read at random. Linux often gives them only
/// on request; other systems do not offer them to ordinary programs.
pub(crate) fn prefer_huge_pages<T>(table: &Vec<T>) {
    const PAGE: usize = 4096;
    let start = table.as_ptr().cast::<u8>();
    let bytes = table.capacity() * size_of::<T>();
    if bytes >= 4 << 20 {
        let before = start.addr() % PAGE;
        advise_huge_pages(start.wrapping_sub(before), before + bytes);
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "HashLife takes a third to a half longer without huge pages")]
fn advise_huge_pages(start: *const u8, bytes: usize) {
    // SAFETY: this advice changes neither the contents of any memory nor who may use it.
    unsafe { libc::madvise(start.cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_: *const u8, _: usize) {}
