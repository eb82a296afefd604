//! Runs the futures with and without a change side by side.

use rustc_hash::FxHashSet;

use super::horizon::Horizon;
use super::outlook::{Outlook, Preview};
use crate::analysis::cell_list::CellList;
use crate::analysis::fate::SplitCells;
use crate::analysis::objects::{Classifier, MAX_GROUP_CELLS, MAX_PERIOD, Object};
use crate::analysis::settle::{Ash, Ending, SettleLimits, settle};
use crate::analysis::watched_run::WatchedRun;
use crate::cells::Cells;
use crate::engine::{EngineChoice, EngineError, Engines, Snapshot};
use crate::geometry::{Point, Rect};
use crate::gpu::AdapterChoice;
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

type Result<T> = std::result::Result<T, EngineError>;

/// Limits that most reactions settle within, and that take some hundredths of a second to reach.
const SETTLE_LIMITS: SettleLimits =
    SettleLimits { generations: 8000, population: 20_000, tiles_stepped: 600_000 };
/// How far futures that do not settle are followed.
const MAX_GENERATIONS: u64 = 1000;
/// The most cells that are compared, over all generations. That takes about a tenth of a second.
const MAX_COMPARED_CELLS: usize = 2_000_000;
/// The same limit for futures that settle, where it can only cut the envelope short.
const MAX_SETTLING_CELLS: usize = 20_000_000;
/// The generations past the horizon that are used to group cells into objects.
const PHASES: u64 = 4;
/// Cells are grouped into objects in the squares of this side that lie on or beside a difference.
const SQUARE: i64 = 16;
/// Futures that differ by more cells than this are not split into objects.
const MAX_CLASSIFIED_CELLS: usize = 3000;
/// Added cells that are no further apart than this, in multiples of the range, may be one object.
const PIECE_GAP: i64 = 8;
/// A reaction of at most this many cells is given this many generations more to end.
const SMALL_REACTION: usize = 100;
const MAX_WAIT: u64 = 40;

/// Which cells of a pattern have been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Neighbourhood {
    Everything,
    /// Cells outside this rectangle are unknown, and may affect it at the speed of light.
    Within(Rect),
}

/// A pattern without a change, and with it.
pub(crate) struct Alternatives {
    pub rule: Rule,
    pub generation: u64,
    pub known: Neighbourhood,
    pub without: Cells,
    pub with: Cells,
}

/// The cells of `cells` that `other` lacks, or has in another state.
fn lacked_by(other: &CellList, cells: &CellList) -> CellList {
    let mut others = other.iter().peekable();
    let differs = |&&(cell, state): &&(Point, u8)| {
        while others.next_if(|(at, _)| (at.y, at.x) < (cell.y, cell.x)).is_some() {}
        others.peek() != Some(&&(cell, state))
    };
    cells.iter().filter(differs).copied().collect()
}

/// The two runs, at the same generation.
struct Futures {
    /// The run without the change, and the run with it. Other pairs are in the same order.
    runs: [WatchedRun; 2],
    rule: Rule,
    known: Neighbourhood,
    /// The cells that each run has and the other lacks.
    only: [CellList; 2],
    envelope: FxHashSet<Point>,
    /// How many more cells may be compared.
    budget: usize,
}

impl Futures {
    fn new(
        runs: [WatchedRun; 2],
        rule: &Rule,
        known: Neighbourhood,
        progress: &Progress,
    ) -> Result<Self> {
        let only = Default::default();
        let envelope = FxHashSet::default();
        let mut futures =
            Self { runs, rule: rule.clone(), known, only, envelope, budget: MAX_COMPARED_CELLS };
        futures.compare(rule.topology().extent(), progress)?;
        Ok(futures)
    }

    fn elapsed(&self) -> u64 {
        self.runs[0].elapsed() as u64
    }

