//! The grid in the window: its camera, the pointer on it, and what is drawn over it.

mod lens;
mod minimap;
mod navigator;
mod overlay;
mod pointer;
mod preview;
mod preview_picture;
mod projection;
mod selecting;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use egui::{Pos2, Ui};
use glam::DVec2;

use self::minimap::Minimap;
use self::navigator::Navigator;
use self::overlay::Overlay;
use self::pointer::{Gesture, Pointer, Tool};
use self::preview::{Previewer, held_cells};
use self::projection::Projection;
use super::action::Action;
use super::intent::Intent;
use super::state::UiState;
use crate::cells::Cells;
use crate::editor::{Frame, HeldCells, Pen, Selection, Status, TabId, View};
use crate::geometry::Point;
use crate::script::LayerView;
use crate::view::{ImageSize, LabelScene, Look, Mode, PictureRequest, Renderer, paint_labels};

/// The zoom that a soup opens at, in points per cell: close enough to make out its objects.
const SOUP_ZOOM: f64 = 3.0;

#[derive(Default)]
pub(super) struct Canvas {
    /// The navigator of the tab in front, which is `tab`.
    pub navigator: Navigator,
    tab: TabId,
    other_navigators: HashMap<TabId, Navigator>,
    /// Whether `navigator` is already that of an empty tab which has yet to come to the front, so
    /// that a click made meanwhile lands where it will show.
    is_ahead: bool,
    pointer: Pointer,
    overlay: Overlay,
    previewer: Previewer,
    /// A piece that a panel offers to put in the pattern, which is shown where it would go.
    pub offered_piece: Option<Arc<Cells>>,
    minimap: Option<Minimap>,
    shows_lens: bool,
    hides_labels: bool,
    /// Whether the next pattern is a soup that opens at [`SOUP_ZOOM`] instead of being shown whole.
    opens_zoomed_in: bool,
}

impl Canvas {
    pub fn new(opens_zoomed_in: bool) -> Self {
        Self { opens_zoomed_in, ..Self::default() }
    }

    pub fn hovered_cell(&self) -> Option<Point> {
        self.pointer.pixel.map(|pixel| self.navigator.camera().cell_at(pixel))
    }

    /// What each tab shows, as a script knows it.
    pub fn views(&self) -> impl Iterator<Item = (TabId, LayerView)> {
        let navigators = self.other_navigators.iter().chain([(&self.tab, &self.navigator)]);
        navigators.map(|(&tab, navigator)| (tab, navigator.layer_view()))
    }

    /// The cell that a ghost is placed around.
    pub fn ghost_anchor(&self) -> Point {
        self.pointer.ghost_anchor(self.navigator.camera())
    }

    /// Where the selection is, or is being dragged to.
    pub fn selection(&self, status: &Status) -> Option<Selection> {
        let selection = status.selection.as_ref()?;
        Some(match self.pointer.gesture() {
            Some(Gesture::Move { from, to }) => selection.translated(to - from),
            _ => selection.clone(),
        })
    }

    /// What the cells that the user holds would do, in words.
    pub fn preview_summary(&self) -> Option<&str> {
        self.previewer.picture.as_ref().map(|picture| picture.summary.as_str())
    }

    pub fn brush_size(&self) -> i64 {
        self.pointer.brush_size
    }

    pub fn pencil_state(&self) -> u8 {
        self.pointer.state
    }

    /// The state that a click draws, which for the eraser is 0.
    pub fn pen_state(&self) -> u8 {
        self.pointer.pen().state
    }

    /// Selects the eraser for state 0. For any other state it selects the pencil, or keeps the bucket.
    pub fn draw_with(&mut self, state: u8) {
        if state == 0 {
            self.pointer.tool = Tool::Eraser;
        } else {
            if self.pointer.tool != Tool::Bucket {
                self.pointer.tool = Tool::Pencil;
            }
            self.pointer.state = state;
        }
    }

    pub fn set_brush_size(&mut self, size: i64) {
        self.pointer.brush_size = size.clamp(1, Pen::MAX_SIZE);
    }

    pub fn is_dragging(&self) -> bool {
        self.pointer.gesture().is_some()
    }

    /// Drops everything that holds the GPU's device, after the device has been lost.
    pub fn release_gpu(&mut self) {
        self.overlay = Overlay::default();
        self.previewer = Previewer::default();
    }

