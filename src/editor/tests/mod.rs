//! What the tests of the editor share.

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
mod saving;
mod states;
mod tabs;
mod undoing;
mod vast;

use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::core::Editor;
use super::event::Events;
use super::persistence::Recovery;
use super::playback::Allowance;
use super::*;
use crate::cells::Cells;
use crate::engine::tests::{
    EVERY_ENGINE, assert_same, cells_of, engine, engines, listed, no_progress, random_cells, rule,
};
use crate::engine::{EngineChoice, EngineKind, Engines, GpuEngine, Pace, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::{library, reference};

const PENCIL: Pen = Pen { size: 1, state: 1 };
const GLIDER: &str = "bo$2bo$3o!";
const ALLOWANCE: Allowance =
    Allowance { portion: Pace::FASTEST.portion, turn: Duration::MAX, sampling: None };

/// An editor that is driven by hand, with no thread and no clock.
struct Rig {
    editor: Editor,
    events: Receiver<Event>,
}

fn load(snapshot: Snapshot) -> Command {
    FileCommand::load(snapshot).into()
}

fn editor_with(engines: impl Into<Engines>, snapshot: Snapshot, limit: Bytes) -> Rig {
    let mut editor = Rig::new(engines, limit, |_| None);
    editor.run([load(snapshot)]);
    editor
}

fn editor(rule_text: &str, cells: Cells) -> Rig {
    editor_with(
        engines(EngineChoice::Cpu),
        Snapshot::of_cells(rule(rule_text), 0, cells),
        Bytes::mib(64),
    )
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

impl Rig {
    fn new(
        engines: impl Into<Engines>,
        limit: Bytes,
        recovery: impl FnOnce(Events) -> Option<Recovery>,
    ) -> Self {
        let (sender, events) = Events::channel(|| {});
        Self {
            editor: Editor::new(engines.into(), limit, recovery(sender.clone()), sender).unwrap(),
            events,
        }
    }

    /// Carries out the commands, and returns the messages that they gave.
    fn run(&mut self, commands: impl IntoIterator<Item = impl Into<Command>>) -> String {
        for command in commands {
            self.editor.execute(command.into(), &no_progress());
            while self.editor.is_seeking() {
                self.editor.advance(ALLOWANCE, &no_progress());
            }
            self.catch_up();
            self.editor.count();
        }
        messages(self.events.try_iter())
    }

    /// Lets time pass, and does all the stepping that is then due.
    fn frame(&mut self, elapsed: Duration) {
        self.editor.player.pass(elapsed);
        while self.editor.advance(ALLOWANCE, &no_progress()).is_some() {}
        self.catch_up();
    }

    fn catch_up(&mut self) {
        while self.editor.lags() {
            self.editor.catch_up(ALLOWANCE, &no_progress());
        }
    }

    /// Waits for the recovery files, and says whether all work is held.
    fn close(&mut self) -> Result<(), String> {
        self.editor.close();
        let verdict = |event| if let Event::Closed(verdict) = event { Some(verdict) } else { None };
        self.events.iter().find_map(verdict).unwrap()
    }

    fn status(&self) -> Status {
        self.editor.status()
    }

    fn cells(&self) -> Cells {
        self.editor.document.universe.cells(&no_progress()).unwrap()
    }
}

fn simulation_with(snapshot: Snapshot, recovery_folder: Option<&std::path::Path>) -> Simulation {
    let setup =
        Setup { history_limit: Bytes::mib(64), recovery_folder: recovery_folder.map(Into::into) };
    let mut simulation = Simulation::start(&engine(), setup, || {}).unwrap();
    simulation.send(load(snapshot));
    simulation.settle();
    simulation
}

fn simulation(rule_text: &str, cells: Cells) -> Simulation {
    simulation_with(Snapshot::of_cells(rule(rule_text), 0, cells), None)
}

/// The cells once every command has been carried out, by way of a file.
fn cells_in(simulation: &mut Simulation) -> Cells {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cells.rle");
    simulation.send(FileCommand::save(path.clone()));
    simulation.settle();
    listed(Pattern::read(std::fs::File::open(path).unwrap()).unwrap().cells)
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
