//! The window's end of the simulation. None of its methods waits, but for those that say so.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Context;

use super::frame::{Frame, View};
use super::inbox::{Busy, Job, NOTICEABLE};
use super::threads::Threads;
use crate::editor::ClipboardCommand::{Copy, Cut, Paste, PasteFile, PickUp};
use crate::editor::DrawCommand::Place;
use crate::editor::PlaybackCommand::{Run, SetDoubling, SetSpeed};
use crate::editor::SelectionCommand::Select;
use crate::editor::core::Editor;
use crate::editor::event::Events;
use crate::editor::persistence::Recovery;
use crate::editor::{Command, Event, PasteMode, SettingCommand, Speed, Status};
use crate::engine::{EngineError, Engines, GpuEngine};
use crate::geometry::Rect;
use crate::gpu::Bytes;

/// While there is long work, [`Simulation::tick`] is due this often, and the progress bar moves.
const TICK: Duration = Duration::from_millis(100);
/// After a frame has been so long in the making, the user should be told.
const LATE: Duration = Duration::from_millis(700);

pub(crate) struct Setup {
    /// For undo and the timeline.
    pub history_limit: Bytes,
    pub recovery_folder: Option<PathBuf>,
}

/// What a waiting command is sure to do to the controls. They show it at once, so that the next key
/// or click means what the user expects. No command is ever chosen by what the cells might be.
#[derive(Clone, Copy)]
enum Forecast {
    Running(bool),
    Speed(Speed),
    Doubling(bool),
    Selection(Option<Rect>),
    Pasting,
    PasteMode(PasteMode),
    NoGhost,
}

impl Forecast {
    fn of(command: &Command, status: &Status) -> Option<Self> {
        match *command {
            Command::Playback(Run) => Some(Self::Running(true)),
            Command::Playback(SetSpeed(speed)) => Some(Self::Speed(speed)),
            Command::Playback(SetDoubling(is_on)) => Some(Self::Doubling(is_on)),
            Command::Selection(Select(rect)) => Some(Self::Selection(rect)),
            Command::Clipboard(Paste(_) | PasteFile(_) | PickUp(_)) => Some(Self::Pasting),
            Command::Setting(SettingCommand::PasteMode(mode)) => Some(Self::PasteMode(mode)),
            Command::Draw(Place(_)) => Some(Self::NoGhost),
            _ => command
                .properties()
                .pauses(status.selection.is_some())
                .then_some(Self::Running(false)),
        }
    }

    fn apply(self, status: &mut Status) {
        match self {
            Self::Running(is_running) => status.is_running = is_running,
            Self::Speed(speed) => status.speed = speed,
            Self::Doubling(is_on) => status.is_doubling = is_on,
            Self::Selection(rect) => {
                status.selection =
                    rect.and_then(|rect| rect.intersection(status.rule.topology().extent()));
            }
            Self::Pasting => (status.is_running, status.awaits_ghost) = (false, true),
            Self::PasteMode(mode) => status.paste_mode = mode,
            Self::NoGhost => (status.ghost, status.awaits_ghost) = (None, false),
        }
        status.speed_reached = status.speed_reached.filter(|_| status.is_running);
    }
}

pub(crate) struct Simulation {
    events: mpsc::Receiver<Event>,
    threads: Threads,
    /// That of the last command sent.
    serial: u64,
    frame: Arc<Frame>,
    /// Those of the commands that came after the frame, with their serial numbers.
    forecasts: VecDeque<(u64, Forecast)>,
    status: Status,
    /// That of the last copy or cut, until its text is on the desktop's clipboard.
    copy_serial: Option<u64>,
}

