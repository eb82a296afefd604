//! Decides, from measured rates, when a pattern should move into HashLife or out of it.
//!
//! The GPU and CPU engines step every cell directly, so the cost of these direct engines can be
//! estimated from the occupied area. HashLife's cannot, so it has to be tried. In either direction
//! a move is only a trial at first: the pattern comes back unless it proves faster. A trial takes
//! about an eighth of the time so far, and after a failed trial the time must double before the
//! next. So wrong guesses cost a small share of any run.
//!
//! Nothing here reads a clock or touches a cell. Times are in seconds of work, without the time in
//! which other programs had the processor.

use crate::engine::EngineKind;

/// A direct engine is tried only if it promises to be this many times faster than HashLife.
const HYSTERESIS: f64 = 1.5;
/// The least work, in seconds, by which an engine is judged.
const MIN_MEASURED_WORK: f64 = 0.02;
/// A trial lasts at least this share of all the work so far.
const TRIAL_SHARE: f64 = 0.125;
/// A trial lasts at least this many times as long as the move to the other engine.
const TRIAL_PER_MOVE: f64 = 2.0;
/// HashLife is tried only if the work so far is this many times the cost of the move, and the work
/// left is this many times the cost of the move and the trial together.
const WORK_PER_MOVE: f64 = 8.0;
/// HashLife's first leaps are its slowest. To warm up, it gets this share of the time that a direct
/// engine would take over the rest of the run, but at most [`LONGEST_WARM_UP`] seconds.
const WARM_UP_SHARE: f64 = 0.75;
const LONGEST_WARM_UP: f64 = 0.5;
/// An engine that works for less than this share of the time is keeping up, and is left alone.
const BUSY_SHARE: f64 = 0.3;

/// The facts on which the policy decides at a review.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub engine: EngineKind,
    /// The direct engine that the pattern is on, or would be on if it left HashLife.
    pub direct_engine: EngineKind,
    /// The estimated seconds for one generation on the direct engine.
    pub direct_cost: f64,
    /// The estimated seconds for a move between the direct engine and HashLife.
    pub moving_cost: f64,
    /// The occupied area, in cells.
    pub area: f64,
    pub generations_left: f64,
    /// The seconds since the last review, whether spent working or idle.
    pub elapsed: f64,
    pub unfinished: Option<LeapSoFar>,
    /// Whether HashLife cannot run the rule, or has no chance as the cells are dense and irregular.
    pub rules_out_hashlife: bool,
}

/// A leap that is under way: its whole length, and the seconds of work that it has had so far.
#[derive(Clone, Copy)]
pub(super) struct LeapSoFar {
    pub generations: f64,
    pub work: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum EngineDecision {
    Stay,
    /// Try `engine`, for as long as the present engine would take over `generations`.
    Trial {
        engine: EngineKind,
        generations: f64,
    },
    GoBack(EngineKind),
}

/// The `factor` by which a direct engine's measured cost exceeded its estimate, at some `area`.
#[derive(Clone, Copy)]
struct Correction {
    engine: EngineKind,
    area: f64,
    factor: f64,
}

#[derive(Default)]
pub(super) struct HashLifePolicy {
    /// The seconds of all the work on this pattern.
    total: f64,
    /// The seconds of work since the last review.
    work: f64,
    /// The generations since the last review.
    generations: f64,
    /// The `total` at which the next review is due.
    due: f64,
    /// During a trial, the engine that the pattern came from and the seconds per generation there.
    before_trial: Option<(EngineKind, f64)>,
    correction: Option<Correction>,
}

impl HashLifePolicy {
    pub fn record(&mut self, generations: u64, work: f64) {
        self.generations += generations as f64;
        self.work += work;
        self.total += work;
    }

    pub fn is_due(&self) -> bool {
        self.total >= self.due && self.work >= MIN_MEASURED_WORK
    }

    pub fn is_past_warm_up(&self) -> bool {
        self.total >= LONGEST_WARM_UP
    }

    pub fn is_on_trial(&self) -> bool {
        self.before_trial.is_some()
    }

    /// The seconds that `generations` would take, at the rate since the last review.
    pub fn time_for(&self, generations: f64) -> f64 {
        generations * self.cost(None)
    }

