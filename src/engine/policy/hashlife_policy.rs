//! Decides, from measured rates, when a pattern should move into HashLife or out of it.
//!
//! The cost of a grid, on the GPU or the CPU, can be foreseen from the area that has cells.
//! HashLife's cannot, so it is tried. Either way the pattern only visits the other engine at first,
//! and comes back unless it proves faster there. A visit takes about an eighth of the time so far,
//! and after one that fails the time must double before the next. So wrong guesses cost a small share
//! of any run.
//!
//! Nothing here reads a clock or touches a cell. Times are in seconds of work, without the time in
//! which other programs had the processor.

use crate::engine::EngineKind;

/// The grid must promise to be so many times faster, before it is visited.
const HYSTERESIS: f64 = 1.5;
/// No engine is judged by less work.
const SHORTEST_STINT: f64 = 0.02;
/// A visit takes this share of the time so far, or so many times as long as getting there.
const VISIT_SHARE: f64 = 0.125;
const VISIT_PER_MOVE: f64 = 2.0;
/// HashLife is tried only after so many times as much work as the move should take, and only if so many
/// times as much as the whole visit is left.
const WORK_PER_MOVE: f64 = 8.0;
/// HashLife's first leaps are its dearest. To warm up, it gets this share of the time that a grid would
/// take over the whole run, up to so many seconds.
const WARM_UP_SHARE: f64 = 0.75;
const LONGEST_WARM_UP: f64 = 0.5;
/// An engine that works for less of the time than this is keeping up, and is left alone.
const BUSY: f64 = 0.3;

/// What the referee is told at a review.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub engine: EngineKind,
    /// The engine that the pattern is on, or would be on if it left HashLife.
    pub grid: EngineKind,
    /// What a generation should cost on that engine, and what a move between the two should.
    pub grid_cost: f64,
    pub moving_cost: f64,
    /// The area of the parts of the plane that have cells.
    pub area: f64,
    /// The generations that are still to come.
    pub wanted: f64,
    /// The time on the clock since the last review.
    pub elapsed: f64,
    /// The generations and the time so far of a leap that is under way.
    pub unfinished: Option<(f64, f64)>,
    /// HashLife cannot run the rule, or it has no chance as the cells are dense and do not repeat.
    pub rules_out_hashlife: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Stay,
    /// Try this engine, for as long as the present one would take over so many generations.
    Visit {
        engine: EngineKind,
        generations: f64,
    },
    GoBack(EngineKind),
}

/// A grid's measured cost over its foreseen one.
#[derive(Clone, Copy)]
struct Correction {
    grid: EngineKind,
    area: f64,
    factor: f64,
}

#[derive(Default)]
pub(super) struct HashLifePolicy {
    /// All the work on this pattern.
    total: f64,
    /// The work and the generations since the last review.
    work: f64,
    generations: f64,
    /// The `total` at which the next review is due.
    due: f64,
    /// During a visit, the engine that the pattern came from and what a generation cost there.
    home: Option<(EngineKind, f64)>,
    correction: Option<Correction>,
}

impl HashLifePolicy {
    pub fn record(&mut self, generations: u64, work: f64) {
        self.generations += generations as f64;
        self.work += work;
        self.total += work;
    }

    pub fn is_due(&self) -> bool {
        self.total >= self.due && self.work >= SHORTEST_STINT
    }

    pub fn is_past_warm_up(&self) -> bool {
        self.total >= LONGEST_WARM_UP
    }

    pub fn is_on_a_visit(&self) -> bool {
        self.home.is_some()
    }

    /// How long so many generations would take, at the rate since the last review.
    pub fn time_for(&self, generations: f64) -> f64 {
        generations * self.cost(None)
    }

