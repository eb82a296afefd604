//! Hands the tabs to a script as layers, takes the script's changes back, and undoes them as one.

mod record;
mod run;

use std::collections::VecDeque;

use anyhow::Result;

use self::record::ScriptRecord;
use self::run::ScriptRun;
use super::commands::ScriptCommand;
use super::document::Document;
use super::history::{Direction, Operation, Revision};
use super::tabs::Tabs;
use crate::progress::Progress;

/// The number of scripts whose opening and closing of tabs can be undone. The cells that older
/// scripts changed can still be undone, one tab at a time.
const MAX_RECORDS: usize = 8;

#[derive(Default)]
pub(super) struct Scripting {
    run: Option<ScriptRun>,
    records: VecDeque<ScriptRecord>,
}

impl Scripting {
    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    pub fn execute(
        &mut self,
        command: ScriptCommand,
        tabs: &mut Tabs,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        match command {
            ScriptCommand::Begin(reply) => {
                let (run, workspace) = ScriptRun::begin(tabs, front, progress)?;
                self.run = Some(run);
                _ = reply.send(workspace);
            }
            ScriptCommand::Update(workspace, _done) => {
                if let Some(run) = &mut self.run {
                    run.update(*workspace, tabs, front, &progress.uncancellable())?;
                }
            }
            ScriptCommand::End => {
                self.records.extend(self.run.take().and_then(|run| run.end(tabs, front)));
                self.records.drain(..self.records.len().saturating_sub(MAX_RECORDS));
            }
        }
        Ok(())
    }

    /// The script that the front tab would undo or redo next, if there is a record of it.
    fn next_record(&mut self, direction: Direction, front: &Document) -> Option<&mut ScriptRecord> {
        let is_next =
            |id: Revision| front.universe.next_operation(direction) == Some(Operation::Script(id));
        self.records.iter_mut().find(|record| is_next(record.id))
    }

    /// Undoes or redoes a script in all the tabs. Returns false if the next step is no script.
    pub fn undo_or_redo(
        &mut self,
        direction: Direction,
        tabs: &mut Tabs,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<bool> {
        let Some(record) = self.next_record(direction, front) else { return Ok(false) };
        record.apply(direction, tabs, front, &progress.uncancellable()).map(|()| true)
    }
}