    pub fn review(&mut self, now: Situation) -> EngineDecision {
        let cost = self.cost(now.unfinished);
        let is_busy = self.work >= BUSY_SHARE * now.elapsed;
        if now.engine == now.direct_engine && cost.is_finite() {
            let factor = cost / now.direct_cost;
            self.correction = Some(Correction { engine: now.engine, area: now.area, factor });
        }
        self.work = 0.0;
        self.generations = 0.0;
        self.due = self.total * 1.25;
        if let Some((previous_engine, previous_cost)) = self.before_trial.take() {
            if cost <= previous_cost {
                return EngineDecision::Stay;
            }
            self.due = 2.0 * self.total;
            return EngineDecision::GoBack(previous_engine);
        }
        let moving = now.moving_cost;
        let left = now.generations_left * cost;
        let trial = self.trial_length(moving);
        let is_worth_it = match now.engine {
            EngineKind::Gpu | EngineKind::Cpu => {
                !now.rules_out_hashlife
                    && self.total >= WORK_PER_MOVE * moving
                    && left >= WORK_PER_MOVE * (trial + moving)
            }
            EngineKind::HashLife => {
                let is_alike = |known: &Correction| {
                    known.engine == now.direct_engine
                        && (0.25..4.0).contains(&(known.area / now.area))
                };
                let correction = self.correction.filter(is_alike).map_or(1.0, |known| known.factor);
                let direct_cost = correction * now.direct_cost;
                let warm_up = WARM_UP_SHARE * now.generations_left * direct_cost;
                cost > HYSTERESIS * direct_cost
                    && self.total >= moving.max(warm_up.min(LONGEST_WARM_UP))
                    && left.max(self.total / 4.0) >= moving
            }
        };
        if !is_busy || !is_worth_it {
            return EngineDecision::Stay;
        }
        self.before_trial = Some((now.engine, cost));
        let engine =
            if now.engine == now.direct_engine { EngineKind::HashLife } else { now.direct_engine };
        EngineDecision::Trial { engine, generations: trial / cost }
    }

    /// The seconds per generation since the last review. An unfinished leap sets a lower bound.
    fn cost(&self, unfinished: Option<LeapSoFar>) -> f64 {
        let Some(leap) = unfinished else { return self.work / self.generations };
        let finished =
            if self.generations > 0.0 { (self.work - leap.work) / self.generations } else { 0.0 };
        finished.max(leap.work / leap.generations)
    }

    /// The seconds that a trial lasts, after a move that takes `moving` seconds.
    fn trial_length(&self, moving: f64) -> f64 {
        (TRIAL_SHARE * self.total).max(TRIAL_PER_MOVE * moving).max(MIN_MEASURED_WORK)
    }

    /// Records that the move which a review called for has been made, and `took` this many seconds.
    pub fn record_move(&mut self, took: f64) {
        if self.is_on_trial() {
            self.due = self.total + self.trial_length(took.min(self.total * TRIAL_SHARE));
        }
    }

    /// Ends any trial, forgets the measurements, and puts off the next review until the work has
    /// doubled. Call it when a move has failed, or was not this policy's decision.
    pub fn reset(&mut self) {
        *self = Self { total: self.total, due: 2.0 * self.total, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates a run to `goal`, where `costs` gives a generation's seconds on the GPU and in
    /// HashLife. Returns the time taken divided by the best possible, and the number of moves.
    fn simulate(
        first: EngineKind,
        area: f64,
        goal: f64,
        costs: impl Fn(f64) -> [f64; 2],
    ) -> (f64, u32) {
        const PORTION: f64 = 0.01;
        let mut policy = HashLifePolicy::default();
        let mut engine = first;
        let mut moves = 0;
        let mut generation = 0.0;
        let mut time = 0.0;
        let mut best = 0.0;
        while generation < goal {
            let [gpu, hashlife] = costs(generation);
            let cost = if engine == EngineKind::Gpu { gpu } else { hashlife };
            let generations = (PORTION / cost).ceil();
            policy.record(generations as u64, PORTION);
            generation += generations;
            time += PORTION;
            best += generations * gpu.min(hashlife);
            let now = Situation {
                engine,
                direct_engine: EngineKind::Gpu,
                direct_cost: 1e-5 + area * 3.4e-11,
                moving_cost: area * 5e-10,
                area,
                generations_left: (goal - generation).max(1.0),
                elapsed: 0.0,
                unfinished: None,
                rules_out_hashlife: false,
            };
            if policy.is_due()
                && let EngineDecision::Trial { engine: other, .. } | EngineDecision::GoBack(other) =
                    policy.review(now)
            {
                policy.record_move(now.moving_cost);
                engine = other;
                moves += 1;
                time += now.moving_cost;
            }
        }
        (time / best, moves)
    }

    #[test]
    fn from_either_start_it_stays_near_the_better_engine() {
        for first in [EngineKind::Gpu, EngineKind::HashLife] {
            for hashlife in [5e-5, 3e-4, 4.9e-4, 5.1e-4, 1e-3, 1e-2] {
                let (ratio, moves) = simulate(first, 16e6, 1e5, |_| [5e-4, hashlife]);
                assert!(ratio < 1.3, "{first}, {hashlife}: {ratio} after {moves} moves");
                assert!(moves < 24, "{first}, {hashlife}: {moves} moves");
            }
        }
    }

    #[test]
    fn hashlife_is_not_left_while_it_warms_up_for_a_long_run() {
        let costs = |generation| [3e-5, if generation < 1e3 { 1e-4 } else { 1e-7 }];
        let (_, moves) = simulate(EngineKind::HashLife, 1e6, 2e6, costs);
        assert_eq!(moves, 0);
    }

    #[test]
    fn it_follows_a_pattern_that_settles_and_flares_up_again() {
        let costs = |generation| [5e-4, if (4e3..1e6).contains(&generation) { 1e-5 } else { 1e-2 }];
        let (ratio, _) = simulate(EngineKind::Gpu, 16e6, 1.05e6, costs);
        assert!(ratio < 1.3, "{ratio}");
    }
}
