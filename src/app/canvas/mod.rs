//! The grid in the window: its camera, the pointer on it, and what is drawn over it.

mod lens;
mod minimap;
mod navigator;
mod overlay;
mod pointer;
mod projection;

use std::collections::HashMap;
use std::time::Duration;

use egui::{Pos2, Ui};
use glam::DVec2;

use self::minimap::Minimap;
use self::navigator::Navigator;
use self::overlay::Overlay;
use self::pointer::{Gesture, Pointer, Tool};
use self::projection::Projection;
use super::action::Action;
use super::intent::Intent;
use super::state::UiState;
use crate::editor::{Frame, Pen, Status, TabId, View};
use crate::geometry::{Point, Rect};
use crate::view::{ImageSize, Look, Mode, PictureRequest, Renderer, paint_labels};

/// The zoom that a soup opens at: near enough to see the creatures in it.
const SOUP_ZOOM: f64 = 3.0;

#[derive(Default)]
pub(super) struct Canvas {
    /// That of the `tab` in front, and those of the others.
    pub navigator: Navigator,
    tab: TabId,
    parked: HashMap<TabId, Navigator>,
    pointer: Pointer,
    overlay: Overlay,
    minimap: Option<Minimap>,
    shows_lens: bool,
    /// The next pattern is a soup that is not to be shown whole.
    opens_close: bool,
}

impl Canvas {
    pub fn new(opens_close: bool) -> Self {
        Self { opens_close, ..Self::default() }
    }

    pub fn hovered(&self) -> Option<Point> {
        self.pointer.pixel.map(|pixel| self.navigator.camera().cell_at(pixel))
    }

    /// The cell that a ghost hangs from.
    pub fn aim(&self) -> Point {
        self.pointer.aim(self.navigator.camera())
    }

    /// Where the selection is, or is being dragged to.
    pub fn selection(&self, status: &Status) -> Option<Rect> {
        match self.pointer.gesture() {
            Some(Gesture::Move { from, to }) => {
                status.selection.map(|rect| rect.translated(to - from))
            }
            _ => status.selection,
        }
    }

    pub fn brush(&self) -> i64 {
        self.pointer.brush
    }

    pub fn pencil_state(&self) -> u8 {
        self.pointer.state
    }

    /// Takes up the pencil with that state, or for state 0 the eraser.
    pub fn draw_with(&mut self, state: u8) {
        match state {
            0 => self.pointer.tool = Tool::Eraser,
            _ => (self.pointer.tool, self.pointer.state) = (Tool::Pencil, state),
        }
    }

    pub fn set_brush(&mut self, size: i64) {
        self.pointer.brush = size.clamp(1, Pen::MAX_SIZE);
    }

    pub fn is_dragging(&self) -> bool {
        self.pointer.gesture().is_some()
    }

    /// For when the device that held its pictures is lost.
    pub fn drop_textures(&mut self) {
        self.overlay = Overlay::default();
    }

    /// The actions of the tool in use, and of what else is switched on.
    pub fn switched_on(&self, status: &Status) -> impl Iterator<Item = Action> {
        let tool = match self.pointer.tool {
            _ if status.is_running => Action::Pan,
            Tool::Pencil => Action::Pencil,
            Tool::Eraser => Action::Eraser,
            Tool::Pick => Action::Pick,
            Tool::Select => Action::Select,
            Tool::Pan => Action::Pan,
            Tool::Label => Action::Label,
        };
        let switches = [
            (true, tool),
            (self.navigator.follows, Action::Follow),
            (self.navigator.ride().is_some(), Action::Ride),
            (self.navigator.repeats(), Action::Repeat),
            (self.shows_lens, Action::Lens),
            (status.rule.marks().is_some(), Action::Envelope),
        ];
        switches.into_iter().filter_map(|(is_on, action)| is_on.then_some(action))
    }

    /// Does its part of an action, if it has one.
    pub fn act(&mut self, action: Action, status: &Status) {
        let navigator = &mut self.navigator;
        let tool = &mut self.pointer.tool;
        let viewport = navigator.camera().viewport;
        let pivot = self.pointer.pixel.unwrap_or(viewport / 2.0);
        let stride = (viewport.min_element() / 10.0).round();
        match action {
            Action::Pencil => *tool = Tool::Pencil,
            Action::Eraser => *tool = Tool::Eraser,
            Action::Select | Action::SelectAll => *tool = Tool::Select,
            Action::Pick => *tool = Tool::Pick,
            Action::Pan => *tool = Tool::Pan,
            Action::Label => *tool = Tool::Label,
            // A fork is made to be changed.
            Action::Fork | Action::NewTab => *tool = Tool::Pencil,
            Action::PreviousState | Action::NextState => {
                let drawable = status.rule.states() - 1;
                let now = u16::from(self.pointer.state);
                let later = if action == Action::NextState { now } else { now + 2 * drawable - 2 };
                self.draw_with((later % drawable + 1) as u8);
            }
            // Near enough to aim at, since an empty grid is for drawing on.
            Action::Clear => {
                navigator.come_close();
                *tool = Tool::Pencil;
            }
            Action::SmallerBrush => self.set_brush(self.brush() - 1),
            Action::LargerBrush => self.set_brush(self.brush() + 1),
            Action::ZoomIn => navigator.zoom_about(pivot, 2.0),
            Action::ZoomOut => navigator.zoom_about(pivot, 0.5),
            Action::PanLeft => navigator.pan(DVec2::X * stride),
            Action::PanRight => navigator.pan(DVec2::NEG_X * stride),
            Action::PanUp => navigator.pan(DVec2::Y * stride),
            Action::PanDown => navigator.pan(DVec2::NEG_Y * stride),
            Action::Fit => navigator.fit(),
            Action::Follow => navigator.follows = !navigator.follows,
            Action::Lens => {
                self.shows_lens = !self.shows_lens;
                if self.shows_lens {
                    navigator.come_close();
                }
            }
            _ => {}
        }
    }

