//! The window's handle on the simulation. No method waits unless its comment says so.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::frame::{Frame, View};
use super::inbox::{Busy, NOTICEABLE, TaskKind};
use super::threads::Threads;
use crate::editor::ClipboardCommand::{Copy, Cut, Paste, PasteFile, PickUp};
use crate::editor::DrawCommand::Place;
use crate::editor::PlaybackCommand::{NormalSpeed, Run, SetDoubling, SetSpeed, SetStepSize};
use crate::editor::SelectionCommand::Select;
use crate::editor::core::Editor;
use crate::editor::event::Events;
use crate::editor::persistence::RecoveryThread;
use crate::editor::{
    Command, Event, PasteMode, Selection, SettingCommand, Speed, Status, TabCommand,
};
use crate::engine::{EngineError, Engines, GpuEngine};
use crate::geometry::Rect;
use crate::gpu::Bytes;

/// While there is long work, [`Simulation::tick`] is due this often, and the progress bar moves.
const TICK: Duration = Duration::from_millis(100);
/// The user is told when a frame has taken longer than this.
const LATE: Duration = Duration::from_millis(700);

pub(crate) struct SimulationSetup {
    /// The memory that undo and the timeline may use.
    pub history_limit: Bytes,
    pub recovery_folder: Option<PathBuf>,
}

/// What a waiting command is sure to do to the controls. They show the effect at once, so that the
/// next key or click means what the user expects. Nothing about the cells is ever predicted.
#[derive(Clone, Copy)]
enum PredictedEffect {
    Running(bool),
    Speed(Speed),
    Doubling(bool),
    NormalSpeed,
    StepSize(NonZeroU64),
    NewTab,
    Selection(Option<Rect>),
    Pasting,
    PasteMode(PasteMode),
    NoGhost,
}

impl PredictedEffect {
    fn of(command: &Command, status: &Status) -> Option<Self> {
        let pauses = command.properties().pauses(status.selection.is_some());
        match *command {
            Command::Playback(Run) => Some(Self::Running(true)),
            Command::Playback(SetSpeed(speed)) => Some(Self::Speed(speed)),
            Command::Playback(SetDoubling(is_on)) => Some(Self::Doubling(is_on)),
            Command::Playback(NormalSpeed) => Some(Self::NormalSpeed),
            Command::Playback(SetStepSize(size)) => Some(Self::StepSize(size)),
            Command::Tab(TabCommand::New) => Some(Self::NewTab),
            Command::Selection(Select(rect)) => Some(Self::Selection(rect)),
            Command::Clipboard(Paste(_) | PasteFile(_) | PickUp(_)) => Some(Self::Pasting),
            Command::Setting(SettingCommand::PasteMode(mode)) => Some(Self::PasteMode(mode)),
            Command::Draw(Place(_)) => Some(Self::NoGhost),
            _ if pauses => Some(Self::Running(false)),
            _ => None,
        }
    }

    fn apply(self, status: &mut Status) {
        match self {
            Self::Running(is_running) => status.is_running = is_running,
            Self::Speed(speed) => status.speed = speed,
            Self::Doubling(is_on) => status.is_doubling = is_on,
            Self::NormalSpeed => {
                status.speed = Speed::default();
                status.is_doubling = false;
            }
            Self::StepSize(size) => status.step_size = size,
            Self::NewTab => {
                status.is_running = false;
                status.selection = None;
                status.awaits_tab = true;
            }
            Self::Selection(rect) => {
                let topology = status.rule.topology();
                status.selection = rect.and_then(|rect| Selection::from(rect).fitted_to(topology));
            }
            Self::Pasting => {
                status.is_running = false;
                status.awaits_ghost = true;
            }
            Self::PasteMode(mode) => status.paste_mode = mode,
            Self::NoGhost => {
                status.ghost = None;
                status.awaits_ghost = false;
            }
        }
        status.speed_reached = status.speed_reached.filter(|_| status.is_running);
    }
}

pub(crate) struct Simulation {
    events: mpsc::Receiver<Event>,
    threads: Threads,
    /// The serial number of the last command sent.
    serial: u64,
    frame: Arc<Frame>,
    /// The effects of the commands that `frame` does not reflect yet, with their serial numbers.
    predictions: VecDeque<(u64, PredictedEffect)>,
    status: Status,
    /// The serial number of the last copy or cut, until its text is on the desktop's clipboard.
    copy_serial: Option<u64>,
}

