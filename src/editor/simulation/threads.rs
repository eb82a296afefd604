//! Starts and ends the simulation thread and the publisher thread.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::exchange::Exchange;
use super::inbox::Inbox;
use super::publisher::Publisher;
use super::runner::{Runner, scene_of};
use crate::editor::core::Editor;
use crate::editor::event::{Event, Events};
use crate::engine::Engines;

/// A thread that takes longer than this to end is taken to be in a system call that may not return.
const EXIT_TIMEOUT: Duration = Duration::from_secs(3);

/// When its thread ends, even by a panic, this guard ends the other thread. A panic is also
/// reported to the window.
#[derive(Clone)]
struct ShutdownGuard {
    inbox: Arc<Inbox>,
    exchange: Arc<Exchange>,
    events: Events,
}

impl Drop for ShutdownGuard {
    fn drop(&mut self) {
        self.inbox.exit();
        self.exchange.close();
        if std::thread::panicking() {
            let message = "lifescope has hit a bug; please report the message above";
            self.events.send(Event::Failed(message.into()));
        }
    }
}

pub(super) struct Threads {
    pub inbox: Arc<Inbox>,
    pub exchange: Arc<Exchange>,
    pub engines: Engines,
    simulation: Option<JoinHandle<Editor>>,
    publisher: Option<JoinHandle<()>>,
}

fn spawn<T: Send + 'static>(
    name: &str,
    guard: ShutdownGuard,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<JoinHandle<T>> {
    let thread = std::thread::Builder::new().name(name.into()).spawn(move || {
        let _guard = guard;
        work()
    });
    Some(thread.expect("a thread can be started"))
}

impl Threads {
    /// Starts both threads, for an editor that has carried out the commands up to `serial`.
    pub fn start(mut editor: Editor, serial: u64) -> Self {
        let scene = scene_of(&mut editor, serial);
        let events = editor.events.clone();
        let engines = editor.document.universe.engines().clone();
        let gpu = engines.gpu().expect("an editor is given an open GPU");
        let inbox = Arc::new(Inbox::default());
        let exchange = Arc::new(Exchange::new(scene));
        let runner = Runner::new(editor, inbox.clone(), exchange.clone(), serial);
        let publisher = Publisher::new(gpu, exchange.clone(), events.clone());
        let guard = ShutdownGuard { inbox: inbox.clone(), exchange: exchange.clone(), events };
        let simulation = spawn("simulation", guard.clone(), || runner.run());
        let publisher = spawn("publisher", guard, || publisher.run());
        Self { inbox, exchange, engines, simulation, publisher }
    }

    /// Whether the simulation thread has ended, and whether the publisher has.
    fn ended(&self) -> [bool; 2] {
        let simulation = self.simulation.as_ref().is_none_or(JoinHandle::is_finished);
        [simulation, self.publisher.as_ref().is_none_or(JoinHandle::is_finished)]
    }

    pub fn are_alive(&self) -> bool {
        self.ended() == [false; 2]
    }

    fn ask_to_end(&self) {
        self.inbox.exit();
        self.exchange.close();
    }

    /// Ends both threads and waits for them. Returns the editor, unless its thread panicked.
    pub fn join(&mut self) -> Option<Editor> {
        self.ask_to_end();
        _ = self.publisher.take().map(JoinHandle::join);
        self.simulation.take()?.join().ok()
    }

    /// Ends both threads, but abandons any that is stuck.
    pub fn stop(&mut self) {
        self.ask_to_end();
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while Instant::now() < deadline && self.ended() != [true; 2] {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.simulation.take_if(|thread| !thread.is_finished());
        self.publisher.take_if(|thread| !thread.is_finished());
    }
}

impl Drop for Threads {
    /// Drivers may crash if the process exits under a thread that is using them.
    fn drop(&mut self) {
        self.join();
    }
}
