//! A pattern that lives in HashLife: choosing its leaps, reading it and changing it.

use std::time::{Duration, Instant};

use super::copies::LazyCopy;
use super::heap::{Heap, Room};
use super::leap::Leap;
use super::workers::{Cpu, Workers};
use crate::cells::{
    Blend, CellsError, Id, PLANE_CORNER, PLANE_LEVEL, PlaneCopier, Quadtree, Region, TreeBuilder,
};
use crate::engine::{
    Edit, EngineError, Extent, Extents, Fill, Pace, Snapshot, Soup, StampMode, Version,
};
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::{Background, Rule};

/// What leaves can do in one go. A shorter leap costs as much.
const FIRST_LEAP: u64 = 8;
/// A portion takes at least so many times as long as the copy of the tree that may follow it.
const WORK_PER_COPY: u32 = 3;

/// A leap that has been started and not finished.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Unfinished {
    pub generations: u64,
    pub took: Duration,
    fraction: f64,
    /// The worst of its collections.
    room: Option<Room>,
}

/// [`Universe`](crate::Universe) says what each method promises.
pub(in crate::engine) struct HashLifeUniverse {
    rule: Rule,
    generation: u64,
    heap: Heap,
    workers: Workers,
    version: Version,
    /// A leap is no longer than this. It grows by each one, so their lengths double.
    reach: u64,
    unfinished: Option<Unfinished>,
    /// The length and the time of the last leap.
    last: (u64, Duration),
    tree: LazyCopy,
    /// Only the live cells, under a rule that has marks.
    live_cells: LazyCopy,
    /// How long the last copy of the tree took.
    copying: Duration,
}

impl HashLifeUniverse {
    /// An empty plane. The rule must be on the 3×3 neighbourhood.
    pub fn new(rule: &Rule, max_memory: Option<Bytes>) -> Self {
        Self::on(Cpu::default(), rule, max_memory)
    }

    pub(super) fn on(cpu: Cpu, rule: &Rule, max_memory: Option<Bytes>) -> Self {
        Self {
            rule: rule.clone(),
            generation: 0,
            heap: Heap::new(rule.planes(), max_memory),
            workers: Workers::new(rule, cpu),
            version: Version::first(),
            reach: 0,
            unfinished: None,
            last: (0, Duration::ZERO),
            tree: LazyCopy::new(PlaneCopier::default()),
            live_cells: LazyCopy::new(PlaneCopier::for_odd_cells()),
            copying: Duration::ZERO,
        }
    }