impl Simulation {
    /// Starts on an empty, paused plane. `wake` is called whenever there is a frame or an event.
    pub fn start(
        engines: impl Into<Engines>,
        setup: SimulationSetup,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, EngineError> {
        let (events, receiver) = Events::channel(wake);
        let recovery =
            setup.recovery_folder.map(|folder| RecoveryThread::start(&folder, events.clone()));
        let editor = Editor::new(engines.into(), setup.history_limit, recovery, events)?;
        Ok(Self::with_threads(Threads::start(editor, 0), receiver, 0))
    }

    fn with_threads(threads: Threads, events: mpsc::Receiver<Event>, serial: u64) -> Self {
        let frame = threads.exchange.frame();
        let status = Status::clone(&frame.status);
        let predictions = VecDeque::new();
        Self { threads, events, serial, frame, predictions, status, copy_serial: None }
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        let command = command.into();
        if let Some(effect) = PredictedEffect::of(&command, &self.status) {
            effect.apply(&mut self.status);
            self.predictions.push_back((self.serial + 1, effect));
        }
        if matches!(command, Command::Clipboard(Copy | Cut)) {
            self.copy_serial = Some(self.serial + 1);
        }
        self.push(TaskKind::Command(command));
    }

    /// Whether a copy or a cut has yet to reach the desktop's clipboard.
    pub fn is_copying(&self) -> bool {
        self.copy_serial.is_some()
    }

    /// Notes that the window has handled the events of every command that the frame reflects.
    pub fn note_events_handled(&mut self) {
        self.copy_serial.take_if(|serial| *serial <= self.frame.serial);
    }

    fn push(&mut self, kind: TaskKind) {
        self.serial += 1;
        self.threads.inbox.push(self.serial, kind);
    }

    /// Waits until nothing here holds the lost device, and moves to the one that `open` then makes.
    /// Direct3D makes no new device while the removed one is held.
    pub fn replace_lost_device(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GpuEngine>,
    ) -> anyhow::Result<Self> {
        let editor = self.threads.join().context("the simulation has ended")?;
        let waiting = self.threads.inbox.take_unskippable();
        drop((self.threads, self.frame));
        let threads = Threads::start(editor.replace_lost_device(open)?, self.serial);
        let mut simulation = Self::with_threads(threads, self.events, self.serial);
        waiting.into_iter().for_each(|kind| simulation.push(kind));
        Ok(simulation)
    }

    /// Asks for [`Event::Closed`], which comes once all work is on disk or cannot be put there.
    pub fn close(&mut self) {
        self.push(TaskKind::Close);
    }

    /// Sets what the frames should show. `None` means that the window is hidden.
    pub fn set_view(&self, view: Option<View>) {
        self.threads.exchange.set_view(view);
    }

    /// Notes how long a software driver took to draw a frame, during which the CPU could not step.
    pub fn note_draw_time(&self, took: Duration) {
        self.threads.exchange.note_draw_time(took);
    }

    /// Moves on to the newest frame. A run does not make its next frame before this call.
    pub fn take_frame(&mut self) {
        let Some(frame) = self.threads.exchange.take_frame() else { return };
        self.predictions.retain(|&(serial, _)| serial > frame.serial);
        self.status = Status::clone(&frame.status);
        self.predictions.iter().for_each(|(_, effect)| effect.apply(&mut self.status));
        if frame.status.is_running {
            self.threads.inbox.nudge();
        }
        self.frame = frame;
    }

    /// Moves on to the newest frame only if it is of the same cells, seen from where the camera is
    /// now. That is safe even after the controls have been laid out.
    pub fn take_newer_view(&mut self) {
        let newest = self.threads.exchange.frame();
        if Arc::ptr_eq(&newest.status, &self.frame.status) {
            self.frame = newest;
        }
    }

    /// The front tab's engines, for another universe that is to share their GPU and their memory.
    pub fn engines(&self) -> Engines {
        self.threads.engines.with_choice(self.status.engine_choice)
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The frame's status, with the predicted effects of the commands that were sent after it.
    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn take_events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }

    pub fn busy(&self) -> Option<Busy> {
        self.threads.inbox.busy()
    }

    /// Whether the frame reflects every command that has been sent.
    pub fn has_caught_up(&self) -> bool {
        self.frame.serial == self.serial
    }

    /// Whether the frame shows the present view, and either reflects every command or is waiting
    /// for a long one.
    pub fn is_settled(&self) -> bool {
        (self.has_caught_up() || self.busy().is_some())
            && self.threads.exchange.has_shown_view(&self.frame)
    }

    /// Whether the picture has been behind for so long that the user should be told.
    pub fn is_late(&self) -> bool {
        self.threads.exchange.frame_delay().is_some_and(|delay| delay > LATE)
    }

    /// Lets a cancel or a close go ahead of long work. Returns how soon to call again, if at all.
    pub fn tick(&self) -> Option<Duration> {
        self.threads.inbox.enforce(Instant::now());
        let until = |limit: Duration, elapsed| limit.checked_sub(elapsed).unwrap_or(TICK);
        let until_busy = self.threads.inbox.busy_for().map(|time| until(NOTICEABLE, time));
        let until_late = self.threads.exchange.frame_delay().map(|delay| until(LATE, delay));
        until_busy.into_iter().chain(until_late).min()
    }

    /// Waits for every command, and for a frame of the present view.
    pub fn settle(&mut self) {
        self.threads.exchange.wait_for_frame(self.serial);
        self.take_frame();
    }

    /// Asks for [`Event::Closed`] and waits for it. Returns the events up to and including it.
    pub fn close_and_wait(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.close();
        while !matches!(events.last(), Some(Event::Closed(_))) && self.threads.are_alive() {
            let time = self.tick().unwrap_or(TICK);
            events.extend(self.events.recv_timeout(time));
        }
        events
    }

    /// Ends the threads. Waits a few seconds at most, and abandons a thread that is stuck.
    pub fn stop(&mut self) {
        self.threads.stop();
    }
}
