//! Moves cells between the engines: where they start, when they have no room, and when another
//! engine should be faster.
//!
//! Between the CPU and a real GPU, the size of the chaos decides. Between either of those and
//! HashLife, the [`HashLifePolicy`] does.

use std::time::{Duration, Instant};

use super::chaos::{is_chaotic, middle_of};
use super::forecast::{
    COPYING_A_CELL, HASHING_A_CELL, PREPARING_THE_GPU, generation_cost, suits_the_gpu,
};
use super::hashlife_policy::{HashLifePolicy, Situation, Verdict};
use crate::engine::backend::Backend;
use crate::engine::hashlife::HashLifeUniverse;
use crate::engine::{EngineError, EngineKind, Engines, Pace, Snapshot, WorkTime};
use crate::progress::Progress;
use crate::rule::Rule;

/// The GPU holds a whole rectangle, so it gets no cells that occupy less than one part in so many of it.
const SPARSEST_FOR_THE_GPU: u64 = 64;
/// Cells leave the GPU only once they are so many times too few for it, so that none go to and fro.
const SHRINKAGE: u64 = 4;

/// Puts a snapshot on the engine that suits it, or else on one that has room.
pub(crate) fn place(
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Backend, EngineError> {
    let first = engines.first_for(snapshot);
    let mut others = engines.instead_of(first, &snapshot.rule);
    let mut placed = Backend::restore(engines, first, snapshot, progress);
    while placed.as_ref().is_err_and(EngineError::is_for_want_of_room)
        && let Some(kind) = others.next()
    {
        placed = placed.or_else(|failure| {
            Backend::restore(engines, kind, snapshot, progress)
                .map_err(|other| failure.unless_fatal(other))
        });
    }
    placed
}

/// How far a run is still to go.
#[derive(Clone, Copy)]
struct Outlook {
    generations: f64,
    longest_step: u64,
}

impl Outlook {
    /// The time that the rest of the run should take over an `area` on the GPU or the CPU.
    fn time_on(self, kind: EngineKind, rule: &Rule, area: u64) -> f64 {
        self.generations * generation_cost(kind, rule, area, self.longest_step)
    }
}

pub(crate) struct EngineSwitcher {
    hashlife_policy: HashLifePolicy,
    reviewed_at: Instant,
    /// The share of the last portion's time in which no other program had the processor.
    undisturbed_share: f64,
    /// What HashLife has worked out, while the cells visit a grid.
    waiting: Option<Box<HashLifeUniverse>>,
    /// Once the GPU has had no room for the pattern, it is not offered it again for speed.
    has_outgrown_the_gpu: bool,
}

impl EngineSwitcher {
    pub fn new() -> Self {
        Self {
            hashlife_policy: HashLifePolicy::default(),
            reviewed_at: Instant::now(),
            undisturbed_share: 1.0,
            waiting: None,
            has_outgrown_the_gpu: false,
        }
    }

    pub fn record(&mut self, generations: u64, time: WorkTime) {
        self.hashlife_policy.record(generations, time.undisturbed.as_secs_f64());
        self.undisturbed_share =
            time.undisturbed.div_duration_f64(time.elapsed.max(Duration::from_nanos(1))).min(1.0);
    }

    pub fn note_no_room_on(&mut self, kind: EngineKind) {
        self.has_outgrown_the_gpu |= kind == EngineKind::Gpu;
    }

    /// Moves the cells to another engine. A failure changes nothing.
    fn switch(
        &mut self,
        backend: &mut Backend,
        kind: EngineKind,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let snapshot = backend.snapshot(progress)?;
        let can_resume = |waiting: &HashLifeUniverse| {
            kind == EngineKind::HashLife && *waiting.rule() == snapshot.rule
        };
        let moved = match self.waiting.take().filter(|waiting| can_resume(waiting)) {
            Some(mut hashlife) => {
                hashlife.load(&snapshot, progress).map(|()| Backend::HashLife(hashlife))
            }
            None => Backend::restore(engines, kind, &snapshot, progress),
        }?;
        log::debug!("generation {} moves to {kind}", snapshot.generation);
        if let Backend::HashLife(hashlife) = std::mem::replace(backend, moved) {
            self.waiting = self.hashlife_policy.is_on_a_visit().then_some(hashlife);
        }
        Ok(())
    }

    /// Moves the cells to another engine, whatever the referee thinks. A failure changes nothing.
    pub fn force(
        &mut self,
        backend: &mut Backend,
        kind: EngineKind,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.hashlife_policy.start_afresh();
        self.switch(backend, kind, engines, progress)
    }

    /// Moves the cells for the sake of speed. If that engine has no room, they stay where they are.
    fn offer(
        &mut self,
        backend: &mut Backend,
        kind: EngineKind,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.switch(backend, kind, engines, progress).or_else(|failure| {
            self.hashlife_policy.start_afresh();
            failure.unless_for_want_of_room()?;
            self.note_no_room_on(kind);
            Ok(())
        })
    }

    /// Moves the cells if that is due and should make the way to `goal` quicker.
    pub fn review(
        &mut self,
        backend: &mut Backend,
        engines: &Engines,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let to_goal = goal - backend.generation();
        let outlook = Outlook {
            generations: to_goal.saturating_add(pace.afterwards) as f64,
            longest_step: pace.longest_step.min(to_goal),
        };
        if let Backend::Cpu(cpu) = backend
            && !self.hashlife_policy.is_on_a_visit()
        {
            let area = cpu.awake_area();
            let time_left = outlook.time_on(EngineKind::Cpu, cpu.rule(), area);
            if self.should_take_the_gpu(backend, engines, area, time_left) {
                self.hashlife_policy.start_afresh();
                return self.offer(backend, EngineKind::Gpu, engines, progress);
            }
        }
        if !self.hashlife_policy.is_due() {
            return Ok(());
        }
        let situation = self.situation(backend, engines, outlook, progress)?;
        let verdict = self.hashlife_policy.review(situation);
        let started = Instant::now();
        match verdict {
            Verdict::Visit { engine, .. } | Verdict::GoBack(engine) => {
                self.offer(backend, engine, engines, progress)?
            }
            Verdict::Stay
                if backend.kind() == EngineKind::Gpu
                    && !suits_the_gpu(backend.rule(), SHRINKAGE * situation.area as u64) =>
            {
                self.offer(backend, EngineKind::Cpu, engines, progress)?;
            }
            Verdict::Stay => self.waiting = None,
        }
        if let (Verdict::Visit { generations, .. }, Backend::HashLife(hashlife)) =
            (verdict, backend)
        {
            hashlife.start_with_leaps_of((generations / 2.0) as u64);
        }
        self.hashlife_policy.moved(started.elapsed().as_secs_f64());
        self.reviewed_at = Instant::now();
        Ok(())
    }

    /// Whether work over an `area` that would take so much longer on the CPU should go to the GPU now.
    /// If the GPU is worth having and is not ready, this starts to prepare it.
    fn should_take_the_gpu(
        &self,
        backend: &Backend,
        engines: &Engines,
        area: u64,
        time_left: f64,
    ) -> bool {
        let rule = backend.rule();
        let is_suitable = !self.has_outgrown_the_gpu
            && suits_the_gpu(rule, area)
            && time_left >= area as f64 * COPYING_A_CELL
            && backend.loose_bounds().area() / SPARSEST_FOR_THE_GPU <= area;
        if is_suitable && time_left >= PREPARING_THE_GPU {
            engines.access.prepare_for(rule);
        }
        is_suitable && engines.access.is_ready_for(rule)
    }

    fn situation(
        &self,
        backend: &mut Backend,
        engines: &Engines,
        outlook: Outlook,
        progress: &Progress,
    ) -> Result<Situation, EngineError> {
        let (area, unfinished) = match backend {
            Backend::Grid(grid) => (grid.occupied_area()?, None),
            Backend::Cpu(cpu) => (cpu.occupied_area(), None),
            Backend::HashLife(hashlife) => (hashlife.tree().occupied_area(), hashlife.unfinished()),
        };
        let engine = backend.kind();
        let rule = backend.rule().clone();
        let (grid, rules_out_hashlife) = if engine == EngineKind::HashLife {
            // Even looking for a GPU takes time and memory, so it waits until one might win.
            let in_hashlife = self.hashlife_policy.time_for(outlook.generations);
            let time_left = in_hashlife.min(outlook.time_on(EngineKind::Cpu, &rule, area));
            let takes_the_gpu = self.hashlife_policy.is_past_warm_up()
                && in_hashlife > outlook.time_on(EngineKind::Gpu, &rule, area)
                && self.should_take_the_gpu(backend, engines, area, time_left);
            (if takes_the_gpu { EngineKind::Gpu } else { EngineKind::Cpu }, false)
        } else {
            (engine, !EngineKind::HashLife.can_run(&rule) || has_chaotic_middle(backend, progress)?)
        };
        Ok(Situation {
            engine,
            grid,
            grid_cost: generation_cost(grid, &rule, area, outlook.longest_step),
            moving_cost: area as f64 * HASHING_A_CELL,
            area: area as f64,
            wanted: outlook.generations,
            elapsed: self.reviewed_at.elapsed().as_secs_f64() * self.undisturbed_share,
            unfinished: unfinished.map(|leap| {
                (leap.generations as f64, leap.took.as_secs_f64() * self.undisturbed_share)
            }),
            rules_out_hashlife,
        })
    }
}

fn has_chaotic_middle(backend: &mut Backend, progress: &Progress) -> Result<bool, EngineError> {
    let Some(bounds) = backend.extent()?.bounds else { return Ok(false) };
    Ok(is_chaotic(&backend.read(middle_of(bounds), progress)?.into_listed(progress)?))
}
