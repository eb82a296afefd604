//! Where scenes, views and frames change hands. Only the newest of each is kept.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::frame::{Frame, Scene, View};
use crate::sync::lock;
use crate::view::Sampling;

struct State {
    scene: Arc<Scene>,
    /// The simulation is holding still until there is a frame of this scene.
    is_awaited: bool,
    /// The scene's cells have moved on, so nothing can be done until the next.
    has_lapsed: bool,
    /// None while the window is hidden.
    view: Option<View>,
    /// Since when the frame has not been the one that is wanted.
    owed_since: Option<Instant>,
    frame: Arc<Frame>,
    is_taken: bool,
    sampling: Option<Sampling>,
    drawing: Duration,
    is_closed: bool,
}

/// What the publisher is to work on.
pub(super) struct Assignment {
    pub scene: Arc<Scene>,
    pub view: Option<View>,
    /// Otherwise only the minimap is due.
    pub needs_frame: bool,
}

/// What the simulation needs to know of the window.
#[derive(Clone, Copy)]
pub(super) struct Audience {
    pub has_taken_frame: bool,
    pub sampling: Option<Sampling>,
    pub refresh: Option<Duration>,
    /// How long the window takes the processor's cores to draw a frame. Zero on a real GPU.
    pub drawing: Duration,
}

pub(super) struct Exchange {
    state: Mutex<State>,
    changed: Condvar,
}

impl Exchange {
    pub fn new(scene: Scene) -> Self {
        let state = State {
            frame: Arc::new(Frame::of(&scene)),
            scene: Arc::new(scene),
            is_awaited: false,
            has_lapsed: false,
            view: None,
            owed_since: None,
            is_taken: true,
            sampling: None,
            drawing: Duration::ZERO,
            is_closed: false,
        };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_all();
    }

    fn wait_while(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self
            .changed
            .wait_while(lock(&self.state), |state| !state.is_closed && condition(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    // The simulation's side.

    /// Makes a scene the one that is shown if the view changes.
    pub fn post(&self, scene: Scene) {
        self.change(|state| (state.scene, state.has_lapsed) = (Arc::new(scene), false));
    }

    /// Returns once the work for a frame of this scene is in the GPU's queue.
    pub fn show(&self, scene: Scene) {
        self.change(|state| {
            state.scene = Arc::new(scene);
            state.has_lapsed = false;
            state.is_awaited = true;
            state.owed_since.get_or_insert_with(Instant::now);
        });
        drop(self.wait_while(|state| state.is_awaited));
    }

    pub fn audience(&self) -> Audience {
        let state = lock(&self.state);
        Audience {
            has_taken_frame: state.is_taken,
            sampling: state.sampling,
            refresh: state.view.map(|view| view.refresh),
            drawing: state.drawing,
        }
    }

    // The publisher's side.

    /// Waits until a frame is owed, or until the minimap is due. None once it is closed.
    pub fn next_assignment(&self, minimap_due: Option<Instant>) -> Option<Assignment> {
        let mut state = lock(&self.state);
        while !state.is_closed {
            let rest = match minimap_due {
                _ if state.has_lapsed => Duration::MAX,
                _ if state.owed_since.is_some() => Duration::ZERO,
                due => {
                    due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()))
                }
            };
            if rest.is_zero() {
                let scene = state.scene.clone();
                let view = state.view;
                return Some(Assignment { scene, view, needs_frame: state.owed_since.is_some() });
            }
            state =
                self.changed.wait_timeout(state, rest).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    pub fn note_lapsed(&self, scene: &Arc<Scene>) {
        self.change(|state| state.has_lapsed = Arc::ptr_eq(&state.scene, scene));
    }

    pub fn publish(&self, frame: Frame, made_for: &Assignment, sampling: Option<Sampling>) {
        self.change(|state| {
            let frame = Frame { view: made_for.view, ..frame };
            state.frame = Arc::new(frame);
            state.is_taken = false;
            state.sampling = sampling;
            if made_for.needs_frame {
                state.is_awaited &= !Arc::ptr_eq(&state.scene, &made_for.scene);
                let is_owed = state.is_awaited || state.view != made_for.view;
                state.owed_since = is_owed.then(Instant::now);
            }
        });
    }

    pub fn frame(&self) -> Arc<Frame> {
        lock(&self.state).frame.clone()
    }

    // The window's side.

    pub fn set_view(&self, view: Option<View>) {
        if lock(&self.state).view != view {
            self.change(|state| {
                state.view = view;
                state.owed_since.get_or_insert_with(Instant::now);
            });
        }
    }

    pub fn note_drawing(&self, took: Duration) {
        lock(&self.state).drawing = took;
    }

    /// The newest frame, unless it has been taken before.
    pub fn take_frame(&self) -> Option<Arc<Frame>> {
        let mut state = lock(&self.state);
        (!std::mem::replace(&mut state.is_taken, true)).then(|| state.frame.clone())
    }

    /// Whether `frame` was made for the present view.
    pub fn has_shown_view(&self, frame: &Frame) -> bool {
        frame.view == lock(&self.state).view
    }

    /// For how long a frame has been in the making.
    pub fn delay(&self) -> Option<Duration> {
        lock(&self.state).owed_since.map(|since| since.elapsed())
    }

    /// Waits for a frame of the present view, after the command with this serial number.
    pub fn wait_for_frame(&self, serial: u64) {
        drop(self.wait_while(|state| state.frame.serial < serial || state.owed_since.is_some()));
    }
}
