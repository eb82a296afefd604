//! When the editor writes its recovery file.

use std::time::Duration;

use super::document::Document;
use super::{Editor, Event, Recovery};
use crate::engine::Failure;
use crate::gpu::Bytes;
use crate::pattern::{Cells, Info, Pattern, PatternError};
use crate::progress::Progress;

/// How long after an edit the file is written. Later edits do not put it off.
pub(super) const DELAY: Duration = Duration::from_secs(1);
/// Beyond this many packed bytes, a dense 16,384² grid's worth, writing would take minutes.
const LARGEST: Bytes = Bytes::mib(48);

impl Document {
    /// Leaves the unsaved work, if there is any, in a recovery file that later work will not touch.
    pub(super) fn set_work_aside(&mut self, progress: &Progress) -> Result<(), Failure> {
        if self.is_unsaved() {
            self.unsaved_work(progress)?;
            self.events.push(Event::SetAside);
        }
        Ok(())
    }
    /// The cells as the last edit left them. Whatever came later can be computed again.
    pub(super) fn unsaved_work(&mut self, progress: &Progress) -> Result<(), Failure> {
        let timeline = &self.context.timeline;
        let mut held = timeline.at(timeline.first()).filter(|held| held.soup.is_none()).cloned();
        // Not made a checkpoint, which the next stroke's undo entry would keep for good.
        if held.is_none() && self.fits(self.universe.grid().area(), LARGEST)? {
            self.last_held = self.budget.hold(self.universe.snapshot(progress)?);
            held = Some(self.last_held.clone());
        }
        match held.filter(|held| held.cells.bytes() <= LARGEST.0) {
            // What was cut or deleted a moment ago is worth more than an empty file.
            Some(held) if held.cells.bounds().is_none() => {}
            Some(held) => self.events.push(Event::Unsaved(Box::new(Pattern {
                cells: Cells::clone(&held.cells),
                rule: held.rule.clone(),
                generation: held.generation,
                info: Info::clone(&self.context.info),
                warnings: Vec::new(),
            }))),
            None => self.notify(
                "This pattern is too large for a recovery file, so save your work yourself",
            ),
        }
        Ok(())
    }
}

impl Editor {
    pub(super) fn autosave(&mut self, elapsed: Duration) {
        if self.recovery.as_ref().is_none_or(Recovery::is_writing) {
            return;
        }
        self.tend_recovery(Recovery::wait);
        self.autosave_in = self.autosave_in.map(|left| left.saturating_sub(elapsed));
        if self.autosave_in.take_if(|left| left.is_zero()).is_some() {
            self.worker.push_saving("Keeping your work", |document, progress| {
                match document.is_unsaved() {
                    true => Ok(document.unsaved_work(progress)?),
                    false => Ok(()),
                }
            });
        }
    }

    /// Works on the recovery file, if there is one, and reports a failure.
    pub(super) fn tend_recovery(
        &mut self,
        work: impl FnOnce(&mut Recovery) -> Result<(), PatternError>,
    ) {
        if let Some(Err(error)) = self.recovery.as_mut().map(work) {
            self.outbox.push(Event::Error(format!("The recovery file was not written: {error}")));
        }
    }

    /// Finishes a save that is under way, and makes sure that unsaved drawing is on disk.
    pub fn close(&mut self) -> Vec<Event> {
        self.is_running = false;
        if self.worker.busy().is_some_and(|busy| !busy.saves && busy.elapsed > DELAY) {
            self.worker.cancel();
        }
        // Edits that are still waiting come first, and then the file that they call for.
        for _ in 0..3 {
            self.settle();
            self.tend_recovery(Recovery::wait);
            self.autosave(DELAY);
        }
        self.take_events()
    }
}