    /// Takes the cells of a snapshot under the same rule, and keeps what it has worked out.
    pub fn load(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<(), EngineError> {
        let soup = snapshot.soup.map(|(area, soup)| Edit::Fill(area, Fill::Soup(soup)));
        let edits: Vec<_> =
            soup.into_iter().chain([Edit::Stamp(&snapshot.cells, StampMode::Draw)]).collect();
        self.edit(false, &edits, progress)?;
        self.generation = snapshot.generation;
        self.reach = 0;
        Ok(())
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn version(&self) -> Version {
        self.version
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> u64 {
        self.heap.store.bytes()
    }

    pub fn unfinished(&self) -> Option<Unfinished> {
        self.unfinished
    }

    /// The generations that the unfinished leap is worth so far.
    pub fn headway(&self) -> u64 {
        self.unfinished.map_or(0, |leap| (leap.generations as f64 * leap.fraction) as u64)
    }

    /// Skips the leaps that would be shorter than this.
    pub fn start_with_leaps_of(&mut self, generations: u64) {
        self.reach = generations;
    }

    pub fn tree(&self) -> &Quadtree {
        self.tree.of(&self.heap)
    }

    /// The memory of the cells alone, if they have been copied since they last changed.
    pub fn bytes_of_cells(&self) -> Option<u64> {
        self.tree.if_made().map(Quadtree::bytes)
    }

    pub fn limit_memory(&mut self, max_memory: Option<Bytes>) {
        self.heap.max_memory = max_memory;
    }

    pub fn extent(&self) -> Extent {
        Extent { population: self.tree().population(), bounds: self.tree().bounds() }
    }

    pub fn extents(&self) -> Extents {
        let with_marks = self.extent();
        let odd = self.rule.marks().map(|_| self.live_cells.of(&self.heap));
        let live = odd.map(|odd| Extent { population: odd.population(), bounds: odd.bounds() });
        Extents { with_marks, live: live.unwrap_or(with_marks) }
    }

    pub fn read(&self, rect: Rect) -> Region {
        match self.tree.if_made() {
            Some(tree) => tree.cropped(rect),
            None => {
                Quadtree::of_part(&self.heap.store, self.heap.root, PLANE_LEVEL, PLANE_CORNER, rect)
            }
        }
        .into()
    }

    fn set_root(&mut self, root: Id) {
        self.unfinished = None;
        if std::mem::replace(&mut self.heap.root, root) != root {
            self.copying = self.tree.outdate().unwrap_or(self.copying);
            self.live_cells.outdate();
            self.version = self.version.next();
        }
    }

    fn forget_ids(&mut self) {
        self.tree.forget_ids();
        self.live_cells.forget_ids();
    }

    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let started = Instant::now();
        let copying = if self.tree.if_made().is_some() { self.copying } else { Duration::ZERO };
        let deadline = started + pace.portion.max(copying * WORK_PER_COPY);
        while self.generation < goal {
            progress.check()?;
            let most = (goal - self.generation).min(pace.longest_step);
            let going_on = self.unfinished.filter(|leap| leap.generations <= most);
            let leap = going_on.unwrap_or(Unfinished {
                generations: 1 << most.min(self.reach.max(self.first_leap())).ilog2(),
                took: Duration::ZERO,
                fraction: 0.0,
                room: None,
            });
            self.work_on(leap, deadline, pace.patience).map_err(|cause| EngineError::Outgrown {
                generation: self.generation,
                cause: cause.into(),
            })?;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(started.elapsed())
    }

    fn first_leap(&self) -> u64 {
        if self.reach == 0 { FIRST_LEAP } else { 1 }
    }

    /// Works on a leap until it is done, the `deadline` has passed or the memory is full.
    fn work_on(
        &mut self,
        mut leap: Unfinished,
        deadline: Instant,
        patience: Duration,
    ) -> Result<(), EngineError> {
        self.forget_ids();
        let started = Instant::now();
        let exponent = leap.generations.ilog2();
        let spare = self.heap.spare_bytes();
        let Heap { store, root, .. } = &mut self.heap;
        // The result is the node's middle half, and must hold all that the cells can grow into.
        let (node, level) = store.trimmed(*root, PLANE_LEVEL);
        let padded_level = (level + 2).max(exponent + 3);
        let node = store.padded(node, level, padded_level);
        let is_odd = self.rule.background() == Background::Alternating && self.generation % 2 == 1;
        let result = self.workers.attempt(
            Leap { node, level: padded_level, exponent, is_odd, deadline },
            store,
            spare,
        )?;
        leap.took += started.elapsed();

        match result {
            Ok(result) => {
                let Some(plane) = self.plane_of(result, padded_level - 1) else {
                    return self.shorten(leap, EngineError::TooFar);
                };
                self.set_root(plane);
                self.generation += leap.generations;
                let room = self.heap.make_room(Vec::new(), false).max(leap.room);
                self.lengthen(Unfinished { room, ..leap }, patience);
            }
            Err(stop) => {
                let room = self.heap.make_room(stop.in_use, leap.room.is_some());
                if room == Some(Room::None) {
                    return self
                        .shorten(leap, CellsError::NoRoom { bytes: self.heap.limit().0 }.into());
                }
                self.unfinished = Some(Unfinished {
                    fraction: stop.fraction.max(leap.fraction),
                    room: room.max(leap.room),
                    ..leap
                });
            }
        }
        Ok(())
    }

    /// The plane with a node in its centre. None if its cells go beyond the coordinates.
    fn plane_of(&mut self, node: Id, level: u32) -> Option<Id> {
        let store = &mut self.heap.store;
        let (node, level) = store.trimmed(node, level);
        let is_inside = level < PLANE_LEVEL
            || (level == PLANE_LEVEL
                && Quadtree::new(store, node, PLANE_CORNER)
                    .bounds()
                    .is_none_or(|bounds| Rect::PLANE.encloses(bounds)));
        is_inside.then(|| store.padded(node, level, PLANE_LEVEL))
    }

    /// Has a leap that cannot be done tried again at half its length, so that the run gets as far as it can.
    fn shorten(&mut self, leap: Unfinished, failure: EngineError) -> Result<(), EngineError> {
        self.unfinished = None;
        self.reach = (leap.generations / 2).max(1);
        if leap.generations > 1 { Ok(()) } else { Err(failure) }
    }

    /// Chooses the reach after a finished leap. Longer ones are more efficient, but need more
    /// memory, and nothing can be seen until they end.
    fn lengthen(&mut self, leap: Unfinished, patience: Duration) {
        let (length_before, took_before) =
            std::mem::replace(&mut self.last, (leap.generations, leap.took));
        let came_cheap = leap.generations > length_before && leap.took < took_before * 3 / 2;
        self.reach = if leap.room > Some(Room::Ample) {
            leap.generations
        } else if leap.took <= patience || came_cheap {
            self.reach.saturating_add(leap.generations)
        } else if leap.took / 8 > patience {
            (leap.generations / 2).max(FIRST_LEAP)
        } else {
            leap.generations
        };
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        self.edit(true, edits, progress)
    }

    /// Makes the edits on the cells if it `keeps_cells`, and otherwise on an empty plane.
    fn edit(
        &mut self,
        keeps_cells: bool,
        edits: &[Edit],
        progress: &Progress,
    ) -> Result<(), EngineError> {
        for edit in edits {
            if let Edit::Fill(rect, Fill::Soup(_)) = *edit {
                self.heap.check_room_for_chaos(rect)?;
            }
        }
        let rule = self.rule.clone();
        let attempt = |heap: &mut Heap| {
            let start = if keeps_cells { heap.root } else { Id::EMPTY };
            let limit = heap.limit_for_edits();
            let mut tree_builder = TreeBuilder::new(&mut heap.store, limit, progress);
            edits.iter().try_fold(start, |plane, edit| {
                edited(&mut tree_builder, &rule, start, plane, edit, progress)
            })
        };
        let plane = match attempt(&mut self.heap) {
            Err(CellsError::NoRoom { .. }) => {
                self.forget_ids();
                self.heap.collect_all();
                attempt(&mut self.heap)
            }
            result => result,
        }?;
        self.set_root(plane);
        Ok(())
    }
}

/// The `plane` after one edit of a series, which began with the plane `start`.
fn edited(
    tree_builder: &mut TreeBuilder,
    rule: &Rule,
    start: Id,
    plane: Id,
    edit: &Edit,
    progress: &Progress,
) -> Result<Id, CellsError> {
    let fill = |tree_builder: &mut TreeBuilder, plane, rect: Rect, blend| {
        let solid =
            rect.intersection(Rect::PLANE).map_or(Id::EMPTY, |rect| tree_builder.solid(rect, 1));
        tree_builder.blend(plane, solid, blend)
    };
    let (plane, stamp, blend) = match *edit {
        Edit::Fill(rect, Fill::Clear) => return fill(tree_builder, plane, rect, Blend::Erase),
        Edit::Fill(rect, Fill::Invert) => return fill(tree_builder, plane, rect, Blend::Invert),
        Edit::Fill(rect, Fill::Soup(soup)) => {
            let cells =
                tree_builder.cells(&Soup::cells(soup, rule, rect, progress)?, Point::ZERO)?;
            (fill(tree_builder, plane, rect, Blend::Erase)?, cells, Blend::Draw)
        }
        Edit::Stamp(region, ink) => {
            let blend = match ink {
                StampMode::Draw => Blend::Draw,
                StampMode::Erase => Blend::Erase,
                StampMode::Toggle => Blend::Invert,
            };
            (plane, region.compose(tree_builder, Point::ZERO)?, blend)
        }
        Edit::Move { from, orientation, to } => {
            let moved =
                Region::from(tree_builder.excerpt(start, from)).moved(from, orientation, to);
            let plane = fill(tree_builder, plane, from, Blend::Erase)?;
            let plane = fill(
                tree_builder,
                plane,
                Rect::new(to, orientation.size(from.size())),
                Blend::Erase,
            )?;
            (plane, moved.compose(tree_builder, Point::ZERO)?, Blend::Draw)
        }
    };
    let mut plane = tree_builder.blend(plane, stamp, blend)?;
    // The plane's square has one more row and column than the coordinates allow.
    for edge in [Point::X, Point::Y]
        .map(|way| Rect::new(PLANE_CORNER, (way << PLANE_LEVEL).max(Point::ONE)))
    {
        let edge = tree_builder.solid(edge, 1);
        plane = tree_builder.blend(plane, edge, Blend::Erase)?;
    }
    Ok(plane)
}