    /// Fills the rest of `ui`. While it `is_blocked`, presses are not for the grid.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &UiState,
        frame: &Frame,
        is_blocked: bool,
    ) -> Vec<Intent> {
        let area = ui.available_rect_before_wrap();
        let status = state.status;
        if u16::from(self.pointer.state) >= status.rule.states() {
            self.pointer.state = 1;
        }
        self.change_tab(status);
        self.navigator.lay_out(ui.ctx(), area);
        self.navigator.review(status, state.look.repeats);
        let mut intents = Vec::from_iter(self.find_pattern(status).map(Intent::Notice));
        let is_on_grid = |at: Pos2| {
            area.contains(at)
                && !is_blocked
                && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        intents.extend(self.pointer.read(ui, is_on_grid, &mut self.navigator, status));
        self.minimap = Minimap::show(ui.ctx(), area, &mut self.navigator, status);

        let painter = &ui.painter_at(area);
        let projection = &self.navigator.projection;
        if let Some(fates) = frame.lens.as_ref().filter(|_| self.shows_lens) {
            let minimap = self.minimap.map(|map| map.rect);
            lens::paint(painter, projection, fates, self.pointer.pixel, minimap, state);
        }
        self.overlay.paint(painter, projection, &self.pointer, state);
        if let Some(differences) = frame.differences() {
            let as_drawn = Projection { camera: self.navigator.picture_camera(), ..*projection };
            overlay::ring_if_small(painter, &as_drawn, differences.bounds, state.look.palette);
        }
        let corner = projection.position_of_pixel(DVec2::ZERO);
        let labels = paint_labels(painter, corner, &projection.camera, &status.description.labels);
        self.pointer.labels =
            labels.into_iter().map(|(label, rect)| (label.clone(), rect)).collect();
        intents
    }

    /// Takes up the camera of the tab that is in front. Two that are compared have the same view.
    fn change_tab(&mut self, status: &Status) {
        let before = std::mem::replace(&mut self.tab, status.tab);
        if before != status.tab {
            let mut next = self.parked.remove(&status.tab).unwrap_or_default();
            if status.is_compared_with(before) {
                next = self.navigator.clone();
                next.adopt(status);
            }
            self.parked.insert(before, std::mem::replace(&mut self.navigator, next));
            self.pointer.let_go();
        }
        self.parked.retain(|id, _| status.tabs.iter().any(|tab| tab.id == *id));
    }

    /// Turns the camera on a pattern that has just been opened, and returns its caption; or on a
    /// grid whose new size does not fill the view.
    fn find_pattern(&mut self, status: &Status) -> Option<String> {
        let navigator = &mut self.navigator;
        let grid = status.rule.topology();
        let (opened, before) =
            std::mem::replace(&mut navigator.framed, (status.opened, Some(grid)));
        let visible = navigator.camera().visible();
        let is_resized = before.is_some_and(|before| before.size() != grid.size());
        let subject = status.extents.with_marks.bounds.unwrap_or(grid.extent());
        if opened != status.opened || (is_resized && subject.intersection(visible).is_none()) {
            navigator.fit();
        } else if is_resized && grid.bounded().is_some_and(|grid| !grid.encloses(visible)) {
            navigator.fit_grid();
        }
        if opened == status.opened {
            return None;
        } else if std::mem::take(&mut self.opens_close) {
            navigator.zoom_to(SOUP_ZOOM * navigator.projection.pixels_per_point.round());
            return None;
        }
        let info = &status.description.info;
        match (info.name(), info.author()) {
            (Some(name), Some(author)) => Some(format!("{name} — {author}")),
            (Some(name), None) => Some(name.into()),
            (None, _) => status.file_name().map(|name| format!("Opened: {name}")),
        }
    }

    /// What the next frames should show, on a display with this `refresh` period.
    pub fn view(&self, status: &Status, look: Look, refresh: Duration) -> View {
        let navigator = &self.navigator;
        let plain = Look { mode: Mode::Plain, repeats: false, ..look };
        let (camera, ride) = navigator.resting_camera();
        View {
            framed: (self.tab, navigator.framed.0),
            picture: PictureRequest::with_margin(
                &camera,
                Look { repeats: navigator.repeats(), ..look },
            ),
            ride,
            minimap: self.minimap.map(|map| PictureRequest::exactly(&map.projection.camera, plain)),
            lens: lens::area(&navigator.projection, &status.rule, self.pointer.pixel)
                .filter(|_| self.shows_lens),
            refresh,
        }
    }

    /// Draws the grid and the minimap on a target of this `size`. The controls go over them.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        pass: &mut wgpu::RenderPass,
        size: ImageSize,
        frame: &Frame,
    ) {
        let minimap = self.minimap.map(|map| map.projection).zip(frame.minimap.as_ref());
        let projection =
            Projection { camera: self.navigator.picture_camera(), ..self.navigator.projection };
        let main = frame.picture.as_ref().map(|picture| (projection, picture));
        for (projection, picture) in main.into_iter().chain(minimap) {
            // The window may have shrunk since the controls were laid out. Another frame follows.
            if (projection.corner + projection.camera.viewport).cmple(size.viewport()).all() {
                renderer.draw(pass, projection.corner, &projection.camera, picture);
            }
        }
    }
}
