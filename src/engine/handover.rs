//! Moves cells between the engines: where they start, when they have no room, and when the referee
//! says so.

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::chaos::{is_chaotic, middle_of};
use super::hashlife::HashLifeUniverse;
use super::referee::{Adapter, Referee, Situation, Verdict};
use super::rule_circuit::RuleCircuit;
use super::{Engines, Extent, Failure, Pace, Snapshot};
use crate::progress::Progress;

/// See [`Situation::cell_cost`].
const LOOK_UP_COST: f64 = 10.0;

/// Puts a snapshot on the engine that suits it, or else on the one that has room.
pub(super) fn place(
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Backend, Failure> {
    let (fixed, kind) = (engines.fixed_for(&snapshot.rule), engines.first_for(snapshot));
    Backend::restore(engines, kind, snapshot, progress).or_else(|failure| {
        if fixed.is_some() || !failure.is_for_want_of_room() {
            return Err(failure);
        }
        Backend::restore(engines, kind.other(), snapshot, progress)
            .map_err(|other| failure.unless_fatal(other))
    })
}

pub(super) struct Handover {
    referee: Referee,
    reviewed_at: Instant,
    /// What HashLife has worked out, while the cells visit the grid.
    waiting: Option<Box<HashLifeUniverse>>,
}

impl Handover {
    pub fn new() -> Self {
        Self { referee: Referee::default(), reviewed_at: Instant::now(), waiting: None }
    }

    pub fn record(&mut self, generations: u64, work: Duration) {
        self.referee.record(generations, work.as_secs_f64());
    }

    /// Moves the cells to the other engine. A failure changes nothing.
    fn switch(
        &mut self,
        backend: &mut Backend,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let snapshot = backend.snapshot(progress)?;
        let moved = match self.waiting.take().filter(|waiting| *waiting.rule() == snapshot.rule) {
            Some(mut hashlife) => {
                hashlife.load(&snapshot, progress).map(|()| Backend::HashLife(hashlife))
            }
            None => Backend::restore(engines, backend.kind().other(), &snapshot, progress),
        }?;
        log::debug!("generation {} moves to {}", snapshot.generation, moved.kind());
        if let Backend::HashLife(hashlife) = std::mem::replace(backend, moved) {
            self.waiting = self.referee.is_on_a_visit().then_some(hashlife);
        }
        Ok(())
    }

    /// The same, whatever the referee thinks.
    pub fn force(
        &mut self,
        backend: &mut Backend,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.referee.start_afresh();
        self.switch(backend, engines, progress)
    }

    /// Moves the cells if that is due and should make the way to `goal` quicker.
    pub fn review(
        &mut self,
        backend: &mut Backend,
        engines: &Engines,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<(), Failure> {
        if !self.referee.is_due() {
            return Ok(());
        }
        let situation = self.situation(backend, engines, goal, pace, progress)?;
        let (verdict, started) = (self.referee.review(situation), Instant::now());
        if verdict == Verdict::Stay {
            self.waiting = None;
        } else if let Err(failure) = self.switch(backend, engines, progress) {
            self.referee.start_afresh();
            return if failure.is_for_want_of_room() { Ok(()) } else { Err(failure) };
        }
        if let (Verdict::Visit { generations }, Backend::HashLife(hashlife)) = (verdict, backend) {
            hashlife.start_with_leaps_of((generations / 2.0) as u64);
        }
        self.referee.moved(started.elapsed().as_secs_f64());
        self.reviewed_at = Instant::now();
        Ok(())
    }

    fn situation(
        &self,
        backend: &mut Backend,
        engines: &Engines,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Situation, Failure> {
        // A tree is looked up a generation at a time.
        let (cell_cost, longest_step) = match RuleCircuit::of(backend.rule()) {
            Some(circuit) => (circuit.state.len() as f64, pace.longest_step),
            None => (LOOK_UP_COST, 1),
        };
        let mut situation = Situation {
            cell_cost,
            engine: backend.kind(),
            adapter: match engines.gpu() {
                None => Adapter::Unopened,
                Some(gpu) if gpu.is_software() => Adapter::Software,
                Some(_) => Adapter::Hardware,
            },
            area: 0.0,
            wanted: (goal - backend.generation()).saturating_add(pace.afterwards) as f64,
            longest_step: longest_step.min(goal - backend.generation()) as f64,
            elapsed: self.reviewed_at.elapsed().as_secs_f64(),
            unfinished: None,
            is_chaotic: false,
        };
        match backend {
            Backend::HashLife(hashlife) => {
                situation.area = hashlife.tree().occupied_area() as f64;
                situation.unfinished = hashlife
                    .unfinished()
                    .map(|leap| (leap.generations as f64, leap.took.as_secs_f64()));
            }
            Backend::Grid(grid) => {
                if let Extent { bounds: Some(bounds), .. } = grid.extent()? {
                    situation.area = grid.occupied_area()? as f64;
                    situation.is_chaotic = is_chaotic(&grid.read(middle_of(bounds), progress)?);
                }
            }
        }
        Ok(situation)
    }
}
