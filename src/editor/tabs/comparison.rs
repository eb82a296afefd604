//! Keeping a second tab in step with the one in front.

use std::time::Duration;

use crate::editor::document::Document;
use crate::editor::history::{Operation, PatternId};
use crate::editor::tab::TabId;
use crate::engine::{EngineError, EngineKind, Pace};
use crate::progress::Progress;

/// Why no differences can be shown just now.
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

/// A pattern, and a generation of it.
type Moment = (PatternId, u64);

fn moment_of(document: &Document) -> Moment {
    (document.universe.state().pattern, document.universe.generation())
}

#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub other: TabId,
    /// Those of the two that belong together. They stay as many generations apart.
    moments: [Moment; 2],
}

impl Comparison {
    pub fn between(front: &Document, other: &Document) -> Self {
        Self { other: other.tab, moments: [front, other].map(moment_of) }
    }

    /// For when the other tab comes to the front, in the place of that one.
    pub fn reversed(self, front: TabId) -> Self {
        Self { other: front, moments: [self.moments[1], self.moments[0]] }
    }

    /// Starts again from where both stand, if the front has another pattern by now.
    pub fn reviewed(self, front: &Document, other: &Document) -> Self {
        if self.moments[0].0 == moment_of(front).0 { self } else { Self::between(front, other) }
    }

    /// The generation that the other should be at.
    pub fn goal(&self, front: &Document, other: &Document) -> Result<u64, Obstacle> {
        let [ours, theirs] = [front, other].map(|document| document.universe.rule());
        // The texels of two patterns can be compared only if one engine has made both.
        let [our_kind, their_kind] = [ours, theirs]
            .map(|rule| (rule.states(), EngineKind::ALL.map(|kind| kind.can_run(rule))));
        if ours.topology() != theirs.topology() {
            return Err(Obstacle::Grids);
        } else if our_kind != their_kind {
            return Err(Obstacle::Rules);
        }
        let [from, to] = self.moments.map(|(_, generation)| i128::from(generation));
        let goal = u64::try_from(i128::from(moment_of(front).1) - from + to).ok();
        goal.filter(|&goal| other.universe.can_go_to(goal)).ok_or(Obstacle::Time)
    }

    /// Whether the other has some way to go before the two can be shown.
    pub fn lags(&self, front: &Document, other: &Document) -> bool {
        let ours = &front.universe;
        let theirs = &other.universe;
        self.goal(front, other)
            .is_ok_and(|goal| (goal, ours.engine()) != (theirs.generation(), theirs.engine()))
    }

    /// Does one portion of that work, and returns the time that it should take.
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
