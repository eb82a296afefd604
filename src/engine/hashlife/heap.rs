//! HashLife's store of nodes, with its memory limit and the policy for garbage collection.

use crate::cells::{CellsError, Keep, NodeId, Store, collect};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::main_memory;

/// The first collection comes at this many bytes, or at the limit if that is less.
const FIRST_BUDGET: u64 = 192 << 20;
/// Until the store is this large, the system is not asked how much memory is free.
const SMALL_BYTES: u64 = 64 << 20;

/// How short of memory a garbage collection left the store.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MemoryPressure {
    Low,
    /// Most memoised results had to be dropped.
    High,
    /// The nodes in use nearly fill the limit by themselves.
    Exhausted,
}

pub(super) struct Heap {
    pub store: Store,
    /// The current plane.
    pub root: NodeId,
    pub max_memory: Option<Bytes>,
    /// The size in bytes above which the store is collected.
    budget: u64,
}

impl Heap {
    pub fn new(planes: u32, max_memory: Option<Bytes>) -> Self {
        let budget = max_memory.map_or(SMALL_BYTES, |most| most.0.min(SMALL_BYTES));
        Self { store: Store::new(planes as usize), root: NodeId::EMPTY, max_memory, budget }
    }

    /// How much the store can grow before it is collected.
    pub fn spare_bytes(&self) -> u64 {
        self.budget.saturating_sub(self.store.bytes())
    }

    /// The user's limit, or half of what is free. The other half is for copies of the pattern.
    pub fn limit(&self) -> Bytes {
        let free = main_memory::free_bytes().saturating_add(self.store.bytes());
        Bytes(self.max_memory.map_or(free / 2, |most| most.0.min(free)).min(Store::MAX_BYTES))
    }

    /// The size in bytes that an edit may grow the store to. The tree builder checks what is free.
    pub fn limit_for_edits(&self) -> u64 {
        self.max_memory.map_or(u64::MAX, |most| most.0)
    }

    /// Refuses a soup that is too large ever to be stepped, before time is spent on filling it.
    pub fn check_room_for_soup(&self, area: Rect) -> Result<(), CellsError> {
        const CELLS_PER_BYTE: u64 = 2;
        let Bytes(bytes) = self.limit();
        let fits = area.area() / CELLS_PER_BYTE <= bytes;
        if fits { Ok(()) } else { Err(CellsError::NoRoom { bytes }) }
    }

    /// Brings the store within its budget, by raising the budget or by a collection that keeps the
    /// root and the nodes `in_use`. Returns None if there was no collection.
    ///
    /// The budget doubles if the leap `has_collected` before, since it may be losing what it needs.
    pub fn make_room(
        &mut self,
        mut in_use: Vec<NodeId>,
        has_collected: bool,
    ) -> Option<MemoryPressure> {
        if self.store.bytes() <= self.budget.min(self.limit_for_edits()) {
            return None;
        }
        let limit = self.limit().0;
        let wanted = if has_collected { 2 * self.budget } else { self.budget };
        self.budget = wanted.max(FIRST_BUDGET).min(limit);
        if self.store.bytes() <= self.budget {
            return None;
        }
        in_use.push(self.root);
        collect(&mut self.store, &mut in_use, Keep::Results);
        self.budget = self.budget.max(3 * self.store.bytes()).min(limit);
        let is_crowded = |store: &Store| store.bytes() > limit / 4 * 3;
        let mut pressure = MemoryPressure::Low;
        if is_crowded(&self.store) {
            collect(&mut self.store, &mut in_use, Keep::NoExtraNodes);
            pressure = MemoryPressure::High;
        }
        self.root = in_use[in_use.len() - 1];
        Some(if is_crowded(&self.store) { MemoryPressure::Exhausted } else { pressure })
    }

    /// Drops everything but the root's cells and its own result.
    pub fn collect_all(&mut self) {
        collect(&mut self.store, std::slice::from_mut(&mut self.root), Keep::NoExtraNodes);
    }
}