impl Simulation {
    /// Starts on an empty, paused plane. `wake` is called whenever there is a frame or an event.
    pub fn start(
        engines: impl Into<Engines>,
        setup: Setup,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, EngineError> {
        let (events, receiver) = Events::channel(wake);
        let recovery = setup.recovery_folder.map(|folder| Recovery::start(&folder, events.clone()));
        let editor = Editor::new(engines.into(), setup.history_limit, recovery, events)?;
        Ok(Self::on(Threads::start(editor, 0), receiver, 0))
    }

    fn on(threads: Threads, events: mpsc::Receiver<Event>, serial: u64) -> Self {
        let frame = threads.exchange.frame();
        let status = Status::clone(&frame.status);
        let forecasts = VecDeque::new();
        Self { threads, events, serial, frame, forecasts, status, copy_serial: None }
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        let command = command.into();
        if let Some(forecast) = Forecast::of(&command, &self.status) {
            forecast.apply(&mut self.status);
            self.forecasts.push_back((self.serial + 1, forecast));
        }
        if matches!(command, Command::Clipboard(Copy | Cut)) {
            self.copy_serial = Some(self.serial + 1);
        }
        self.push(Job::Command(command));
    }

    /// Whether a copy or a cut has yet to reach the desktop's clipboard.
    pub fn is_copying(&self) -> bool {
        self.copy_serial.is_some()
    }

    /// For when the events of all commands up to the frame have been carried out.
    pub fn note_events_handled(&mut self) {
        self.copy_serial.take_if(|serial| *serial <= self.frame.serial);
    }

    fn push(&mut self, job: Job) {
        self.serial += 1;
        self.threads.inbox.push(self.serial, job);
    }

    /// Waits until nothing here holds the lost device, and moves to the one that `open` then makes.
    /// Direct3D makes no new device while the removed one is held.
    pub fn revive(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GpuEngine>,
    ) -> anyhow::Result<Self> {
        let editor = self.threads.join().context("the simulation has ended")?;
        let waiting = self.threads.inbox.salvage();
        drop((self.threads, self.frame));
        let threads = Threads::start(editor.revive(open)?, self.serial);
        let mut revived = Self::on(threads, self.events, self.serial);
        waiting.into_iter().for_each(|job| revived.push(job));
        Ok(revived)
    }

    /// Asks for [`Event::Closed`], which comes once all work is on disk or cannot be put there.
    pub fn close(&mut self) {
        self.push(Job::Close);
    }

    /// Says what the frames should show; none while the window is hidden.
    pub fn set_view(&self, view: Option<View>) {
        self.threads.exchange.set_view(view);
    }

    /// Says how long a software driver took over a frame, in which the cores could not step.
    pub fn note_drawing(&self, took: Duration) {
        self.threads.exchange.note_drawing(took);
    }

    /// Moves on to the newest frame. A run makes its next one only after this.
    pub fn take_frame(&mut self) {
        let Some(frame) = self.threads.exchange.take_frame() else { return };
        self.forecasts.retain(|&(serial, _)| serial > frame.serial);
        self.status = Status::clone(&frame.status);
        self.forecasts.iter().for_each(|(_, forecast)| forecast.apply(&mut self.status));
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

    /// Those of the tab in front, for another universe that is to share their GPU and their memory.
    pub fn engines(&self) -> Engines {
        self.threads.engines.with_choice(self.status.engine_choice)
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The frame's status, and what the commands since then are sure to do to the controls.
    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn take_events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }

    pub fn busy(&self) -> Option<Busy> {
        self.threads.inbox.busy()
    }

    /// Whether the frame shows the present view, after every command or else in a long one.
    pub fn is_settled(&self) -> bool {
        let has_caught_up = self.frame.serial == self.serial || self.busy().is_some();
        has_caught_up && self.threads.exchange.has_shown_view(&self.frame)
    }

    /// The picture has been behind for so long that the user should be told.
    pub fn is_late(&self) -> bool {
        self.threads.exchange.delay().is_some_and(|delay| delay > LATE)
    }

    /// Lets a cancel or a close go ahead of long work. Says how soon to call again, if at all.
    pub fn tick(&self) -> Option<Duration> {
        self.threads.inbox.enforce(Instant::now());
        let until = |mark: Duration, now: Duration| mark.checked_sub(now).unwrap_or(TICK);
        let busy = self.threads.inbox.busy_for().map(|time| until(NOTICEABLE, time));
        busy.into_iter().chain(self.threads.exchange.delay().map(|delay| until(LATE, delay))).min()
    }

    /// Waits for every command, and for a frame of the present view.
    pub fn settle(&mut self) {
        self.threads.exchange.wait_for_frame(self.serial);
        self.take_frame();
    }

    /// Closes, and waits for the answer. Returns the events up to it.
    pub fn close_and_wait(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.close();
        while !matches!(events.last(), Some(Event::Closed(_))) && self.threads.are_alive() {
            let time = self.tick().unwrap_or(TICK);
            events.extend(self.events.recv_timeout(time));
        }
        events
    }

    /// Ends the threads, but leaves behind any that is stuck.
    pub fn stop(&mut self) {
        self.threads.stop();
    }
}