    pub fn review(&mut self, now: Situation) -> Verdict {
        let cost = self.cost(now.unfinished);
        let is_busy = self.work >= BUSY * now.elapsed;
        if now.engine == now.grid && cost.is_finite() {
            self.correction =
                Some(Correction { grid: now.grid, area: now.area, factor: cost / now.grid_cost });
        }
        self.work = 0.0;
        self.generations = 0.0;
        self.due = self.total * 1.25;
        if let Some((home, cost_at_home)) = self.home.take() {
            if cost <= cost_at_home {
                return Verdict::Stay;
            }
            self.due = 2.0 * self.total;
            return Verdict::GoBack(home);
        }
        let moving = now.moving_cost;
        let left = now.wanted * cost;
        let visit = self.visit_after(moving);
        let is_worth_it = match now.engine {
            EngineKind::Gpu | EngineKind::Cpu => {
                !now.rules_out_hashlife
                    && self.total >= WORK_PER_MOVE * moving
                    && left >= WORK_PER_MOVE * (visit + moving)
            }
            EngineKind::HashLife => {
                let is_alike = |known: &Correction| {
                    known.grid == now.grid && (0.25..4.0).contains(&(known.area / now.area))
                };
                let correction = self.correction.filter(is_alike).map_or(1.0, |known| known.factor);
                let grid_cost = correction * now.grid_cost;
                let warm_up = (WARM_UP_SHARE * now.wanted * grid_cost).min(LONGEST_WARM_UP);
                cost > HYSTERESIS * grid_cost
                    && self.total >= moving.max(warm_up)
                    && left.max(self.total / 4.0) >= moving
            }
        };
        if !is_busy || !is_worth_it {
            return Verdict::Stay;
        }
        self.home = Some((now.engine, cost));
        let engine = if now.engine == now.grid { EngineKind::HashLife } else { now.grid };
        Verdict::Visit { engine, generations: visit / cost }
    }

    /// What a generation has cost since the last review.
    fn cost(&self, unfinished: Option<(f64, f64)>) -> f64 {
        let Some((generations, took)) = unfinished else { return self.work / self.generations };
        let finished =
            if self.generations > 0.0 { (self.work - took) / self.generations } else { 0.0 };
        finished.max(took / generations)
    }

    fn visit_after(&self, moving: f64) -> f64 {
        (VISIT_SHARE * self.total).max(VISIT_PER_MOVE * moving).max(SHORTEST_STINT)
    }

    /// The move that a verdict called for has been made, and `took` so long.
    pub fn moved(&mut self, took: f64) {
        if self.is_on_a_visit() {
            self.due = self.total + self.visit_after(took.min(self.total * VISIT_SHARE));
        }
    }

    /// The move could not be made, or one had to be made for want of memory.
    pub fn start_afresh(&mut self) {
        *self = Self { total: self.total, due: 2.0 * self.total, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a pattern of an `area` whose generations cost so much on each engine, after so many.
    /// Returns the time over that of always being on the better engine, and the number of moves.
    fn race(
        first: EngineKind,
        area: f64,
        goal: f64,
        costs: impl Fn(f64) -> [f64; 2],
    ) -> (f64, u32) {
        const PORTION: f64 = 0.01;
        let mut hashlife_policy = HashLifePolicy::default();
        let mut engine = first;
        let mut moves = 0;
        let mut generation = 0.0;
        let mut time = 0.0;
        let mut best = 0.0;
        while generation < goal {
            let [grid, hashlife] = costs(generation);
            let generations =
                (PORTION / if engine == EngineKind::Gpu { grid } else { hashlife }).ceil();
            hashlife_policy.record(generations as u64, PORTION);
            generation += generations;
            time += PORTION;
            best += generations * grid.min(hashlife);
            let now = Situation {
                engine,
                grid: EngineKind::Gpu,
                grid_cost: 1e-5 + area * 3.4e-11,
                moving_cost: area * 5e-10,
                area,
                wanted: (goal - generation).max(1.0),
                elapsed: 0.0,
                unfinished: None,
                rules_out_hashlife: false,
            };
            if hashlife_policy.is_due()
                && let Verdict::Visit { engine: other, .. } | Verdict::GoBack(other) =
                    hashlife_policy.review(now)
            {
                hashlife_policy.moved(now.moving_cost);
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
                let (ratio, moves) = race(first, 16e6, 1e5, |_| [5e-4, hashlife]);
                assert!(
                    ratio < 1.3 && moves < 24,
                    "{first}, {hashlife}: {ratio} after {moves} moves"
                );
            }
        }
    }

    #[test]
    fn hashlife_is_not_left_while_it_warms_up_for_a_long_run() {
        let costs = |generation| [3e-5, if generation < 1e3 { 1e-4 } else { 1e-7 }];
        assert_eq!(race(EngineKind::HashLife, 1e6, 2e6, costs).1, 0);
    }

    #[test]
    fn it_follows_a_pattern_that_settles_and_flares_up_again() {
        let costs = |generation| [5e-4, if (4e3..1e6).contains(&generation) { 1e-5 } else { 1e-2 }];
        let (ratio, _) = race(EngineKind::Gpu, 16e6, 1.05e6, costs);
        assert!(ratio < 1.3, "{ratio}");
    }
}
