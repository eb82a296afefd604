//! Keeps a compared tab in step with the front tab, so that their differences can be shown.

use std::time::Duration;

use crate::editor::document::Document;
use crate::editor::history::{Operation, PatternId};
use crate::editor::tab::TabId;
use crate::engine::{EngineError, EngineKind, Pace};
use crate::progress::Progress;
use crate::rule::Rule;

/// The reason why the differences between two tabs cannot be shown just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("the two grids differ")]
    Grids,
    #[error("the two rules are of different kinds")]
    Rules,
    #[error("its timeline does not reach this generation")]
    Time,
    #[error("it is still catching up")]
    Lag,
}

/// A tab's pattern and generation at the start of a comparison.
#[derive(Clone, Copy)]
struct Anchor {
    pattern: PatternId,
    generation: u64,
}

/// Two tabs that are kept as many generations apart as their anchors are.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub other: TabId,
    front_anchor: Anchor,
    other_anchor: Anchor,
}

impl Comparison {
    pub fn between(front: &Document, other: &Document) -> Self {
        let anchor = |Document { universe, .. }: &Document| Anchor {
            pattern: universe.state().pattern,
            generation: universe.generation(),
        };
        Self { other: other.tab, front_anchor: anchor(front), other_anchor: anchor(other) }
    }

    /// The same comparison after the other tab has taken the place of `front`.
    pub fn reversed(self, front: TabId) -> Self {
        Self { other: front, front_anchor: self.other_anchor, other_anchor: self.front_anchor }
    }

    /// This comparison, or a new one from the current generations if `front` has another pattern.
    pub fn updated(self, front: &Document, other: &Document) -> Self {
        let has_same_pattern = self.front_anchor.pattern == front.universe.state().pattern;
        if has_same_pattern { self } else { Self::between(front, other) }
    }

    /// The generation that the other tab should be at.
    pub fn goal(&self, front: &Document, other: &Document) -> Result<u64, Obstacle> {
        let [front_rule, other_rule] = [front, other].map(|document| document.universe.rule());
        // The texels of two patterns can be compared only if the same engine has made both.
        let kind = |rule: &Rule| (rule.states(), EngineKind::ALL.map(|kind| kind.can_run(rule)));
        if front_rule.topology() != other_rule.topology() {
            return Err(Obstacle::Grids);
        } else if kind(front_rule) != kind(other_rule) {
            return Err(Obstacle::Rules);
        }
        let lead = self.other_anchor.generation as i128 - self.front_anchor.generation as i128;
        let goal = u64::try_from(front.universe.generation() as i128 + lead).ok();
        goal.filter(|&goal| other.universe.can_go_to(goal)).ok_or(Obstacle::Time)
    }

    /// Whether the other tab has yet to reach its goal, or to move to the front tab's engine.
    pub fn lags(&self, front: &Document, other: &Document) -> bool {
        let Ok(goal) = self.goal(front, other) else { return false };
        goal != other.universe.generation() || front.universe.engine() != other.universe.engine()
    }

    /// Submits one portion of the other tab's work, and returns its expected duration.
    pub fn catch_up(
        &self,
        front: &Document,
        other: &mut Document,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let Ok(goal) = self.goal(front, other) else { return Ok(Duration::ZERO) };
        let universe = &mut other.universe;
        universe.go_to(Operation::Follow, goal, progress)?;
        // The goal may have changed by the next portion.
        universe.seek = None;
        universe.move_to(front.universe.engine(), progress)?;
        progress.check()?;
        if goal == universe.generation() {
            return Ok(Duration::ZERO);
        }
        universe.advance(goal, Pace { may_change_engines: false, ..pace }, progress)
    }
}