    /// Finds the differences, all of which lie in `area`.
    fn compare(&mut self, area: Rect, progress: &Progress) -> Result<()> {
        let without = self.runs[0].cells_in(area, progress)?;
        let with = self.runs[1].cells_in(area, progress)?;
        self.budget = self.budget.saturating_sub(without.len() + with.len());
        self.only = [lacked_by(&with, &without), lacked_by(&without, &with)];
        self.envelope.extend(self.only[1].iter().map(|&(cell, _)| cell));
        Ok(())
    }

    /// A rectangle around the differences, or `None` if there are none.
    fn differing_area(&self) -> Option<Rect> {
        self.only.iter().filter_map(CellList::bounds).reduce(Rect::union)
    }

    /// The cells that a difference in `area` can reach in some `generations`.
    fn reached(&self, area: Rect, generations: u64) -> Rect {
        area.expanded(Point::splat(i64::from(self.rule.range()) * generations as i64))
    }

    /// Whether no unknown cell can affect the differences in `area` before the next generation
    /// and the phases after it are over.
    fn is_certain(&self, area: Rect) -> bool {
        let Neighbourhood::Within(known) = self.known else { return true };
        known.encloses(self.reached(area, self.elapsed() + 2 * (1 + PHASES)))
    }

    /// Steps until `generations` have elapsed, the futures are the same, or looking further would
    /// be too slow or uncertain.
    fn follow(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let grid = self.rule.topology().extent();
        while let Some(area) = self.differing_area().filter(|&area| self.is_certain(area))
            && self.elapsed() < generations
            && self.budget > 0
        {
            self.runs.iter_mut().try_for_each(|run| run.step(progress))?;
            // A difference that crosses a joined edge may come back anywhere on the other edges.
            let area = Some(self.reached(area, 1)).filter(|&area| grid.encloses(area));
            self.compare(area.unwrap_or(grid), progress)?;
        }
        Ok(())
    }

    /// The objects around the differences and the `piece`, and the differing cells that are in none.
    fn outlooks(
        &self,
        piece: &CellList,
        classifier: &mut Classifier,
        progress: &Progress,
    ) -> Result<[Outlook; 2]> {
        let mut outlooks = self.only.clone().map(|active| Outlook { objects: Vec::new(), active });
        if self.only.iter().map(|cells| cells.len()).sum::<usize>() > MAX_CLASSIFIED_CELLS {
            return Ok(outlooks);
        }
        let square_of = |&(cell, _): &(Point, u8)| cell.div_euclid(Point::splat(SQUARE));
        let squares: FxHashSet<Point> =
            self.only.iter().chain([piece]).flat_map(|it| it.iter()).map(square_of).collect();
        let around = |square: Point| Rect::spanning(square - 1, square + 1).cells();
        let squares: FxHashSet<Point> = squares.into_iter().flat_map(around).collect();
        for (run, outlook) in self.runs.iter().zip(&mut outlooks) {
            let generation = run.generation();
            let cells = run.cells(progress)?;
            let near = cells.iter().copied().filter(|cell| squares.contains(&square_of(cell)));
            let near = Snapshot::of_cells(self.rule.clone(), generation, Cells::from_iter(near));
            let mut alone = WatchedRun::new(&cpu_engines(), &near, progress)?;
            let phases = [alone.cells(progress)?, alone.envelope(PHASES as usize, progress)?];
            let SplitCells { objects, rest } = SplitCells::new(&phases, generation, classifier);
            let active = outlook.active.iter().filter(|&&(cell, _)| rest.get(cell) != 0);
            *outlook = Outlook { objects, active: active.copied().collect() };
        }
        Ok(outlooks)
    }

    /// Like [`Self::outlooks`], but it first lets a small reaction end, such as that of an eater
    /// with the latest glider of a stream.
    fn calm_outlooks(
        &mut self,
        piece: &CellList,
        classifier: &mut Classifier,
        progress: &Progress,
    ) -> Result<[Outlook; 2]> {
        let last = self.elapsed() + MAX_WAIT;
        loop {
            let outlooks = self.outlooks(piece, classifier, progress)?;
            let active: usize = outlooks.iter().map(|outlook| outlook.active.len()).sum();
            let now = self.elapsed();
            if (1..=SMALL_REACTION).contains(&active) {
                self.follow(last.min(now + PHASES), progress)?;
            }
            if self.elapsed() == now {
                return Ok(outlooks);
            }
        }
    }
}

