//! The pointer on the grid: drawing, selecting, panning and zooming.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Ui};
use glam::DVec2;

use super::navigator::Navigator;
use super::selecting::{EdgeDrag, edge_cursor};
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::editor::{DrawCommand, Pen, QueryCommand, SelectionCommand, Status, UndoCommand};
use crate::geometry::{Point, Rect};
use crate::pattern::Label;
use crate::view::Camera;

/// How far a press may move and still be a click, in points.
const CLICK_SLOP: f64 = 4.0;
/// A drag scrolls the view once it is this near to the canvas's edge, or beyond it, in points.
const SCROLL_MARGIN: f64 = 12.0;
/// The speed of that scrolling, in pixels a second for each pixel that the drag is into the margin.
const SCROLL_RATE: f64 = 40.0;
/// The scrolling gets no faster once the drag is this far into the margin, in points.
const MAX_SCROLL_DEPTH: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Pencil,
    Eraser,
    /// Fills an enclosed area.
    Bucket,
    /// Gives the pencil the state of a cell.
    Pick,
    Select,
    Pan,
    Label,
}

/// What a held button is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    /// Dragging the view. `click_start` is the pixel of a press that was probably meant to draw
    /// during a run. It is cleared once the press has moved too far to be a click.
    Pan { last: DVec2, click_start: Option<DVec2> },
    /// Drawing freehand, which has reached the cell `last`.
    Stroke { last: Point },
    /// Dragging out a straight line, which is drawn on release.
    Line { from: Point, to: Point },
    /// Dragging out a selection, or its edges. `click` is the cell of a press that may be a click,
    /// which clears the selection. It is `None` once the press has left that cell.
    Select { edges: EdgeDrag, click: Option<Point> },
    /// Dragging the selection, whose cells move on release.
    Move { from: Point, to: Point },
}

pub(super) struct Pointer {
    pub tool: Tool,
    /// The brush's size, in cells.
    pub brush_size: i64,
    pub state: u8,
    /// The pointer's position in the picture's pixels, while it is over the grid.
    pub pixel: Option<DVec2>,
    /// The labels that are shown, each with its place in the window.
    pub labels: Vec<(Label, egui::Rect)>,
    /// The pointer's last pixel on the grid during a paste. The ghost stays there while the pointer
    /// is on the controls.
    ghost_pixel: Option<DVec2>,
    held: Option<(PointerButton, Gesture)>,
}

impl Default for Pointer {
    fn default() -> Self {
        Self {
            tool: Tool::Pencil,
            brush_size: 1,
            state: 1,
            pixel: None,
            labels: Vec::new(),
            ghost_pixel: None,
            held: None,
        }
    }
}

impl Pointer {
    pub fn pen(&self) -> Pen {
        match self.tool {
            Tool::Eraser => Pen { size: self.brush_size, state: 0 },
            Tool::Bucket | Tool::Pick => Pen { size: 1, state: self.state },
            _ => Pen { size: self.brush_size, state: self.state },
        }
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.held.map(|(_, gesture)| gesture)
    }

    pub fn cancel_gesture(&mut self) {
        self.held = None;
    }

    /// The cell that a ghost is placed around.
    pub fn ghost_anchor(&self, camera: &Camera) -> Point {
        camera.cell_at(self.anchor_pixel(camera))
    }

    fn anchor_pixel(&self, camera: &Camera) -> DVec2 {
        self.pixel.or(self.ghost_pixel).unwrap_or(camera.viewport / 2.0)
    }

