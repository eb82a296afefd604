//! The state that the simulation thread, the publisher and the window share. It holds only the
//! newest scene, view and frame, so a slow reader skips some and never builds up a backlog.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::frame::{Frame, Scene, View};
use crate::sync::lock;
use crate::view::ActivitySampling;

struct SharedState {
    scene: Arc<Scene>,
    /// Whether the simulation thread is waiting until there is a frame of `scene`.
    is_frame_awaited: bool,
    /// Whether the scene's cells can no longer be read, so that the publisher needs a newer scene.
    has_scene_expired: bool,
    /// What the window wants to see, or `None` while it is hidden.
    view: Option<View>,
    /// Since when a new frame has been needed, or `None` if `frame` will do.
    frame_needed_since: Option<Instant>,
    frame: Arc<Frame>,
    feedback: WindowFeedback,
    is_closed: bool,
}

/// What the publisher is to work on.
pub(super) struct Assignment {
    pub scene: Arc<Scene>,
    pub view: Option<View>,
    /// Whether a new frame is needed. If not, only the minimap is due.
    pub needs_frame: bool,
}

/// What the simulation thread needs to know about the window in order to pace a run.
#[derive(Clone, Copy, Default)]
pub(super) struct WindowFeedback {
    pub has_taken_frame: bool,
    /// The generations that the colour mode needs to see, if it needs particular ones.
    pub sampling: Option<ActivitySampling>,
    /// The display's refresh period, or `None` while the window is hidden.
    pub refresh: Option<Duration>,
    /// How long a software driver takes to draw a frame on the CPU. It is zero on a real GPU.
    pub draw_time: Duration,
}

pub(super) struct Exchange {
    state: Mutex<SharedState>,
    changed: Condvar,
}

impl Exchange {
    pub fn new(scene: Scene) -> Self {
        let state = SharedState {
            frame: Arc::new(Frame::without_pictures(&scene)),
            scene: Arc::new(scene),
            is_frame_awaited: false,
            has_scene_expired: false,
            view: None,
            frame_needed_since: None,
            feedback: WindowFeedback { has_taken_frame: true, ..WindowFeedback::default() },
            is_closed: false,
        };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn change(&self, change: impl FnOnce(&mut SharedState)) {
        change(&mut lock(&self.state));
        self.changed.notify_all();
    }

    fn wait_while(&self, condition: impl Fn(&SharedState) -> bool) {
        let must_wait = |state: &mut SharedState| !state.is_closed && condition(state);
        drop(self.changed.wait_while(lock(&self.state), must_wait));
    }

    /// Ends every wait on the exchange, now and in future.
    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    // The simulation's side.

    /// Replaces the scene without asking for a frame. It is shown only if the view changes.
    pub fn post(&self, scene: Scene) {
        self.change(|state| {
            state.scene = Arc::new(scene);
            state.has_scene_expired = false;
        });
    }

    /// Replaces the scene, and waits until the work for a frame of it is in the GPU's queue.
    pub fn show(&self, scene: Scene) {
        self.change(|state| {
            state.scene = Arc::new(scene);
            state.has_scene_expired = false;
            state.is_frame_awaited = true;
            state.frame_needed_since.get_or_insert_with(Instant::now);
        });
        self.wait_while(|state| state.is_frame_awaited);
    }

    pub fn feedback(&self) -> WindowFeedback {
        lock(&self.state).feedback
    }

    // The publisher's side.

    /// Waits until a frame is needed or the minimap is due. Returns `None` after [`Self::close`].
    pub fn next_assignment(&self, minimap_due: Option<Instant>) -> Option<Assignment> {
        let mut state = lock(&self.state);
        while !state.is_closed {
            let needs_frame = state.frame_needed_since.is_some();
            let wait = match minimap_due {
                _ if state.has_scene_expired => Duration::MAX,
                _ if needs_frame => Duration::ZERO,
                Some(due) => due.saturating_duration_since(Instant::now()),
                None => Duration::MAX,
            };
            if wait.is_zero() {
                let scene = state.scene.clone();
                return Some(Assignment { scene, view: state.view, needs_frame });
            }
            let waited = self.changed.wait_timeout(state, wait);
            (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// Suspends the publisher until the next scene, unless `scene` has already been replaced.
    pub fn note_expired(&self, scene: &Arc<Scene>) {
        self.change(|state| state.has_scene_expired = Arc::ptr_eq(&state.scene, scene));
    }

    /// Hands over a frame. Another is needed if the view or the awaited scene has since changed.
    pub fn publish(&self, frame: Frame, made_for: &Assignment, sampling: Option<ActivitySampling>) {
        self.change(|state| {
            state.frame = Arc::new(Frame { view: made_for.view, ..frame });
            state.feedback.has_taken_frame = false;
            state.feedback.sampling = sampling;
            if made_for.needs_frame {
                state.is_frame_awaited &= !Arc::ptr_eq(&state.scene, &made_for.scene);
                let needs_another = state.is_frame_awaited || state.view != made_for.view;
                state.frame_needed_since = needs_another.then(Instant::now);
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
                state.feedback.refresh = view.map(|view| view.refresh);
                state.frame_needed_since.get_or_insert_with(Instant::now);
            });
        }
    }

    pub fn note_draw_time(&self, took: Duration) {
        lock(&self.state).feedback.draw_time = took;
    }

    /// The newest frame, unless it has been taken before.
    pub fn take_frame(&self) -> Option<Arc<Frame>> {
        let mut state = lock(&self.state);
        let was_taken = std::mem::replace(&mut state.feedback.has_taken_frame, true);
        (!was_taken).then(|| state.frame.clone())
    }

    /// Whether `frame` was made for the present view.
    pub fn has_shown_view(&self, frame: &Frame) -> bool {
        frame.view == lock(&self.state).view
    }

    /// How long a new frame has been needed, or `None` if none is.
    pub fn frame_delay(&self) -> Option<Duration> {
        lock(&self.state).frame_needed_since.map(|since| since.elapsed())
    }

    /// Waits for a frame of the present view, after the command with this serial number.
    pub fn wait_for_frame(&self, serial: u64) {
        self.wait_while(|state| state.frame.serial < serial || state.frame_needed_since.is_some());
    }
}
