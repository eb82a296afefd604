//! Lists the placements of a piece that meet a target, and keeps one for each distinct collision.
//!
//! The target stays as it is given. Going through its generations in order finds, for each offset
//! of the piece, the first contact. If both repeat and one moves relative to the other, they come
//! from afar. Offsets along one lane are then the same collision, and one period covers them all.
//!
//! Two placements are the same collision if the cells are the same, up to position, rotation and
//! reflection, in the generation of the first contact.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contacts::{Halo, NextStates};
use super::error::SweepError;
use super::evolution::Evolution;
use super::turns::Turn;
use crate::analysis::cell_list::fingerprint;
use crate::analysis::settle::lcm;
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::Rule;

/// The most placements that meet the target, counted before equal collisions are merged.
const MAX_PLACEMENTS: u64 = 1_000_000;
/// The limit on the target's cells times the cells in and around a piece, summed over all that is
/// compared. So much takes some seconds.
pub(super) const MAX_CONTACT_WORK: u64 = 400_000_000;
/// Pieces that come from afar start at least this many generations before their first contact.
const APPROACH: i64 = 8;

/// One piece in one orientation.
pub(super) struct TurnedPiece {
    /// The position of the piece in the sweep's list.
    pub piece: usize,
    pub evolution: Evolution,
    halos: Vec<Halo>,
}

impl TurnedPiece {
    pub fn new(piece: usize, evolution: Evolution) -> Self {
        Self { piece, halos: evolution.phases.iter().map(Halo::of).collect(), evolution }
    }

    /// The cells in and around all the phases, which measures the work of finding contacts.
    pub fn halo_cells(&self) -> u64 {
        self.halos.iter().map(|halo| halo.len() as u64).sum()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    /// The index of the [`TurnedPiece`].
    pub turned: usize,
    pub phase: u64,
    pub offset: Point,
    /// The last generation before the piece and the target affect each other, counted from 0.
    pub contact: u64,
}

/// The relative motion of a piece that comes from afar.
#[derive(Clone, Copy)]
struct Approach {
    /// The generations after which both the piece and the target have repeated.
    period: i64,
    /// How far the piece moves in that time, relative to the target. It is not zero.
    displacement: Point,
}

impl Approach {
    /// Moves a placement along its lane by a number of `periods`, which brings its contact nearer.
    fn advanced(self, offset: Point, contact: i64, periods: i64) -> (Point, i64) {
        (offset + self.displacement * periods, contact - self.period * periods)
    }

    /// Moves a placement to the one offset that stands for its whole lane.
    fn on_lane(self, offset: Point, contact: i64) -> (Point, i64) {
        let axis = usize::from(self.displacement.x == 0);
        self.advanced(offset, contact, -offset[axis].div_euclid(self.displacement[axis]))
    }

    /// Moves a placement to where it starts.
    fn at_start(self, offset: Point, contact: i64) -> (Point, i64) {
        self.advanced(offset, contact, (contact - APPROACH).div_euclid(self.period))
    }
}

/// The first contacts that have been found for one phase of a turned piece.
struct FirstContacts {
    turned: usize,
    phase: u64,
    approach: Option<Approach>,
    /// The number of the target's generations that cover all first contacts.
    generations: u64,
    by_offset: FxHashMap<Point, i64>,
}

impl FirstContacts {
    fn new(turned: usize, phase: u64, piece: &Evolution, target: &Evolution) -> Self {
        let mut generations = target.phases.len() as u64;
        let mut approach = None;
        if let Some((own, other)) = piece.cycle.zip(target.cycle) {
            generations = lcm(own.period as usize, other.period as usize) as u64;
            let displacement = piece.locate(generations).1 - target.locate(generations).1;
            if displacement != Point::ZERO {
                approach = Some(Approach { period: generations as i64, displacement });
            } else if own.displacement != Point::ZERO {
                // Spaceships come from afar, so two with the same velocity never meet.
                generations = 0;
            }
        }
        Self { turned, phase, approach, generations, by_offset: FxHashMap::default() }
    }

    fn add(&mut self, offset: Point, contact: i64) {
        let (offset, contact) = match self.approach {
            Some(approach) => approach.on_lane(offset, contact),
            None => (offset, contact),
        };
        let first = self.by_offset.entry(offset).or_insert(contact);
        *first = contact.min(*first);
    }

