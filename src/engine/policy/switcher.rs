//! Moves cells between the engines: where they start, when they have no room, and when another
//! engine should be faster.
//!
//! Between the CPU and a hardware GPU, the area of the chaos decides. Between either of those and
//! HashLife, the [`HashLifePolicy`] decides.

use std::time::{Duration, Instant};

use super::chaos::{is_chaotic, middle_of};
use super::cost_model::{
    COPY_SECONDS_PER_CELL, GPU_STARTUP_SECONDS, HASH_SECONDS_PER_CELL, generation_cost,
    suits_the_gpu,
};
use super::hashlife_policy::{EngineDecision, HashLifePolicy, LeapSoFar, Situation};
use crate::engine::backend::Backend;
use crate::engine::hashlife::HashLifeUniverse;
use crate::engine::{EngineError, EngineKind, Engines, Pace, Snapshot, WorkTime};
use crate::progress::Progress;
use crate::rule::Rule;

/// The GPU holds a whole rectangle, so it gets no pattern whose bounding box is more than this many
/// times its occupied area.
const MAX_GPU_SPARSENESS: u64 = 64;
/// Cells leave the GPU only once they are this many times too few for it, so none go to and fro.
const GPU_HYSTERESIS: u64 = 4;

/// Puts a snapshot on the engine that suits it, or else on one that has room.
pub(crate) fn restore_on_best_engine(
    engines: &Engines,
    snapshot: &Snapshot,
    progress: &Progress,
) -> Result<Backend, EngineError> {
    let first = engines.first_for(snapshot);
    let mut others = engines.fallbacks_for(first, &snapshot.rule);
    let restore = |kind| Backend::restore(engines, kind, snapshot, progress);
    let mut placed = restore(first);
    while placed.as_ref().is_err_and(EngineError::is_out_of_room)
        && let Some(kind) = others.next()
    {
        placed =
            placed.or_else(|failure| restore(kind).map_err(|other| failure.or_if_fatal(other)));
    }
    placed
}

/// The part of a run that is still to come.
#[derive(Clone, Copy)]
struct RemainingRun {
    generations: f64,
    longest_step: u64,
}

impl RemainingRun {
    /// The seconds that the rest of the run should take over `area` cells, on the GPU or the CPU.
    fn time_on(self, kind: EngineKind, rule: &Rule, area: u64) -> f64 {
        self.generations * generation_cost(kind, rule, area, self.longest_step)
    }
}

/// Watches one universe's speed, and moves its cells when another engine should be faster.
pub(crate) struct EngineSwitcher {
    hashlife_policy: HashLifePolicy,
    reviewed_at: Instant,
    /// The share of the last portion's time in which no other program had the processor.
    undisturbed_share: f64,
    /// HashLife with its remembered results, kept while the cells are on trial in another engine.
    suspended: Option<Box<HashLifeUniverse>>,
    /// Whether the GPU has run out of room for the pattern, which then never moves there for speed.
    has_outgrown_the_gpu: bool,
}

