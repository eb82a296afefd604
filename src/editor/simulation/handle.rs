//! The window's end of the simulation. None of its methods waits, but for those that say so.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::exchange::Exchange;
use super::frame::{Frame, View};
use super::inbox::{Busy, Inbox, Job, NOTICEABLE};
use super::publisher::Publisher;
use super::runner::{Runner, scene_of};
use crate::editor::dispatch::Editor;
use crate::editor::event::Events;
use crate::editor::persistence::Recovery;
use crate::editor::{Command, Event, Speed, Status};
use crate::engine::{Engine, Failure};
use crate::geometry::Rect;
use crate::gpu::Bytes;

/// While there is long work, [`Simulation::tick`] is due this often, and the progress bar moves.
const TICK: Duration = Duration::from_millis(100);
/// After a frame has been so long in the making, the user should be told.
const LATE: Duration = Duration::from_millis(700);

/// A thread that has not ended after so long is in a system call that may never return.
const STUCK: Duration = Duration::from_secs(3);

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
    Selection(Option<Rect>),
    NoGhost,
}

impl Forecast {
    fn of(command: &Command, status: &Status) -> Option<Self> {
        match *command {
            Command::Run => Some(Self::Running(true)),
            Command::SetSpeed(speed) => Some(Self::Speed(speed)),
            Command::Select(rect) => Some(Self::Selection(rect)),
            Command::Place(_) => Some(Self::NoGhost),
            _ => command.pauses(status.selection.is_some()).then_some(Self::Running(false)),
        }
    }

    fn apply(self, status: &mut Status) {
        match self {
            Self::Running(is_running) => status.is_running = is_running,
            Self::Speed(speed) => status.speed = speed,
            Self::Selection(rect) => {
                status.selection =
                    rect.and_then(|rect| rect.intersection(status.rule.topology().extent()));
            }
            Self::NoGhost => status.ghost = None,
        }
        status.speed_reached = status.speed_reached.filter(|_| status.is_running);
    }
}

pub(crate) struct Simulation {
    inbox: Arc<Inbox>,
    exchange: Arc<Exchange>,
    events: mpsc::Receiver<Event>,
    threads: Vec<JoinHandle<()>>,
    /// That of the last command sent.
    serial: u64,
    frame: Arc<Frame>,
    /// Those of the commands that came after the frame, with their serial numbers.
    forecasts: VecDeque<(u64, Forecast)>,
    status: Status,
}

/// When a thread ends, even by a panic, this lets the others end and the window find out.
struct Farewell(Arc<Inbox>, Arc<Exchange>, Events);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.exit();
        self.1.close();
        if std::thread::panicking() {
            self.2.send(Event::Failed(
                "lifescope has hit a bug; please report the message above".into(),
            ));
        }
    }
}

