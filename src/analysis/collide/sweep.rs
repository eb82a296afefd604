//! Prepares a sweep from a target and some pieces, and says what each of its collisions leaves.

use rustc_hash::FxHashSet;

use super::error::SweepError;
use super::evolution::Evolution;
use super::outcomes::{Example, OutcomeKey, Outcomes, Remains};
use super::piece::{MAX_PIECE_PERIOD, Piece, SizeLimit, listed, orientations};
use super::placements::{Collisions, MAX_CONTACT_WORK, Placement, TurnedPiece};
use crate::analysis::cell_list::CellList;
use crate::analysis::class_counts::ClassCounts;
use crate::analysis::cycle::Cycle;
use crate::analysis::objects::{Classifier, Object, Track};
use crate::analysis::search::{LIMITS, RunSettings, searched_rule};
use crate::analysis::settle::{Ending, SettleLimits, lcm, settle};
use crate::analysis::watched_run::WatchedRun;
use crate::cells::Cells;
use crate::engine::{BoxTask, Snapshot, SoupCells};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::rule::Rule;

/// The most cells of the target, summed over the generations in which a piece may meet it.
const MAX_TARGET_HISTORY: u64 = 2_000_000;
const MAX_TARGET: SizeLimit = SizeLimit { cells: Sweep::MAX_TARGET_CELLS, side: 1 << 20 };
/// A population may repeat a little before the cells do, so pieces may meet this much later.
const SETTLING_MARGIN: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SweepLimits {
    /// A collision whose lifespan is longer than this does not settle.
    pub generations: u64,
    /// If the target does not repeat, the generations within which a piece must meet it. `None`
    /// means until it has settled.
    pub meets_within: Option<u64>,
}

impl Default for SweepLimits {
    fn default() -> Self {
        Self { generations: 10_000, meets_within: None }
    }
}

impl SweepLimits {
    /// The proof that cells have settled comes some time after their lifespan.
    fn for_settling(self) -> SettleLimits {
        SettleLimits {
            generations: self.generations.saturating_add(self.generations / 4 + 1024),
            ..LIMITS
        }
    }
}

/// Runs a target on its own. Returns the generations in which a piece may meet it, of which there
/// may be `max_cells` cells in all, and the objects that it leaves if it settles.
fn follow_target(
    cells: &CellList,
    generation: u64,
    limits: SweepLimits,
    max_cells: u64,
    classifier: &mut Classifier,
    progress: &Progress,
) -> Result<(Evolution, Vec<Object>), SweepError> {
    let rule = classifier.rule().clone();
    let mut run = WatchedRun::on_sparse_plane(&rule);
    run.restart(cells, generation);
    let (objects, period, active_for) =
        match settle(&mut run, classifier, limits.for_settling(), progress)? {
            Ending::Settles(ash) => {
                let periods = ash.objects.iter().map(|object| object.class.cycle.period as usize);
                let period = periods.fold(1, lcm) as u64;
                (ash.objects, period, ash.lifespan + period + SETTLING_MARGIN)
            }
            Ending::Explodes | Ending::Unsettled => (Vec::new(), 0, limits.generations),
        };
    let meets_within = limits.meets_within.unwrap_or(active_for.min(limits.generations));
    run.restart(cells, generation);
    let mut evolution = Evolution { phases: vec![cells.clone()], cycle: None };
    let mut total = 0;
    for elapsed in 1..=meets_within.max(period) {
        total += run.population().max(1);
        if total > max_cells {
            return Err(SweepError::TooLong { limit: max_cells });
        }
        run.step(progress)?;
        let phase = run.cells(progress)?;
        evolution.cycle = Cycle::between(cells, &phase, elapsed, &rule);
        if evolution.cycle.is_some() {
            return Ok((evolution, objects));
        }
        evolution.phases.push(phase);
    }
    evolution.phases.truncate(meets_within as usize);
    Ok((evolution, objects))
}

/// The distinct collisions of some pieces with a target, numbered from 0.
pub(crate) struct Sweep {
    collisions: Collisions,
    placements: Vec<Placement>,
    limits: SweepLimits,
    piece_names: Vec<String>,
    /// The displacement from the sweep's coordinates to the target's own.
    origin: Point,
    /// For each piece, whether the target is a copy of it.
    are_copies: Vec<bool>,
    /// What the target leaves on its own.
    target_tracks: FxHashSet<Track>,
    /// The objects of each turned piece in each of its phases, at offset zero.
    piece_objects: Vec<Vec<Vec<Object>>>,
}

impl Sweep {
    pub const MAX_TARGET_CELLS: u64 = 10_000;

    /// Lists the collisions under the target's rule, without its marks and its grid.
    pub fn new(
        target: &Snapshot,
        pieces: &[Piece],
        limits: SweepLimits,
        progress: &Progress,
    ) -> Result<Self, SweepError> {
        let rule = searched_rule(&target.rule).ok_or(SweepError::UnsuitableRule)?;
        let generation = target.generation % rule.background().period();
        let mut turned = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let evolution = piece.evolution(&rule, generation, progress)?;
            let orientations = orientations(&evolution, &rule).into_iter();
            turned.extend(orientations.map(|evolution| TurnedPiece::new(index, evolution)));
        }
        let (cells, origin) = listed(target, "the target", MAX_TARGET, progress)?;
        let halo_cells: u64 = turned.iter().map(TurnedPiece::halo_cells).sum();
        let max_cells = MAX_TARGET_HISTORY.min(MAX_CONTACT_WORK / halo_cells.max(1));
        let classifier = &mut Classifier::new(rule.clone());
        let (target, objects) =
            follow_target(&cells, generation, limits, max_cells, classifier, progress)?;