    /// Handles this pass's pointer events. Moves the camera, and returns the other effects.
    pub fn read(
        &mut self,
        ui: &Ui,
        is_on_grid: impl Fn(Pos2) -> bool,
        navigator: &mut Navigator,
        state: &UiState,
    ) -> Vec<Intent> {
        let status = state.status;
        let events = ui.input(|input| input.events.clone());
        let hover = ui.input(|input| input.pointer.latest_pos());
        let pinch = ui.input(|input| input.multi_touch());
        let projection = navigator.projection;
        let mut intents = Vec::new();
        self.pixel = hover.filter(|&at| is_on_grid(at)).map(|at| projection.pixel_at(at));
        self.ghost_pixel = self.pixel.or(self.ghost_pixel).filter(|_| status.is_pasting());
        if self.held.is_none_or(|(_, gesture)| matches!(gesture, Gesture::Pan { .. })) {
            navigator.wrap_onto_torus(self.anchor_pixel(&projection.camera));
        }
        // Events are taken one by one, so that a fast stroke keeps its shape between frames.
        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_on_grid(pos) && self.held.is_none() =>
                {
                    let pixel = projection.pixel_at(pos);
                    if state.is_script_listening {
                        let cell = navigator.camera().cell_at(pixel);
                        let is_on_grid = status.rule.topology().extent().contains(cell);
                        intents.extend(is_on_grid.then_some(Intent::ClickForScript(
                            Some(cell),
                            button,
                            modifiers,
                        )));
                    }
                    if !(state.is_script_listening && button == PointerButton::Primary) {
                        intents.extend(self.press(
                            pixel,
                            button,
                            modifiers.shift,
                            navigator,
                            status,
                        ));
                    }
                }
                Event::PointerButton { button, pressed: false, modifiers, .. } => {
                    if state.is_script_listening {
                        intents.push(Intent::ClickForScript(None, button, modifiers));
                    }
                    intents.extend(self.release(button))
                }
                Event::PointerMoved(pos) if pinch.is_none() => {
                    intents.extend(self.drag(projection.pixel_at(pos), navigator, status))
                }
                Event::WindowFocused(false) => self.held = None,
                Event::MouseWheel { unit, delta, modifiers, .. } => {
                    self.scroll(unit, delta, modifiers.command, navigator)
                }
                Event::Zoom(factor) => self.pinch(factor.into(), navigator),
                _ => {}
            }
        }
        if let Some(pinch) = pinch.filter(|pinch| is_on_grid(pinch.start_pos)) {
            // The first finger of the pinch arrived as a press, so undo what it has drawn.
            if let Some((_, Gesture::Stroke { .. })) = self.held.take() {
                intents.push(UndoCommand::TakeBackStroke.into());
            }
            let drag =
                DVec2::new(pinch.translation_delta.x.into(), pinch.translation_delta.y.into());
            navigator.zoom_about(projection.pixel_at(pinch.center_pos), pinch.zoom_delta.into());
            navigator.pan(drag * projection.pixels_per_point);
        }
        if let Some(at) = hover.filter(|_| self.scroll_at_edge(ui, hover, navigator)) {
            intents.extend(self.drag(projection.pixel_at(at), navigator, status));
        }
        if let Some(pixel) = self.pixel {
            ui.ctx().set_cursor_icon(self.cursor(pixel, navigator, state));
            let can_select = self.tool == Tool::Select
                && !status.is_running
                && !status.has_script
                && !status.is_pasting();
            if can_select
                && ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary))
            {
                let cell = navigator.camera().cell_at(pixel);
                let adds = ui.input(|input| input.modifiers.shift);
                intents.push(SelectionCommand::SelectObject { cell, adds }.into());
            }
        }
        intents
    }

    /// Scrolls the view if a drag has come to its edge. Returns whether it has scrolled.
    fn scroll_at_edge(&self, ui: &Ui, at: Option<Pos2>, navigator: &mut Navigator) -> bool {
        let can_scroll = match self.gesture() {
            Some(Gesture::Select { click, .. }) => click.is_none(),
            Some(Gesture::Line { from, to } | Gesture::Move { from, to }) => from != to,
            _ => false,
        };
        let Some(at) = at.filter(|_| can_scroll) else { return false };
        let projection = navigator.projection;
        let pixel = projection.pixel_at(at);
        let margin = DVec2::splat(SCROLL_MARGIN * projection.pixels_per_point)
            .min(projection.camera.viewport / 2.0);
        let depth = pixel - pixel.clamp(margin, projection.camera.viewport - margin);
        if depth == DVec2::ZERO {
            return false;
        }
        let depth = depth.clamp_length_max(MAX_SCROLL_DEPTH * projection.pixels_per_point);
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(0.1));
        navigator.pan((-depth * SCROLL_RATE * seconds).round());
        ui.ctx().request_repaint();
        true
    }

    /// A wheel zooms. A touchpad scrolls by points, which pans unless the user `wants_zoom`.
    fn scroll(
        &self,
        unit: MouseWheelUnit,
        delta: egui::Vec2,
        wants_zoom: bool,
        navigator: &mut Navigator,
    ) {
        let Some(pixel) = self.pixel.filter(|_| delta.is_finite()) else { return };
        let factor = wheel_factor(unit, delta.y);
        match unit {
            MouseWheelUnit::Point if wants_zoom => navigator.zoom_about(pixel, factor),
            MouseWheelUnit::Point => navigator.pan(
                DVec2::new(delta.x.into(), delta.y.into()) * navigator.projection.pixels_per_point,
            ),
            MouseWheelUnit::Line | MouseWheelUnit::Page => navigator.glide_zoom(pixel, factor),
        }
    }

    fn pinch(&self, factor: f64, navigator: &mut Navigator) {
        if let Some(pixel) = self.pixel.filter(|_| factor.is_normal() && factor > 0.0) {
            navigator.zoom_about(pixel, factor);
        }
    }

    fn cursor(&self, pixel: DVec2, navigator: &Navigator, state: &UiState) -> CursorIcon {
        let status = state.status;
        let cell = navigator.camera().cell_at(pixel);
        match (self.gesture(), self.tool) {
            (Some(Gesture::Pan { .. }), _) => CursorIcon::Grabbing,
            _ if status.ghost.is_some() || state.is_script_listening => CursorIcon::Crosshair,
            (_, tool) if tool == Tool::Pan || status.is_running || status.has_script => {
                CursorIcon::Grab
            }
            (_, Tool::Label) => CursorIcon::Text,
            (None, Tool::Select) => {
                let rect = selected_rect_near(cell, status);
                let on_edge = rect.and_then(|rect| edge_cursor(rect, pixel, &navigator.projection));
                on_edge.unwrap_or(if is_selected(cell, status) {
                    CursorIcon::Move
                } else {
                    CursorIcon::Crosshair
                })
            }
            _ => CursorIcon::Crosshair,
        }
    }

    fn press(
        &mut self,
        pixel: DVec2,
        button: PointerButton,
        shift: bool,
        navigator: &mut Navigator,
        status: &Status,
    ) -> Option<Intent> {
        navigator.wrap_onto_torus(pixel);
        let cell = navigator.camera().cell_at(pixel);
        let is_primary = button == PointerButton::Primary;
        if is_primary && status.ghost.is_some() {
            return Some(DrawCommand::Place(cell).into());
        }
        let gesture = match self.tool {
            tool if !is_primary || tool == Tool::Pan || status.has_script => {
                Gesture::Pan { last: pixel, click_start: None }
            }
            _ if status.is_running => Gesture::Pan { last: pixel, click_start: Some(pixel) },
            Tool::Pick => return Some(QueryCommand::Pick(cell).into()),
            Tool::Label => return Some(Intent::EditLabel(self.label_at(pixel, navigator))),
            Tool::Bucket => return Some(DrawCommand::Flood { cell, state: self.state }.into()),
            Tool::Select => return self.press_to_select(pixel, shift, navigator, status),
            _ if shift => Gesture::Line { from: cell, to: cell },
            _ => Gesture::Stroke { last: cell },
        };
        self.held = Some((button, gesture));
        matches!(gesture, Gesture::Stroke { .. }).then(|| {
            // A camera that moved under the pencil would draw by itself.
            navigator.stop_gliding();
            DrawCommand::Start { from: cell, to: cell, pen: self.pen() }.into()
        })
    }

    fn press_to_select(
        &mut self,
        pixel: DVec2,
        shift: bool,
        navigator: &Navigator,
        status: &Status,
    ) -> Option<Intent> {
        let cell = navigator.camera().cell_at(pixel);
        let rect = selected_rect_near(cell, status);
        let grabbed = rect.and_then(|rect| EdgeDrag::grabbing(rect, pixel, &navigator.projection));
        let gesture = match (rect, grabbed) {
            (None, _) if shift && status.selection.is_some() => {
                return Some(SelectionCommand::SelectObject { cell, adds: true }.into());
            }
            (Some(rect), _) if shift => {
                Gesture::Select { edges: EdgeDrag::extending(rect, cell), click: None }
            }
            (_, Some(edges)) => Gesture::Select { edges, click: None },
            _ if is_selected(cell, status) => Gesture::Move { from: cell, to: cell },
            _ => Gesture::Select { edges: EdgeDrag::starting_at(cell), click: Some(cell) },
        };
        self.held = Some((PointerButton::Primary, gesture));
        let Gesture::Select { edges, click: None } = gesture else { return None };
        Some(select(edges, cell, navigator, status))
    }

    /// The label that is shown at `pixel`, or else a new label there with no text.
    fn label_at(&self, pixel: DVec2, navigator: &Navigator) -> Label {
        let projection = &navigator.projection;
        let shown =
            self.labels.iter().find(|(_, rect)| rect.contains(projection.position_of_pixel(pixel)));
        let new = || Label {
            cell: projection.camera.cell_at(pixel),
            zoom: projection.cell_side().into(),
            text: String::new(),
            style: None,
        };
        shown.map_or_else(new, |(label, _)| label.clone())
    }

    fn drag(&mut self, pixel: DVec2, navigator: &mut Navigator, status: &Status) -> Vec<Intent> {
        let cell = navigator.camera().cell_at(pixel);
        let pen = self.pen();
        let slop = CLICK_SLOP * navigator.projection.pixels_per_point;
        let Some((_, gesture)) = &mut self.held else { return Vec::new() };
        match gesture {
            Gesture::Pan { click_start: Some(start), .. } if start.distance(pixel) < slop => {}
            Gesture::Pan { last, click_start } => {
                navigator.pan(pixel - *last);
                *last = pixel;
                *click_start = None;
            }
            Gesture::Stroke { last } if *last != cell => {
                // A line from one copy of a torus to the next has a part on each.
                let shift = navigator.wrap_onto_torus(pixel);
                let from = std::mem::replace(last, cell + shift);
                let part = |by: Point| DrawCommand::Extend { from: from + by, to: cell + by, pen };
                let on_next_copy = (shift != Point::ZERO).then(|| part(shift).into());
                return [part(Point::ZERO).into()].into_iter().chain(on_next_copy).collect();
            }
            Gesture::Select { edges, click } if *click != Some(cell) => {
                *click = None;
                return vec![select(*edges, cell, navigator, status)];
            }
            Gesture::Line { to, .. } | Gesture::Move { to, .. } => *to = cell,
            Gesture::Stroke { .. } | Gesture::Select { .. } => {}
        }
        Vec::new()
    }

    fn release(&mut self, button: PointerButton) -> Option<Intent> {
        let (_, gesture) = self.held.take_if(|(held, _)| *held == button)?;
        Some(match gesture {
            Gesture::Pan { click_start: Some(_), .. } => Intent::HintToPause,
            Gesture::Line { from, to } => DrawCommand::Start { from, to, pen: self.pen() }.into(),
            Gesture::Select { click: Some(_), .. } => SelectionCommand::Select(None).into(),
            Gesture::Move { from, to } if from != to => SelectionCommand::Move(to - from).into(),
            _ => return None,
        })
    }
}

