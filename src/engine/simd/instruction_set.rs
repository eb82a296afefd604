//! Chooses the vector instruction set at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Names a narrower instruction set than the processor's best, for measuring or to avoid a fault.
const ENV_VARIABLE: &str = "LIFESCOPE_SIMD";

/// The instruction sets that this processor has, with their names, from the widest down.
pub(in crate::engine) fn instruction_sets() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let sets = {
        use fearless_simd::Simd;
        vec![
            ("AVX-512", best.as_avx512().map(Simd::level)),
            ("AVX2", best.as_avx2().map(Simd::level)),
            ("SSE4.2", best.as_sse4_2().map(Simd::level)),
            ("SSE2", best.as_sse2().map(Simd::level)),
        ]
    };
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let sets = vec![("NEON", cfg!(target_arch = "aarch64").then_some(best))];
    let present: Vec<_> = sets.into_iter().filter_map(|(name, set)| Some((name, set?))).collect();
    if present.is_empty() { vec![("scalar", best)] } else { present }
}

static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let sets = instruction_sets();
    let Ok(wanted) = std::env::var(ENV_VARIABLE) else { return sets[0] };
    sets.iter().copied().find(|(name, _)| name.eq_ignore_ascii_case(&wanted)).unwrap_or_else(|| {
        let names = sets.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        log::warn!("{ENV_VARIABLE} is ignored: this processor has {names}, not {wanted:?}");
        sets[0]
    })
});

/// The widest instruction set that the processor has, unless the environment names another.
pub(in crate::engine) fn instruction_set() -> Level {
    CHOSEN.1
}

pub(crate) fn instruction_set_name() -> &'static str {
    CHOSEN.0
}

/// Whether one instruction can look up a vector of bytes in a table of 16.
pub(in crate::engine) fn has_byte_shuffles(set: Level) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return set.as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !set.is_fallback();
}
