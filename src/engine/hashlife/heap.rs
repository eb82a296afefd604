//! HashLife's squares, and when their garbage is collected.

use crate::cells::{CellsError, Id, Keep, Store, collect};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::main_memory;

/// The first collection comes at so many bytes, or at the limit if that is less.
const FIRST_BUDGET: u64 = 192 << 20;
/// Until the store is this large, nobody asks the system what is free.
const SMALL: u64 = 64 << 20;

/// How a collection went.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Room {
    Ample,
    /// Most results had to go.
    Tight,
    /// What is in use fills the limit.
    None,
}

pub(super) struct Heap {
    pub store: Store,
    /// The plane as it stands.
    pub root: Id,
    pub max_memory: Option<Bytes>,
    /// The store is collected when it takes more.
    budget: u64,
}

impl Heap {
    pub fn new(planes: u32, max_memory: Option<Bytes>) -> Self {
        let budget = max_memory.map_or(SMALL, |most| most.0.min(SMALL));
        Self { store: Store::new(planes as usize), root: Id::EMPTY, max_memory, budget }
    }

    /// What the store can grow by before it is collected.
    pub fn spare_bytes(&self) -> u64 {
        self.budget.saturating_sub(self.store.bytes())
    }

    /// The user's limit, or half of what is free. The other half is for copies of the pattern.
    pub fn limit(&self) -> Bytes {
        let free = main_memory::free_bytes().saturating_add(self.store.bytes());
        Bytes(self.max_memory.map_or(free / 2, |most| most.0.min(free)).min(Store::MOST_BYTES))
    }

    /// The most that an edit may grow the store to. The composer itself watches what is free.
    pub fn limit_for_edits(&self) -> u64 {
        self.max_memory.map_or(u64::MAX, |most| most.0)
    }

    /// Refuses at once an area that would be filled only to find that it could never be stepped.
    pub fn check_room_for_chaos(&self, area: Rect) -> Result<(), CellsError> {
        const CELLS_PER_BYTE: u64 = 2;
        let Bytes(bytes) = self.limit();
        if area.area() / CELLS_PER_BYTE > bytes {
            Err(CellsError::NoRoom { bytes })
        } else {
            Ok(())
        }
    }

    /// Brings the store within its budget, or raises that. Keeps the root and the nodes `in_use`.
    ///
    /// The budget also grows if a leap `has_collected` before, since it may be losing what it needs.
    pub fn make_room(&mut self, mut in_use: Vec<Id>, has_collected: bool) -> Option<Room> {
        if self.store.bytes() <= self.budget.min(self.limit_for_edits()) {
            return None;
        }
        let limit = self.limit().0;
        self.budget = (if has_collected { 2 * self.budget } else { self.budget })
            .max(FIRST_BUDGET)
            .min(limit);
        if self.store.bytes() <= self.budget {
            return None;
        }
        in_use.push(self.root);
        collect(&mut self.store, &mut in_use, Keep::Results);
        self.budget = self.budget.max(3 * self.store.bytes()).min(limit);
        let is_crowded = |store: &Store| store.bytes() > limit / 4 * 3;
        let mut room = Room::Ample;
        if is_crowded(&self.store) {
            collect(&mut self.store, &mut in_use, Keep::CellsOnly);
            room = if is_crowded(&self.store) { Room::None } else { Room::Tight };
        }
        self.root = in_use[in_use.len() - 1];
        Some(room)
    }

    /// Drops all but the root's cells.
    pub fn collect_all(&mut self) {
        collect(&mut self.store, std::slice::from_mut(&mut self.root), Keep::CellsOnly);
    }
}