    /// The actions whose buttons show as switched on: the current tool and the canvas's toggles.
    pub fn switched_on(&self, status: &Status) -> impl Iterator<Item = Action> {
        let tool = match self.pointer.tool {
            _ if status.is_running || status.has_script => Action::Pan,
            Tool::Pencil => Action::Pencil,
            Tool::Eraser => Action::Eraser,
            Tool::Bucket => Action::Bucket,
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
            (!self.hides_labels, Action::ShowLabels),
            (status.rule.marks().is_some(), Action::Envelope),
        ];
        switches.into_iter().filter_map(|(is_on, action)| is_on.then_some(action))
    }

    /// Applies an action to the camera or the tools, if it concerns them.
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
            Action::Bucket => *tool = Tool::Bucket,
            Action::Pick => *tool = Tool::Pick,
            Action::Pan => *tool = Tool::Pan,
            Action::Label => {
                *tool = Tool::Label;
                self.hides_labels = false;
            }
            Action::ShowLabels => self.hides_labels = !self.hides_labels,
            Action::NewTab => *tool = Tool::Pencil,
            Action::PreviousState | Action::NextState => {
                // Cycles through the live states, 1 to `count`.
                let count = status.rule.states() - 1;
                let state = u16::from(self.pointer.state);
                let index = if action == Action::NextState { state } else { state + 2 * count - 2 };
                self.draw_with((index % count + 1) as u8);
            }
            // An empty grid is for drawing on, so its cells should be large enough to aim at.
            Action::Clear => {
                navigator.zoom_in_to_draw();
                *tool = Tool::Pencil;
            }
            Action::SmallerBrush => self.set_brush_size(self.brush_size() - 1),
            Action::LargerBrush => self.set_brush_size(self.brush_size() + 1),
            Action::ZoomIn => navigator.glide_zoom(pivot, 2.0),
            Action::ZoomOut => navigator.glide_zoom(pivot, 0.5),
            Action::PanLeft => navigator.glide_pan(DVec2::X * stride),
            Action::PanRight => navigator.glide_pan(DVec2::NEG_X * stride),
            Action::PanUp => navigator.glide_pan(DVec2::Y * stride),
            Action::PanDown => navigator.glide_pan(DVec2::NEG_Y * stride),
            Action::Fit => navigator.glide_to_fit(),
            Action::Follow => navigator.follows = !navigator.follows,
            Action::Lens => {
                self.shows_lens = !self.shows_lens;
                if self.shows_lens {
                    navigator.zoom_in_to_draw();
                }
            }
            _ => {}
        }
    }

    /// Fills the rest of `ui`. While `is_blocked` is set, presses do not reach the grid.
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
        self.navigator.glides = state.settings.gliding;
        self.navigator.lay_out(ui.ctx(), area);
        let mut intents = Vec::new();
        if !self.is_ahead {
            self.navigator.update_from(status, state.look.repeats_torus);
            intents.extend(self.fit_if_new(status).map(Intent::Notice));
            self.navigator.follow_script(status);
        } else if std::mem::replace(&mut self.navigator.opened, 1) == 0 {
            // The empty plane that a tab opens with counts as its first pattern.
            self.navigator.fit();
        }
        let is_on_grid = |at: Pos2| {
            area.contains(at)
                && !is_blocked
                && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        intents.extend(self.pointer.read(ui, is_on_grid, &mut self.navigator, state));
        if self.is_ahead {
            self.minimap = None;
            return intents;
        }
        self.minimap = Minimap::show(ui.ctx(), area, &mut self.navigator, status);

        let painter = &ui.painter_at(area);
        let projection = &self.navigator.projection;
        if let Some(lens) = frame.lens.as_ref().filter(|_| self.shows_lens) {
            let minimap = self.minimap.map(|map| map.rect);
            lens::paint(painter, projection, lens, self.hovered_cell(), minimap, state);
        }
        let held = self.offered_piece.clone().map(HeldCells::Placed);
        let held = held.or_else(|| held_cells(&self.pointer, &projection.camera, status));
        self.previewer.update(ui.ctx(), held.filter(|_| state.settings.preview), frame);
        self.previewer.picture.iter().for_each(|picture| picture.paint(painter, projection));
        self.overlay.paint(painter, projection, &self.pointer, state);
        self.offered_piece
            .iter()
            .for_each(|piece| overlay::paint_piece(painter, projection, piece));
        if let Some(differences) = frame.differences() {
            let as_drawn = Projection { camera: self.navigator.picture_camera(), ..*projection };
            overlay::ring_if_small(painter, &as_drawn, differences.bounds, state.look.palette);
        }
        let corner = projection.position_of_pixel(DVec2::ZERO);
        let background = state.look.palette_for(&status.rule).dead();
        let scene = LabelScene {
            corner,
            camera: &projection.camera,
            generation: status.generation,
            background,
        };
        let labels = paint_labels(
            painter,
            &scene,
            if self.hides_labels { &[] } else { &status.description.labels },
        );
        self.pointer.labels =
            labels.into_iter().map(|(label, rect)| (label.clone(), rect)).collect();
        intents
    }

    /// Switches to the navigator of the tab in front. Two compared tabs keep the same view.
    fn change_tab(&mut self, status: &Status) {
        let was_ahead = std::mem::replace(&mut self.is_ahead, status.awaits_tab);
        let before = std::mem::replace(&mut self.tab, status.tab);
        match (was_ahead, status.awaits_tab) {
            (true, true) => {}
            (false, true) => {
                self.other_navigators.insert(before, std::mem::take(&mut self.navigator));
                self.pointer.cancel_gesture();
            }
            (true, false) => {
                // The user may have gone on to another tab before the new one was ever shown.
                if let Some(known) = self.other_navigators.remove(&status.tab) {
                    self.navigator = known;
                }
            }
            (false, false) if before == status.tab => {}
            (false, false) => {
                let mut next = self.other_navigators.remove(&status.tab).unwrap_or_default();
                if status.is_compared_with(before) {
                    next = self.navigator.clone();
                    next.hand_over_to(status);
                }
                self.other_navigators.insert(before, std::mem::replace(&mut self.navigator, next));
                self.pointer.cancel_gesture();
            }
        }
        self.other_navigators.retain(|id, _| status.tabs.iter().any(|tab| tab.id == *id));
    }

    /// Fits the camera to a pattern that has just been opened, and returns that pattern's caption.
    /// Also fits it after a resize that leaves the cells out of view, or the grid's edge in view.
    fn fit_if_new(&mut self, status: &Status) -> Option<String> {
        let navigator = &mut self.navigator;
        let grid = status.rule.topology();
        let is_new = std::mem::replace(&mut navigator.opened, status.patterns_opened)
            != status.patterns_opened;
        let is_resized = navigator.grid.replace(grid).is_some_and(|old| old.size() != grid.size());
        let visible = navigator.camera().visible();
        let subject = status.extents.with_marks.bounds.unwrap_or(grid.extent());
        if is_new || (is_resized && subject.intersection(visible).is_none()) {
            navigator.fit();
        } else if is_resized && grid.bounded().is_some_and(|grid| !grid.encloses(visible)) {
            navigator.fit_grid();
        }
        if !is_new {
            return None;
        }
        navigator.set_up(status);
        if std::mem::take(&mut self.opens_zoomed_in) {
            navigator.zoom_to(SOUP_ZOOM * navigator.projection.pixels_per_point.round());
            return None;
        }
        let info = &status.description.info;
        let name = status.name()?;
        let author = info.author().filter(|_| info.name().is_some());
        Some(
            author.map_or(format!("Opened: {name}"), |author| format!("Opened: {name} — {author}")),
        )
    }

    /// What the next frames should show, on a display with this `refresh` period.
    pub fn view(&self, status: &Status, look: Look, refresh: Duration) -> View {
        let navigator = &self.navigator;
        let plain = Look { mode: Mode::Plain, repeats_torus: false, ..look };
        let look = Look { repeats_torus: navigator.repeats(), ..look };
        let (camera, ride) = navigator.camera_at_ride_start();
        View {
            camera_set_for: (self.tab, navigator.opened),
            picture: PictureRequest::with_margin(&camera, look),
            ride,
            minimap: self.minimap.map(|map| PictureRequest::exactly(&map.projection.camera, plain)),
            lens: lens::area(&navigator.projection, &status.rule, self.hovered_cell())
                .filter(|_| self.shows_lens),
            probe: self.hovered_cell().filter(|_| navigator.camera().zoom() >= 1.0),
            wants_cells: self.previewer.wants_cells,
            refresh,
        }
    }

    /// Draws the grid and the minimap on a target of this `size`. The controls are drawn later.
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
        let main =
            frame.picture.as_ref().filter(|_| !self.is_ahead).map(|picture| (projection, picture));
        for (projection, picture) in main.into_iter().chain(minimap) {
            // The window may have shrunk since the controls were laid out. Another frame follows.
            if (projection.corner + projection.camera.viewport).cmple(size.viewport()).all() {
                renderer.draw(pass, projection.corner, &projection.camera, picture);
            }
        }
    }
}