        let mut objects_of =
            |phase| classifier.objects(phase, generation, MAX_PIECE_PERIOD).unwrap_or_default();
        let piece_objects =
            turned.iter().map(|piece| piece.evolution.phases.iter().map(&mut objects_of).collect());
        let piece_objects = piece_objects.collect();
        let collisions = Collisions { rule, generation, target, pieces: turned };
        Ok(Self {
            placements: collisions.distinct(progress)?,
            are_copies: (0..pieces.len())
                .map(|piece| collisions.is_target_a_copy_of(piece))
                .collect(),
            collisions,
            limits,
            piece_names: pieces.iter().map(|piece| piece.name.clone()).collect(),
            origin,
            target_tracks: objects.iter().map(|object| object.track).collect(),
            piece_objects,
        })
    }

    /// The number of collisions.
    pub fn len(&self) -> u32 {
        self.placements.len() as u32
    }

    pub fn rule(&self) -> &Rule {
        &self.collisions.rule
    }

    /// The generation that the collisions start at, which is 0 or 1.
    pub fn generation(&self) -> u64 {
        self.collisions.generation
    }

    pub fn piece_names(&self) -> &[String] {
        &self.piece_names
    }

    /// The generations within which the pieces meet the target, or `None` if the target repeats,
    /// so that every collision is covered.
    pub fn meets_within(&self) -> Option<u64> {
        let target = &self.collisions.target;
        target.cycle.is_none().then_some(target.phases.len() as u64)
    }

    pub fn target(&self) -> Cells {
        self.collisions.target.cells(0, self.origin).collect()
    }

    /// The piece of a collision, where it starts beside the target.
    pub fn piece(&self, collision: u32) -> Cells {
        let cells = self.collisions.piece_cells(&self.placements[collision as usize], 0);
        cells.map(|(cell, state)| (cell + self.origin, state)).collect()
    }

    /// Where the piece of a collision is when it meets the target.
    pub fn meeting_place(&self, collision: u32) -> Rect {
        let placement = &self.placements[collision as usize];
        let cells = CellList::from_iter(self.collisions.piece_cells(placement, placement.contact));
        cells.bounds().expect("a piece has cells").translated(self.origin)
    }

    /// The target and the piece of a collision.
    pub fn pattern(&self, collision: u32) -> Pattern {
        let cells =
            self.cells(collision).into_iter().map(|(cell, state)| (cell + self.origin, state));
        let generation = self.collisions.generation;
        Pattern {
            cells: Cells::from_iter(cells).into(),
            rule: self.rule().clone(),
            generation,
            ..Pattern::default()
        }
    }

    pub(super) fn settings(&self) -> RunSettings {
        RunSettings {
            generation: self.collisions.generation,
            limits: self.limits.for_settling(),
            box_task: BoxTask { generations: self.limits.generations, counts_small_objects: false },
        }
    }

    /// The first generation of a collision, in the sweep's coordinates.
    pub(super) fn cells(&self, collision: u32) -> SoupCells {
        let piece = self.collisions.piece_cells(&self.placements[collision as usize], 0);
        self.collisions.target.cells(0, Point::ZERO).chain(piece).collect()
    }

    /// Adds a collision with this `ending` to `outcomes`.
    pub(super) fn count(&self, outcomes: &mut Outcomes, collision: u32, ending: &Ending) {
        let placement = &self.placements[collision as usize];
        let ash = match ending {
            Ending::Settles(ash) if ash.lifespan <= self.limits.generations => Some(ash),
            _ => None,
        };
        let piece = self.collisions.pieces[placement.turned].piece;
        let remains = ash.map(|ash| self.remains(placement, &ash.objects));
        let lifespan = ash.map(|ash| ash.lifespan);
        outcomes.add(OutcomeKey { piece, remains }, Example { lifespan, collision });
    }

    fn remains(&self, placement: &Placement, objects: &[Object]) -> Remains {
        let own = &self.piece_objects[placement.turned][placement.phase as usize];
        let is_of_piece = |object: &&Object| {
            own.iter().any(|own| own.track.translated(placement.offset) == object.track)
        };
        let is_of_target = |object: &&Object| self.target_tracks.contains(&object.track);
        // Each is the number of objects that are left, and the number that it leaves on its own.
        let target = (objects.iter().filter(is_of_target).count(), self.target_tracks.len());
        let piece = (objects.iter().filter(is_of_piece).count(), own.len());
        let are_all_left = |(left, all): (usize, usize)| 0 < left && left == all;
        let is_part_left = |(left, all): (usize, usize)| 0 < left && left < all;
        Remains {
            are_alike: self.are_copies[self.collisions.pieces[placement.turned].piece],
            objects: ClassCounts::of(objects),
            made: ClassCounts::of(
                objects.iter().filter(|it| !is_of_piece(it) && !is_of_target(it)),
            ),
            target_survives: are_all_left(target),
            piece_survives: are_all_left(piece),
            part_survives: is_part_left(target) || is_part_left(piece),
        }
    }
}
