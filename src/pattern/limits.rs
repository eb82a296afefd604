//! How large a pattern may be, and the checks that come before it takes much memory.

use super::PatternError;
use crate::geometry::Rect;
use crate::main_memory;
use crate::progress::Progress;
use crate::rule::Rule;

/// How far from the origin a cell may lie. The camera's `f64` still resolves a pixel there.
pub(crate) const MAX_COORDINATE: i64 = 1_000_000_000_000;
/// The longest side of a pattern's bounding box, or of a grid.
pub(crate) const MAX_SIDE: i64 = 1 << 21;
/// The most cells in a bounding box or a grid: 16 GiB at one bit each.
pub(crate) const MAX_AREA: u64 = 1 << 37;

/// So much memory is taken without a check of what is free, which takes longer than filling it.
pub(super) const UNCHECKED_BYTES: u64 = 16 << 20;

pub(crate) fn is_too_far(rect: Rect) -> bool {
    rect.min().abs().max(rect.end().abs()).max_element() > MAX_COORDINATE
}

pub(crate) fn is_too_large(rect: Rect) -> bool {
    rect.size().max_element() > MAX_SIDE || rect.area() > MAX_AREA
}

/// Says why no grid could hold `bounds`.
pub(super) fn check_size(bounds: Rect) -> Result<(), String> {
    let Rect { width, height, .. } = bounds;
    if is_too_far(bounds) {
        Err(format!("a cell lies more than {MAX_COORDINATE} cells from the origin"))
    } else if is_too_large(bounds) {
        Err(format!(
            "the pattern spans at least {width}×{height} cells; the limits are {MAX_SIDE} a side \
             and {MAX_AREA} in all"
        ))
    } else {
        Ok(())
    }
}

fn check_memory(bytes: u64) -> Result<(), String> {
    if bytes > main_memory::free_bytes() {
        let mib = bytes >> 20;
        return Err(format!("the pattern needs over {mib} MiB, which is more than is free"));
    }
    Ok(())
}

/// Watches the memory of something that grows as a file is read.
#[derive(Default)]
pub(super) struct MemoryCheck {
    checked: u64,
}

impl MemoryCheck {
    /// There must be room for as much again, or the pattern could not be put to any use.
    pub fn check(&mut self, bytes: u64) -> Result<(), String> {
        if bytes >= self.checked + UNCHECKED_BYTES {
            check_memory(bytes)?;
            self.checked = bytes;
        }
        Ok(())
    }
}

/// The room that a pattern is about to ask for.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<'a> {
    pub rule: &'a Rule,
    pub bounds: Option<Rect>,
    /// The main memory that its cells have yet to take, beside their grid.
    pub bytes: u64,
}

/// The caller's progress bar, and its check that the pattern would fit.
#[derive(Clone)]
pub(crate) struct ReadContext<'a> {
    pub progress: Progress,
    /// Says why there is no room for a grid. Only large patterns ask.
    pub check_room: &'a dyn Fn(Footprint) -> Result<(), String>,
}

impl Default for ReadContext<'_> {
    fn default() -> Self {
        Self { progress: Progress::default(), check_room: &|_| Ok(()) }
    }
}

impl ReadContext<'_> {
    /// Checks that there is room, before a short description is unfolded into `bytes` of cells.
    pub(super) fn admit(&self, rule: &Rule, bounds: Rect, bytes: u64) -> Result<(), PatternError> {
        if bytes >= UNCHECKED_BYTES {
            (self.check_room)(Footprint { rule, bounds: Some(bounds), bytes })
                .and_then(|()| check_memory(bytes))
                .map_err(PatternError::new)?;
        }
        Ok(())
    }
}