fn is_selected(cell: Point, status: &Status) -> bool {
    status
        .selection
        .as_ref()
        .is_some_and(|selection| selection.contains(cell, status.rule.topology()))
}

/// The selection, if it is a rectangle. On a torus, it is the copy that is nearest to `cell`.
fn selected_rect_near(cell: Point, status: &Status) -> Option<Rect> {
    let selection = status.selection.as_ref()?;
    let topology = status.rule.topology();
    let crosses_seam = !topology.extent().encloses(selection.bounds());
    if crosses_seam { selection.copy_near(cell, topology).as_rect() } else { selection.as_rect() }
}

/// Selects the rectangle that `edges` make with the pointer on `cell`. It stops at a torus's edges,
/// unless the cells beyond them are showing or were selected already.
fn select(edges: EdgeDrag, cell: Point, navigator: &Navigator, status: &Status) -> Intent {
    let grid = status.rule.topology().extent();
    let rect = edges.rect_to(cell);
    let may_wrap = navigator.repeats() || edges.started_beyond(grid);
    let rect = if may_wrap { Some(rect) } else { rect.intersection(grid) };
    SelectionCommand::Select(rect).into()
}

/// The zoom factor for a scroll. Two notches of a wheel double the zoom, as do 160 points on a
/// touchpad.
fn wheel_factor(unit: MouseWheelUnit, delta: f32) -> f64 {
    let doublings = match unit {
        MouseWheelUnit::Point => delta / 160.0,
        MouseWheelUnit::Line => delta / 2.0,
        MouseWheelUnit::Page => delta,
    };
    f64::from(doublings.clamp(-3.0, 3.0)).exp2()
}
