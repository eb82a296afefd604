//! The editor's tests, and the helpers that they share.
//!
//! A [`TestEditor`] calls the editor directly. Tests of the threads use a [`Simulation`].

/// An array of commands of different kinds.
macro_rules! commands {
    ($($command:expr),* $(,)?) => { [$(Command::from($command)),*] };
}

mod bursts;
mod cancelling;
mod describing;
mod drawings;
mod editing;
mod frames;
mod model;
mod moving;
mod pasting;
mod previewing;
mod saving;
mod scripts;
mod selecting;
mod states;
mod stepping;
mod tabs;
mod undoing;
mod vast;

use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::ClipboardCommand::{Cut, Paste};
use super::DrawCommand::Place;
use super::FileCommand::{EditDescription, OpenText, Recover};
use super::FillCommand::{Delete, Invert};
use super::PlaybackCommand::{Pause, Run, SetSpeed};
use super::RuleCommand::ToggleEnvelope;
use super::SelectionCommand::{Advance, Cancel, Move, Rewind, Select, SelectAll, Turn};
use super::TimeCommand::{GoTo, MakeGenerationZero, Reset, Scrub, Step, StepBack};
use super::UndoCommand::{Redo, Undo};
use super::core::Editor;
use super::event::Events;
use super::persistence::RecoveryThread;
use super::playback::WorkBudget;
use super::*;
use crate::cells::Cells;
use crate::engine::tests::*;
use crate::engine::{Density, EngineChoice, EngineKind, Engines, Pace, Snapshot, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::{library, reference};

const PENCIL: Pen = Pen { size: 1, state: 1 };
const BUDGET: WorkBudget =
    WorkBudget { portion: Pace::FASTEST.portion, interval: Duration::MAX, sampling: None };

/// An editor that the test drives itself, with no thread and no clock.
struct TestEditor {
    inner: Editor,
    events: Receiver<Event>,
}

fn read_pattern(path: impl AsRef<Path>) -> Pattern {
    Pattern::read(std::fs::File::open(path).unwrap()).unwrap()
}

fn load(snapshot: Snapshot) -> Command {
    FileCommand::load(snapshot).into()
}

/// The `recovery` argument of [`TestEditor::new`] for recovery files in `folder`.
fn recovery_in(folder: &Path) -> impl FnOnce(Events) -> Option<RecoveryThread> {
    |events| Some(RecoveryThread::start(folder, events))
}

fn editor_with(engines: impl Into<Engines>, snapshot: Snapshot, limit: Bytes) -> TestEditor {
    let mut editor = TestEditor::new(engines, limit, |_| None);
    editor.run([load(snapshot)]);
    editor
}

fn editor_on(choice: EngineChoice, snapshot: Snapshot) -> TestEditor {
    editor_with(engines(choice), snapshot, Bytes::mib(64))
}

fn editor(rule_text: &str, cells: Cells) -> TestEditor {
    editor_on(EngineChoice::Cpu, snapshot(rule_text, cells))
}

fn set_rule(text: &str) -> Command {
    RuleCommand::Set(rule(text)).into()
}

fn click(x: i64, y: i64) -> Command {
    DrawCommand::Start { from: Point::new(x, y), to: Point::new(x, y), pen: PENCIL }.into()
}

fn messages(events: impl IntoIterator<Item = Event>) -> String {
    let message = |event| match event {
        Event::Notice(text) | Event::Error(text) | Event::Copied(text) => Some(text),
        _ => None,
    };
    events.into_iter().filter_map(message).collect::<Vec<_>>().join("\n")
}

impl TestEditor {
    fn new(
        engines: impl Into<Engines>,
        limit: Bytes,
        recovery: impl FnOnce(Events) -> Option<RecoveryThread>,
    ) -> Self {
        let (sender, events) = Events::channel(|| {});
        let inner = Editor::new(engines.into(), limit, recovery(sender.clone()), sender).unwrap();
        Self { inner, events }
    }

    /// Executes a command, but does not finish its seek or take its events.
    fn execute(&mut self, command: impl Into<Command>) {
        self.inner.execute(command.into(), &no_progress());
    }

    /// Carries out the commands, and returns the messages that they gave.
    fn run(&mut self, commands: impl IntoIterator<Item = impl Into<Command>>) -> String {
        for command in commands {
            self.execute(command);
            while self.inner.is_seeking() {
                self.inner.advance(BUDGET, &no_progress());
            }
            self.catch_up();
            self.inner.count();
        }
        messages(self.events.try_iter())
    }

    /// Carries out the commands, and asserts that their messages contain `expected`.
    #[track_caller]
    fn assert_says(&mut self, commands: impl IntoIterator<Item: Into<Command>>, expected: &str) {
        let said = self.run(commands);
        assert!(said.contains(expected), "expected {expected:?} in {said:?}");
    }

    /// Lets time pass, and does all the stepping that is then due.
    fn frame(&mut self, elapsed: Duration) {
        self.inner.player.pass_time(elapsed);
        while self.inner.advance(BUDGET, &no_progress()).is_some() {}
        self.catch_up();
    }

    fn catch_up(&mut self) {
        while self.inner.compared_tab_lags() {
            self.inner.catch_up(BUDGET, &no_progress());
        }
    }

    /// Waits for the recovery files. Fails with the reason if some unsaved work is in no file.
    fn close(&mut self) -> Result<(), String> {
        self.inner.close();
        let result = |event| if let Event::Closed(result) = event { Some(result) } else { None };
        self.events.iter().find_map(result).unwrap()
    }

    fn status(&self) -> Status {
        self.inner.status()
    }

    /// What the lens says of a cell.
    fn explain(&mut self, cell: Point) -> String {
        let lens = Lens::new(&self.inner.observer(), Rect::spanning(cell, cell));
        lens.unwrap().unwrap().explain(cell).unwrap()
    }

    fn cells(&self) -> Cells {
        self.inner.document.universe.cells(&no_progress()).unwrap()
    }
}

fn simulation_with(snapshot: Snapshot, recovery_folder: Option<&Path>) -> Simulation {
    let recovery_folder = recovery_folder.map(Into::into);
    let setup = SimulationSetup { history_limit: Bytes::mib(64), recovery_folder };
    let mut simulation = Simulation::start(&engine(), setup, || {}).unwrap();
    simulation.send(load(snapshot));
    simulation.settle();
    simulation
}

fn simulation(rule_text: &str, cells: Cells) -> Simulation {
    simulation_with(snapshot(rule_text, cells), None)
}

fn send_all(simulation: &mut Simulation, commands: impl IntoIterator<Item: Into<Command>>) {
    commands.into_iter().for_each(|command| simulation.send(command));
}

/// The cells once every command has been carried out. They are saved to a file and read back.
fn cells_in(simulation: &mut Simulation) -> Cells {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cells.rle");
    simulation.send(FileCommand::save(path.clone()));
    simulation.settle();
    listed(read_pattern(path).cells)
}

/// Waits for what another thread is sure to do.
#[track_caller]
fn eventually(mut is_done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
