//! Commands that ask about the cells. Each answer comes as an event, or in the next status.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::properties::table::*;
use crate::analysis::collide::Sweep;
use crate::analysis::{self, AtlasSample, DEFAULT_WATCH_LIMIT, Identity};
use crate::editor::document::{AnalysisSubject, Answer, Document};
use crate::editor::event::{Event, ExcerptUse};
use crate::editor::selection::Selection;
use crate::editor::tab::TabId;
use crate::geometry::{Point, Rect};
use crate::numbers::with_commas;
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum QueryCommand {
    /// Asks for the state of a cell.
    Pick(Point),
    /// Asks for the cells that an atlas starts from.
    Sample,
    /// Asks for the selection, or else the pattern, for a sweep of collisions.
    Excerpt(ExcerptUse),
    /// Asks for the cells to export, from `lead_in` generations ago if the timeline has them.
    Capture {
        tab: TabId,
        lead_in: u64,
    },
    Identify,
    /// Identifies the pattern, and reports its movement so that the camera can follow it.
    FindMovement,
    Census,
}

impl QueryCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Pick(_) => row("Selecting", Nothing, Continue, Long, Skip),
            Self::Sample | Self::Excerpt(_) => row("Selecting", Nothing, Pause, Long, Skip),
            Self::Capture { .. } => row("Copying", Nothing, Pause, Long, Skip),
            Self::Identify => row("Identifying", Nothing, Pause, OpenEnded, Skip),
            Self::FindMovement => row("Identifying", Nothing, Continue, OpenEnded, Skip),
            Self::Census => row("Counting objects", Nothing, Pause, OpenEnded, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, tools, events, .. } = document;
        match self {
            Self::Pick(cell) => {
                let cells = universe.read(Rect::of_cell(cell), progress)?;
                events.send(Event::Picked(cells.get(cell)));
            }
            Self::Sample => {
                let area = tools.selection.as_ref().map(Selection::bounds);
                let area = area.or(universe.extent()?.bounds);
                let read = |rect| document.cells_within(rect, progress);
                let sample = AtlasSample::from_middle_of(area, &document.universe, read)?;
                document.events.send(Event::Sampled(sample));
            }
            Self::Excerpt(purpose) => {
                let topology = universe.rule().topology();
                let rects = tools
                    .selection
                    .as_ref()
                    .map_or(vec![topology.extent()], |it| it.rects_on(topology));
                let counts = rects.into_iter().map(|rect| universe.population_within(rect));
                let limit = Sweep::MAX_TARGET_CELLS;
                ensure!(
                    counts.sum::<Result<u128, _>>()? <= limit.into(),
                    "Collisions take at most {} cells, so select fewer",
                    with_commas(limit)
                );
                let cells = document.excerpt(progress)?.into();
                document.events.send(Event::Excerpted(purpose, cells));
            }
            Self::Capture { lead_in, .. } => {
                let past = universe.past(lead_in, progress)?;
                events.send(Event::Captured { past, generation: universe.generation() });
            }
            Self::Identify => _ = identify(document, progress)?,
            Self::FindMovement => {
                let identity = identify(document, progress)?;
                match identity.movement() {
                    Some(cycle) => document.events.send(Event::MovementFound(cycle)),
                    None => document.events.notice(format!(
                        "There is nothing to ride with, so select a spaceship. This is: {identity}"
                    )),
                }
            }
            Self::Census => {
                let cells = document.excerpt(progress)?.into();
                let census = analysis::census(document.universe.engines(), &cells, progress)?;
                document.statistics.findings.census = Some(answer(document, census));
            }
        }
        Ok(())
    }
}

fn identify(document: &mut Document, progress: &Progress) -> Result<Arc<Identity>> {
    let cells = document.excerpt(progress)?.into();
    let engines = document.universe.engines();
    let identity = analysis::identify(engines, &cells, DEFAULT_WATCH_LIMIT, progress)?;
    let answer = answer(document, identity);
    Ok(document.statistics.findings.identity.insert(answer).result.clone())
}

/// Makes the answer to a question about the selection, or else the pattern, as it is now.
fn answer<T>(document: &Document, result: T) -> Arc<Answer<T>> {
    let selection = document.tools.selection.clone();
    let subject = AnalysisSubject { selection, generation: document.universe.generation() };
    Arc::new(Answer { subject, result: result.into() })
}