    /// The placements, without those that touch the target from the start.
    fn placements(&self) -> impl Iterator<Item = Placement> {
        self.by_offset.iter().filter_map(|(&offset, &contact)| {
            let (offset, contact) = match self.approach {
                Some(approach) => approach.at_start(offset, contact),
                None => (offset, contact),
            };
            let Self { turned, phase, .. } = *self;
            (contact > 0).then_some(Placement { turned, phase, offset, contact: contact as u64 })
        })
    }
}

/// A target and some pieces, under a rule on the plane.
pub(super) struct Collisions {
    pub rule: Rule,
    /// The generation that all start at: 1 if an alternating background is alive, or else 0.
    pub generation: u64,
    pub target: Evolution,
    pub pieces: Vec<TurnedPiece>,
}

impl Collisions {
    /// One placement for each distinct collision, with the earliest contacts first.
    pub fn distinct(&self, progress: &Progress) -> Result<Vec<Placement>, SweepError> {
        let mut placements = self.placements(progress)?;
        placements
            .sort_unstable_by_key(|it| (it.contact, it.turned, it.phase, it.offset.to_array()));
        let turns = Turn::all_for(&self.rule);
        let key = |placement| progress.check().map(|()| self.key(placement, &turns));
        let keys: Result<Vec<_>, _> = placements.par_iter().with_min_len(1024).map(key).collect();
        let mut seen = FxHashSet::default();
        let distinct = placements.iter().zip(keys?).filter(|&(_, key)| seen.insert(key));
        Ok(distinct.map(|(&placement, _)| placement).collect())
    }

    /// What finding some `contacts` counts towards [`MAX_CONTACT_WORK`].
    fn work_for(&self, contacts: &FirstContacts) -> u64 {
        let mean = |total: u64, evolution: &Evolution| total / evolution.phases.len() as u64;
        let target_cells = self.target.phases.iter().map(|phase| phase.len() as u64).sum();
        let piece = &self.pieces[contacts.turned];
        contacts.generations
            * mean(target_cells, &self.target)
            * mean(piece.halo_cells(), &piece.evolution)
    }

    /// Whether the target is one of the phases and orientations of a piece.
    pub fn is_target_a_copy_of(&self, piece: usize) -> bool {
        let turned = self.pieces.iter().filter(|turned| turned.piece == piece);
        let mut phases = turned.flat_map(|turned| &turned.evolution.phases);
        phases.any(|phase| phase.displacement_to(&self.target.phases[0]).is_some())
    }

    fn placements(&self, progress: &Progress) -> Result<Vec<Placement>, SweepError> {
        let mut all = Vec::new();
        for (turned, TurnedPiece { evolution, .. }) in self.pieces.iter().enumerate() {
            let phases = (0..evolution.phases.len() as u64)
                .step_by(self.rule.background().period() as usize);
            all.extend(
                phases.map(|phase| FirstContacts::new(turned, phase, evolution, &self.target)),
            );
        }
        if all.iter().map(|contacts| self.work_for(contacts)).sum::<u64>() > MAX_CONTACT_WORK {
            return Err(SweepError::TooManyPhases { limit: MAX_CONTACT_WORK });
        }
        let parities = 0..self.rule.background().period();
        let rules =
            Vec::from_iter(parities.map(|n| NextStates::new(&self.rule, self.generation + n)));
        let generations = all.iter().map(|contacts| contacts.generations).max().unwrap_or(0);
        let mut count = 0;
        for elapsed in 0..generations {
            let (target_phase, target_moved) = self.target.locate(elapsed);
            let target = Halo::of(&self.target.phases[target_phase]);
            let next_states = &rules[elapsed as usize % rules.len()];
            for contacts in all.iter_mut().filter(|contacts| elapsed < contacts.generations) {
                progress.report(elapsed, generations)?;
                let piece = &self.pieces[contacts.turned];
                let (phase, moved) = piece.evolution.locate(contacts.phase + elapsed);
                let known = contacts.by_offset.len();
                next_states.for_each_contact(&target, &piece.halos[phase], |offset| {
                    contacts.add(offset + target_moved - moved, elapsed as i64)
                });
                count += (contacts.by_offset.len() - known) as u64;
                if count > MAX_PLACEMENTS {
                    return Err(SweepError::TooManyPlacements { limit: MAX_PLACEMENTS });
                }
            }
        }
        Ok(all.iter().flat_map(FirstContacts::placements).collect())
    }

    /// The cells of a placed piece, after `elapsed` generations.
    pub fn piece_cells(
        &self,
        placement: &Placement,
        elapsed: u64,
    ) -> impl Iterator<Item = (Point, u8)> + Clone {
        self.pieces[placement.turned].evolution.cells(placement.phase + elapsed, placement.offset)
    }

    /// A key that is equal for two placements if they are the same collision.
    fn key(&self, placement: &Placement, turns: &[Turn]) -> (u128, u64) {
        let contact = placement.contact;
        let cells =
            self.target.cells(contact, Point::ZERO).chain(self.piece_cells(placement, contact));
        let turned = |turn: &Turn| {
            let cells = cells.clone().map(|(cell, state)| (turn.apply(cell), state));
            let corner = cells.clone().fold(Point::MAX, |corner, (cell, _)| corner.min(cell));
            fingerprint(cells.map(|(cell, state)| (cell - corner, state)))
        };
        (turns.iter().map(turned).min().unwrap_or(0), contact % self.rule.background().period())
    }
}