impl EngineSwitcher {
    pub fn new() -> Self {
        Self {
            hashlife_policy: HashLifePolicy::default(),
            reviewed_at: Instant::now(),
            undisturbed_share: 1.0,
            suspended: None,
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
        let resumable = (self.suspended.take())
            .filter(|hashlife| kind == EngineKind::HashLife && *hashlife.rule() == snapshot.rule);
        let moved = match resumable {
            Some(mut hashlife) => {
                hashlife.load(&snapshot, progress).map(|()| Backend::HashLife(hashlife))
            }
            None => Backend::restore(engines, kind, &snapshot, progress),
        }?;
        log::debug!("generation {} moves to {kind}", snapshot.generation);
        if let Backend::HashLife(hashlife) = std::mem::replace(backend, moved) {
            self.suspended = self.hashlife_policy.is_on_trial().then_some(hashlife);
        }
        Ok(())
    }

    /// Moves the cells to another engine, overriding the policy. A failure changes nothing.
    pub fn force(
        &mut self,
        backend: &mut Backend,
        kind: EngineKind,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.hashlife_policy.reset();
        self.switch(backend, kind, engines, progress)
    }

    /// Moves the cells for the sake of speed. If that engine has no room, they stay where they are.
    fn switch_if_room(
        &mut self,
        backend: &mut Backend,
        kind: EngineKind,
        engines: &Engines,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.switch(backend, kind, engines, progress).or_else(|failure| {
            self.hashlife_policy.reset();
            failure.ignore_out_of_room()?;
            self.note_no_room_on(kind);
            Ok(())
        })
    }

    /// Moves the cells if a review is due and another engine should reach `goal` sooner.
    pub fn review(
        &mut self,
        backend: &mut Backend,
        engines: &Engines,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let to_goal = goal - backend.generation();
        let remaining = RemainingRun {
            generations: to_goal.saturating_add(pace.generations_after_goal) as f64,
            longest_step: pace.longest_step.min(to_goal),
        };
        if let Backend::Cpu(cpu) = backend
            && !self.hashlife_policy.is_on_trial()
        {
            let area = cpu.awake_area();
            let time_left = remaining.time_on(EngineKind::Cpu, cpu.rule(), area);
            if self.should_take_the_gpu(backend, engines, area, time_left) {
                self.hashlife_policy.reset();
                return self.switch_if_room(backend, EngineKind::Gpu, engines, progress);
            }
        }
        if !self.hashlife_policy.is_due() {
            return Ok(());
        }
        let situation = self.situation(backend, engines, remaining, progress)?;
        let decision = self.hashlife_policy.review(situation);
        let started = Instant::now();
        match decision {
            EngineDecision::Trial { engine, .. } | EngineDecision::GoBack(engine) => {
                self.switch_if_room(backend, engine, engines, progress)?
            }
            EngineDecision::Stay
                if backend.kind() == EngineKind::Gpu
                    && !suits_the_gpu(backend.rule(), GPU_HYSTERESIS * situation.area as u64) =>
            {
                self.switch_if_room(backend, EngineKind::Cpu, engines, progress)?;
            }
            EngineDecision::Stay => self.suspended = None,
        }
        if let (EngineDecision::Trial { generations, .. }, Backend::HashLife(hashlife)) =
            (decision, backend)
        {
            hashlife.start_with_leaps_of((generations / 2.0) as u64);
        }
        self.hashlife_policy.record_move(started.elapsed().as_secs_f64());
        self.reviewed_at = Instant::now();
        Ok(())
    }

    /// Whether `area` cells, with `time_left` seconds of work ahead on the CPU, should move to the
    /// GPU now. If the GPU is worth having but is not ready, this starts to prepare it.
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
            && time_left >= area as f64 * COPY_SECONDS_PER_CELL
            && backend.loose_bounds().area() / MAX_GPU_SPARSENESS <= area;
        if is_suitable && time_left >= GPU_STARTUP_SECONDS {
            engines.access.prepare_for(rule);
        }
        is_suitable && engines.access.is_ready_for(rule)
    }

    fn situation(
        &self,
        backend: &mut Backend,
        engines: &Engines,
        remaining: RemainingRun,
        progress: &Progress,
    ) -> Result<Situation, EngineError> {
        let (area, unfinished) = match backend {
            Backend::Gpu(grid) => (grid.occupied_area()?, None),
            Backend::Cpu(cpu) => (cpu.occupied_area(), None),
            Backend::HashLife(hashlife) => (hashlife.tree().occupied_area(), hashlife.unfinished()),
        };
        let engine = backend.kind();
        let rule = backend.rule().clone();
        let (direct_engine, rules_out_hashlife) = if engine == EngineKind::HashLife {
            // Even looking for a GPU takes time and memory, so that is put off until one might win.
            let in_hashlife = self.hashlife_policy.time_for(remaining.generations);
            let time_left = in_hashlife.min(remaining.time_on(EngineKind::Cpu, &rule, area));
            let takes_the_gpu = self.hashlife_policy.is_past_warm_up()
                && in_hashlife > remaining.time_on(EngineKind::Gpu, &rule, area)
                && self.should_take_the_gpu(backend, engines, area, time_left);
            (if takes_the_gpu { EngineKind::Gpu } else { EngineKind::Cpu }, false)
        } else {
            (engine, !EngineKind::HashLife.can_run(&rule) || has_chaotic_middle(backend, progress)?)
        };
        Ok(Situation {
            engine,
            direct_engine,
            direct_cost: generation_cost(direct_engine, &rule, area, remaining.longest_step),
            moving_cost: area as f64 * HASH_SECONDS_PER_CELL,
            area: area as f64,
            generations_left: remaining.generations,
            elapsed: self.reviewed_at.elapsed().as_secs_f64() * self.undisturbed_share,
            unfinished: unfinished.map(|leap| LeapSoFar {
                generations: leap.generations as f64,
                work: leap.took.as_secs_f64() * self.undisturbed_share,
            }),
            rules_out_hashlife,
        })
    }
}

fn has_chaotic_middle(backend: &mut Backend, progress: &Progress) -> Result<bool, EngineError> {
    let Some(bounds) = backend.extent()?.bounds else { return Ok(false) };
    Ok(is_chaotic(&backend.read(middle_of(bounds), progress)?.into_listed(progress)?))
}
