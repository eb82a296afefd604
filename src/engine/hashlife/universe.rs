//! A universe in HashLife: chooses the length of each leap, and reads and edits the cells.

use std::time::{Duration, Instant};

use super::copies::LazyCopy;
use super::heap::{Heap, MemoryPressure};
use super::leap::Leap;
use super::workers::{WorkerConfig, Workers};
use crate::cells::{
    Blend, CellsError, NodeId, PLANE_CORNER, PLANE_LEVEL, PlaneCopier, Quadtree, Region,
    TreeBuilder,
};
use crate::engine::{Edit, EngineError, Extent, Extents, Fill, Pace, Snapshot, StampMode, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::{Background, Rule};

/// The generations that the base case does in one call. A shorter leap costs as much.
const FIRST_LEAP: u64 = 8;
/// A portion lasts at least this many times as long as the copy of the tree that may follow it.
const WORK_PER_COPY: u32 = 3;

#[derive(Clone, Copy)]
pub(in crate::engine) struct UnfinishedLeap {
    pub generations: u64,
    pub took: Duration,
    /// The share of the leap that is done, from 0 to 1.
    fraction: f64,
    /// The worst pressure after any garbage collection during the leap.
    pressure: Option<MemoryPressure>,
}

/// A pattern in HashLife. [`Universe`](crate::Universe) says what each method promises.
pub(in crate::engine) struct HashLifeUniverse {
    rule: Rule,
    generation: u64,
    heap: Heap,
    workers: Workers,
    version: Version,
    /// The most generations in the next leap, or 0 before the first. Each quick leap adds its own
    /// length, so the lengths double.
    max_leap: u64,
    unfinished: Option<UnfinishedLeap>,
    /// The generations and the duration of the last finished leap.
    last_leap: (u64, Duration),
    tree: LazyCopy,
    /// A copy of only the live cells, for a rule that has marks.
    live_cells: LazyCopy,
    /// How long the last copy of the tree took.
    copy_time: Duration,
}

impl HashLifeUniverse {
    /// An empty plane. The rule must be on the 3×3 neighbourhood.
    pub fn new(rule: &Rule, max_memory: Option<Bytes>) -> Self {
        Self::with_config(WorkerConfig::default(), rule, max_memory)
    }

    pub(super) fn with_config(
        config: WorkerConfig,
        rule: &Rule,
        max_memory: Option<Bytes>,
    ) -> Self {
        Self {
            rule: rule.clone(),
            generation: 0,
            heap: Heap::new(rule.planes(), max_memory),
            workers: Workers::new(rule, config),
            version: Version::first(),
            max_leap: 0,
            unfinished: None,
            last_leap: (0, Duration::ZERO),
            tree: LazyCopy::new(PlaneCopier::default()),
            live_cells: LazyCopy::new(PlaneCopier::for_odd_cells()),
            copy_time: Duration::ZERO,
        }
    }

    /// Replaces the cells with those of a snapshot under the same rule. Memoised results are kept.
    pub fn load(&mut self, snapshot: &Snapshot, progress: &Progress) -> Result<(), EngineError> {
        let soup = snapshot.soup.map(|(area, soup)| Edit::Fill(area, Fill::Soup(soup)));
        let stamp = Edit::Stamp(&snapshot.cells, StampMode::Draw);
        let edits: Vec<_> = soup.into_iter().chain([stamp]).collect();
        self.edit(false, &edits, progress)?;
        self.generation = snapshot.generation;
        self.max_leap = 0;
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

    pub fn unfinished(&self) -> Option<UnfinishedLeap> {
        self.unfinished
    }

    /// The finished share of the unfinished leap, in generations.
    pub fn partial_generations(&self) -> u64 {
        self.unfinished.map_or(0, |leap| (leap.generations as f64 * leap.fraction) as u64)
    }

    /// Lets the next leap be this long, which skips the shorter leaps that would lead up to it.
    pub fn start_with_leaps_of(&mut self, generations: u64) {
        self.max_leap = generations;
    }

    pub fn tree(&self) -> &Quadtree {
        self.tree.of(&self.heap)
    }

    /// The memory of the cells alone, if they have been copied since they last changed.
    pub fn bytes_of_cells(&self) -> Option<u64> {
        self.tree.cached().map(Quadtree::bytes)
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
        let Heap { store, root, .. } = &self.heap;
        Region::Tree(match self.tree.cached() {
            Some(tree) => tree.cropped(rect),
            None => Quadtree::of_part(store, *root, PLANE_LEVEL, PLANE_CORNER, rect),
        })
    }

    fn set_root(&mut self, root: NodeId) {
        self.unfinished = None;
        if std::mem::replace(&mut self.heap.root, root) != root {
            self.copy_time = self.tree.invalidate().unwrap_or(self.copy_time);
            self.live_cells.invalidate();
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
        let copy_time = if self.tree.cached().is_some() { self.copy_time } else { Duration::ZERO };
        let deadline = started + pace.portion.max(copy_time * WORK_PER_COPY);
        while self.generation < goal {
            progress.check()?;
            let allowed = (goal - self.generation).min(pace.longest_step);
            let max_leap = if self.max_leap == 0 { FIRST_LEAP } else { self.max_leap };
            let resumed = self.unfinished.filter(|leap| leap.generations <= allowed);
            let leap = resumed.unwrap_or(UnfinishedLeap {
                generations: 1 << allowed.min(max_leap).ilog2(),
                took: Duration::ZERO,
                fraction: 0.0,
                pressure: None,
            });
            self.work_on(leap, deadline, pace.max_leap_time).map_err(|cause| {
                EngineError::Outgrown { generation: self.generation, cause: cause.into() }
            })?;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(started.elapsed())
    }

    /// Works on a leap until it is done, the `deadline` has passed or the memory is full.
    fn work_on(
        &mut self,
        mut leap: UnfinishedLeap,
        deadline: Instant,
        max_leap_time: Duration,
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
        let request = Leap { node, level: padded_level, exponent, is_odd, deadline };
        let result = self.workers.attempt(request, store, spare)?;
        leap.took += started.elapsed();

        match result {
            Ok(result) => {
                let Some(plane) = self.plane_of(result, padded_level - 1) else {
                    return self.shorten(leap, EngineError::CoordinateOverflow);
                };
                self.set_root(plane);
                self.generation += leap.generations;
                let pressure = self.heap.make_room(Vec::new(), false).max(leap.pressure);
                self.adapt_max_leap(UnfinishedLeap { pressure, ..leap }, max_leap_time);
            }
            Err(interruption) => {
                let pressure = self.heap.make_room(interruption.in_use, leap.pressure.is_some());
                if pressure == Some(MemoryPressure::Exhausted) {
                    let error = CellsError::NoRoom { bytes: self.heap.limit().0 };
                    return self.shorten(leap, error.into());
                }
                leap.fraction = interruption.fraction.max(leap.fraction);
                leap.pressure = pressure.max(leap.pressure);
                self.unfinished = Some(leap);
            }
        }
        Ok(())
    }

    /// The plane with `node` at its centre. None if any cell is beyond the coordinates' range.
    fn plane_of(&mut self, node: NodeId, level: u32) -> Option<NodeId> {
        let store = &mut self.heap.store;
        let (node, level) = store.trimmed(node, level);
        let bounds = || Quadtree::new(store, node, PLANE_CORNER).bounds();
        let is_inside = level < PLANE_LEVEL
            || (level == PLANE_LEVEL && bounds().is_none_or(|bounds| Rect::PLANE.encloses(bounds)));
        is_inside.then(|| store.padded(node, level, PLANE_LEVEL))
    }

    /// Retries a failed leap at half its length, so that the run gets as far as it can. Returns the
    /// `error` once a single generation has failed.
    fn shorten(&mut self, leap: UnfinishedLeap, error: EngineError) -> Result<(), EngineError> {
        self.unfinished = None;
        self.max_leap = (leap.generations / 2).max(1);
        if leap.generations > 1 { Ok(()) } else { Err(error) }
    }

    /// Sets `max_leap` after a finished leap. Longer leaps are more efficient, but need more
    /// memory, and nothing can be seen until they end.
    fn adapt_max_leap(&mut self, leap: UnfinishedLeap, max_leap_time: Duration) {
        let (length_before, took_before) = self.last_leap;
        self.last_leap = (leap.generations, leap.took);
        let grew_cheaply = leap.generations > length_before && leap.took < took_before * 3 / 2;
        self.max_leap = if leap.pressure > Some(MemoryPressure::Low) {
            leap.generations
        } else if leap.took <= max_leap_time || grew_cheaply {
            self.max_leap.saturating_add(leap.generations)
        } else if leap.took / 8 > max_leap_time {
            (leap.generations / 2).max(FIRST_LEAP)
        } else {
            leap.generations
        };
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        self.edit(true, edits, progress)
    }

    /// Applies the edits to the current cells if `keeps_cells`, and otherwise to an empty plane.
    fn edit(
        &mut self,
        keeps_cells: bool,
        edits: &[Edit],
        progress: &Progress,
    ) -> Result<(), EngineError> {
        for edit in edits {
            if let Edit::Fill(rect, Fill::Soup(_)) = *edit {
                self.heap.check_room_for_soup(rect)?;
            }
        }
        let rule = self.rule.clone();
        let attempt = |heap: &mut Heap| {
            let start = if keeps_cells { heap.root } else { NodeId::EMPTY };
            let limit = heap.limit_for_edits();
            let mut builder = TreeBuilder::new(&mut heap.store, limit, progress);
            edits.iter().try_fold(start, |plane, edit| {
                edited(&mut builder, &rule, start, plane, edit, progress)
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

/// Returns `plane` after one edit of a series. A move takes its cells from `start`, the plane
/// before the series.
fn edited(
    builder: &mut TreeBuilder,
    rule: &Rule,
    start: NodeId,
    plane: NodeId,
    edit: &Edit,
    progress: &Progress,
) -> Result<NodeId, CellsError> {
    let fill = |builder: &mut TreeBuilder, plane, rect: Rect, blend| {
        let solid =
            rect.intersection(Rect::PLANE).map_or(NodeId::EMPTY, |rect| builder.solid(rect, 1));
        builder.blend(plane, solid, blend)
    };
    let (plane, stamp, blend) = match *edit {
        Edit::Fill(rect, Fill::Clear) => return fill(builder, plane, rect, Blend::Erase),
        Edit::Fill(rect, Fill::Invert) => return fill(builder, plane, rect, Blend::Invert),
        Edit::Fill(rect, Fill::Soup(soup)) => {
            let cells = builder.cells(&soup.cells(rule, rect, progress)?, Point::ZERO)?;
            (fill(builder, plane, rect, Blend::Erase)?, cells, Blend::Draw)
        }
        Edit::Stamp(region, mode) => {
            let blend = match mode {
                StampMode::Draw => Blend::Draw,
                StampMode::Erase => Blend::Erase,
                StampMode::Toggle => Blend::Invert,
            };
            (plane, region.build_plane(builder, Point::ZERO)?, blend)
        }
        Edit::Move { from, orientation, to } => {
            let moved = Region::from(builder.excerpt(start, from)).moved(from, orientation, to);
            let target = Rect::new(to, orientation.size(from.size()));
            let plane = fill(builder, plane, from, Blend::Erase)?;
            let plane = fill(builder, plane, target, Blend::Erase)?;
            (plane, moved.build_plane(builder, Point::ZERO)?, Blend::Draw)
        }
    };
    let mut plane = builder.blend(plane, stamp, blend)?;
    // The plane's node has one more row and column than the coordinates allow, so erase them.
    for axis in [Point::X, Point::Y] {
        let edge = builder.solid(Rect::new(PLANE_CORNER, (axis << PLANE_LEVEL).max(Point::ONE)), 1);
        plane = builder.blend(plane, edge, Blend::Erase)?;
    }
    Ok(plane)
}