impl Simulation {
    /// Starts on an empty, paused plane. `wake` is called whenever there is a frame or an event.
    pub fn start(
        engine: &Engine,
        setup: Setup,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, Failure> {
        let (events, receiver) = Events::channel(wake);
        let recovery = setup.recovery_folder.map(|folder| Recovery::start(&folder, events.clone()));
        let mut editor = Editor::new(engine, setup.history_limit, recovery, events.clone())?;
        let (inbox, exchange) =
            (Arc::new(Inbox::default()), Arc::new(Exchange::new(scene_of(&mut editor, 0))));
        let runner = Runner::new(editor, inbox.clone(), exchange.clone());
        let publisher = Publisher::new(&engine.gpu, exchange.clone(), events.clone());
        let spawn = |name: &str, work: Box<dyn FnOnce() + Send>| {
            let farewell = Farewell(inbox.clone(), exchange.clone(), events.clone());
            let thread = std::thread::Builder::new().name(name.into()).spawn(move || {
                let _farewell = farewell;
                work();
            });
            thread.expect("a thread can be started")
        };
        let threads = vec![
            spawn("simulation", Box::new(|| runner.run())),
            spawn("publisher", Box::new(|| publisher.run())),
        ];
        let frame = exchange.frame();
        let (status, forecasts) = (Status::clone(&frame.status), VecDeque::new());
        Ok(Self { inbox, exchange, events: receiver, threads, serial: 0, frame, forecasts, status })
    }

    pub fn send(&mut self, command: Command) {
        if let Some(forecast) = Forecast::of(&command, &self.status) {
            forecast.apply(&mut self.status);
            self.forecasts.push_back((self.serial + 1, forecast));
        }
        self.push(Job::Command(command));
    }

    fn push(&mut self, job: Job) {
        self.serial += 1;
        self.inbox.push(self.serial, job);
    }

    /// Moves to a new device after the old one was lost.
    pub fn revive(&mut self, engine: &Engine) {
        self.push(Job::Revive(engine.clone()));
    }

    /// Asks for [`Event::Closed`], which comes once all work is on disk or cannot be put there.
    pub fn close(&mut self) {
        self.push(Job::Close);
    }

    /// Says what the frames should show; none while the window is hidden.
    pub fn set_view(&self, view: Option<View>) {
        self.exchange.set_view(view);
    }

    /// Moves on to the newest frame. A run makes its next one only after this.
    pub fn take_frame(&mut self) {
        let Some(frame) = self.exchange.take_frame() else { return };
        self.forecasts.retain(|&(serial, _)| serial > frame.serial);
        self.status = Status::clone(&frame.status);
        self.forecasts.iter().for_each(|(_, forecast)| forecast.apply(&mut self.status));
        if frame.status.is_running {
            self.inbox.nudge();
        }
        self.frame = frame;
    }

    /// Moves on to the newest frame only if it is of the same cells, seen from where the camera is
    /// now. That is safe even after the controls have been laid out.
    pub fn take_newer_view(&mut self) {
        let newest = self.exchange.frame();
        if Arc::ptr_eq(&newest.status, &self.frame.status) {
            self.frame = newest;
        }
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
        self.inbox.busy()
    }

    /// Whether the frame shows the present view, after every command or else in a long one.
    pub fn is_settled(&self) -> bool {
        let has_caught_up = self.frame.serial == self.serial || self.busy().is_some();
        has_caught_up && self.exchange.has_shown_view(&self.frame)
    }

    /// The picture has been behind for so long that the user should be told.
    pub fn is_late(&self) -> bool {
        self.exchange.delay().is_some_and(|delay| delay > LATE)
    }

    /// Lets a cancel or a close go ahead of long work. Says how soon to call again, if at all.
    pub fn tick(&self) -> Option<Duration> {
        self.inbox.enforce(Instant::now());
        let until = |mark: Duration, now: Duration| mark.checked_sub(now).unwrap_or(TICK);
        let busy = self.inbox.busy_for().map(|time| until(NOTICEABLE, time));
        busy.into_iter().chain(self.exchange.delay().map(|delay| until(LATE, delay))).min()
    }

    /// Waits for every command, and for a frame of the present view.
    pub fn settle(&mut self) {
        self.exchange.wait_for_frame(self.serial);
        self.take_frame();
    }

    /// Closes, and waits for the answer. Returns the events up to it.
    pub fn close_and_wait(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.close();
        while !matches!(events.last(), Some(Event::Closed(_)))
            && !self.threads.iter().any(JoinHandle::is_finished)
        {
            let time = self.tick().unwrap_or(TICK);
            events.extend(self.events.recv_timeout(time));
        }
        events
    }

    /// Asks the threads to end and waits for them, but leaves behind any that is stuck.
    pub fn stop(&mut self) {
        self.inbox.exit();
        self.exchange.close();
        let deadline = Instant::now() + STUCK;
        while Instant::now() < deadline && !self.threads.iter().all(JoinHandle::is_finished) {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.threads.retain(JoinHandle::is_finished);
    }
}

impl Drop for Simulation {
    /// Waits for the threads, since drivers may crash if the process exits while they are in use.
    fn drop(&mut self) {
        self.inbox.exit();
        self.exchange.close();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