/// Engines that leave the GPU to the window.
fn cpu_engines() -> Engines {
    Engines::new(AdapterChoice::default(), EngineChoice::Cpu)
}

/// The objects that the `added` cells consist of, or none if some of the cells do not repeat.
fn objects_in(
    added: &CellList,
    generation: u64,
    classifier: &mut Classifier,
    progress: &Progress,
) -> Result<Vec<Object>> {
    let mut objects = Vec::new();
    for island in added.islands(PIECE_GAP * i64::from(classifier.rule().range())) {
        progress.check()?;
        let is_small = island.len() <= MAX_GROUP_CELLS;
        match is_small.then(|| classifier.objects(&island, generation, MAX_PERIOD)).flatten() {
            Some(found) => objects.extend(found),
            None => return Ok(Vec::new()),
        }
    }
    Ok(objects)
}

/// The ash of both `starts`, if both settle soon enough.
fn settle_both(
    start: impl Fn(usize) -> Result<WatchedRun>,
    classifier: &mut Classifier,
    progress: &Progress,
) -> Result<Option<[Ash; 2]>> {
    let mut ash_of = |index| -> Result<_> {
        let ending = settle(&mut start(index)?, classifier, SETTLE_LIMITS, progress)?;
        Ok(if let Ending::Settles(ash) = ending { Some(ash) } else { None })
    };
    let Some(without) = ash_of(0)? else { return Ok(None) };
    Ok(ash_of(1)?.map(|with| [without, with]))
}

/// Finds how the two futures differ, on the CPU. Returns `None` if the change changes no cell.
pub(crate) fn preview(alternatives: Alternatives, progress: &Progress) -> Result<Option<Preview>> {
    let Alternatives { rule, generation, known, without, with } = alternatives;
    let rule = if known == Neighbourhood::Everything { rule } else { rule.unbounded() };
    // Only the background's phase matters, and a small number leaves room to run on.
    let generation = generation % 2;
    let starts = [without, with].map(|cells| Snapshot::of_cells(rule.clone(), generation, cells));
    let start = |index: usize| WatchedRun::new(&cpu_engines(), &starts[index], progress);
    let mut futures = Futures::new([start(0)?, start(1)?], &rule, known, progress)?;
    if futures.differing_area().is_none() {
        return Ok(None);
    }
    let classifier = &mut Classifier::new(rule.unbounded());
    let added = futures.only[1].clone();
    let piece = objects_in(&added, generation, classifier, progress)?;

    let can_settle = known == Neighbourhood::Everything && rule.topology() == Topology::UNBOUNDED;
    let ash = if can_settle { settle_both(start, classifier, progress)? } else { None };
    if ash.is_some() {
        futures.budget = MAX_SETTLING_CELLS;
    }
    let lifespans = ash.iter().flatten().map(|ash| ash.lifespan);
    let generations = lifespans.max().unwrap_or(MAX_GENERATIONS);
    futures.follow(generations, progress)?;
    let (horizon, end, outlooks) = if let Some(ash) = ash {
        let outlook = |ash: Ash| Outlook { objects: ash.objects, active: CellList::default() };
        (Horizon::Settles(ash[1].lifespan), generations, ash.map(outlook))
    } else {
        let outlooks = futures.calm_outlooks(&added, classifier, progress)?;
        let horizon =
            if futures.differing_area().is_some() { Horizon::After } else { Horizon::Fades };
        (horizon(futures.elapsed()), futures.elapsed(), outlooks)
    };
    let reach = 2 * i64::from(rule.range());
    Ok(Some(Preview::new(horizon, generation + end, futures.envelope, outlooks, &piece, reach)))
}
