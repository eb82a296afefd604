//! The pointer on the grid: drawing, selecting, panning and zooming.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Ui};
use glam::DVec2;

use super::overlay::Overlay;
use super::shell::Shell;
use crate::editor::{Command, Pen};
use crate::geometry::{Point, Rect};

/// A press that moves less than so many points is a click.
const CLICK_SLOP: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Pencil,
    Eraser,
    Select,
    Pan,
}

/// What a held button is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    /// `hints_from` is where it began, if a click there was probably meant to draw.
    Pan {
        last: DVec2,
        hints_from: Option<DVec2>,
    },
    Stroke {
        last: Point,
    },
    Line {
        from: Point,
        to: Point,
    },
    Select {
        from: Point,
        has_moved: bool,
    },
    Move {
        from: Point,
        to: Point,
    },
}

pub(super) struct Canvas {
    pub tool: Tool,
    pub brush: i64,
    /// The window's pixel at the picture's top left.
    pub corner: DVec2,
    pub pixels_per_point: f32,
    /// In the picture's pixels, while it is over the grid.
    pub pointer: Option<DVec2>,
    pub gesture: Option<(PointerButton, Gesture)>,
    pub overlay: Overlay,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            tool: Tool::Pencil,
            brush: 1,
            corner: DVec2::ZERO,
            pixels_per_point: 1.0,
            pointer: None,
            gesture: None,
            overlay: Overlay::default(),
        }
    }
}

impl Canvas {
    /// A pointer that was on a whole pixel comes back to it, despite the detour through `f32`.
    pub fn pixel_at(&self, position: Pos2) -> DVec2 {
        DVec2::new(position.x.into(), position.y.into()) * f64::from(self.pixels_per_point) + 0.01
            - self.corner
    }

    pub fn position_of(&self, pixel: DVec2) -> Pos2 {
        let points = ((pixel + self.corner) / f64::from(self.pixels_per_point)).as_vec2();
        Pos2::new(points.x, points.y)
    }

    pub fn pen(&self) -> Pen {
        Pen { size: self.brush, erases: self.tool == Tool::Eraser }
    }
}

impl Shell {
    pub(super) fn canvas(&mut self, ui: &mut Ui, had_popup: bool) {
        let (area, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
        let pixel = |at: Pos2| (DVec2::new(at.x.into(), at.y.into()) * f64::from(scale)).round();
        (self.canvas.corner, self.canvas.pixels_per_point) = (pixel(area.min), scale);
        self.viewer.camera.viewport = (pixel(area.max) - pixel(area.min)).max(DVec2::ONE);

        // A press that lands on a control, or closes a menu or a dialog, is not for the grid.
        let is_blocked = had_popup || self.has_dialog();
        let is_on_grid = |at: Pos2| {
            area.contains(at)
                && !is_blocked
                && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        let (events, hover, pinch) = ui
            .input(|input| (input.events.clone(), input.pointer.latest_pos(), input.multi_touch()));
        self.canvas.pointer = hover.filter(|&at| is_on_grid(at)).map(|at| self.canvas.pixel_at(at));
        // Events are taken one by one, so that a fast stroke keeps its shape between frames.
        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_on_grid(pos) && self.canvas.gesture.is_none() =>
                {
                    self.canvas.gesture = self
                        .press(self.canvas.pixel_at(pos), button, modifiers.shift)
                        .map(|gesture| (button, gesture));
                }
                Event::PointerButton { button, pressed: false, .. } => self.release(button),
                Event::PointerMoved(pos) if pinch.is_none() => self.drag(self.canvas.pixel_at(pos)),
                Event::WindowFocused(false) => self.canvas.gesture = None,
                Event::MouseWheel { unit, delta, .. } => {
                    self.zoom_at_pointer(wheel_factor(unit, delta.y))
                }
                Event::Zoom(factor) => self.zoom_at_pointer(factor.into()),
                _ => {}
            }
        }
        if let Some(pinch) = pinch.filter(|pinch| is_on_grid(pinch.start_pos)) {
            // The first finger came as a press, and has drawn.
            if let Some((_, Gesture::Stroke { .. })) = self.canvas.gesture.take() {
                self.editor.handle(Command::TakeBackStroke);
            }
            self.zoom_about(self.canvas.pixel_at(pinch.center_pos), pinch.zoom_delta.into());
            self.pan(
                DVec2::new(pinch.translation_delta.x.into(), pinch.translation_delta.y.into())
                    * f64::from(scale),
            );
        }
        if let Some(pointer) = self.canvas.pointer {
            ui.ctx().set_cursor_icon(self.cursor(pointer));
        }
        self.overlays(ui, area);
        self.floating_controls(ui.ctx(), area);
        self.minimap(ui.ctx(), area);
    }

    fn zoom_at_pointer(&mut self, factor: f64) {
        if let Some(pointer) = self.canvas.pointer.filter(|_| factor.is_normal() && factor > 0.0) {
            self.zoom_about(pointer, factor);
        }
    }

    fn is_on_selection(&self, pixel: DVec2) -> bool {
        self.editor
            .selection()
            .is_some_and(|selection| selection.contains(self.viewer.camera.cell_at(pixel)))
    }

    fn cursor(&self, pointer: DVec2) -> CursorIcon {
        match (self.canvas.gesture, self.canvas.tool) {
            (Some((_, Gesture::Pan { .. })), _) => CursorIcon::Grabbing,
            _ if self.editor.ghost().is_some() => CursorIcon::Crosshair,
            (_, tool) if tool == Tool::Pan || self.editor.is_running() => CursorIcon::Grab,
            (None, Tool::Select) if self.is_on_selection(pointer) => CursorIcon::Move,
            _ => CursorIcon::Crosshair,
        }
    }

    fn press(&mut self, pixel: DVec2, button: PointerButton, shift: bool) -> Option<Gesture> {
        let (cell, tool) = (self.viewer.camera.cell_at(pixel), self.canvas.tool);
        let is_primary = button == PointerButton::Primary;
        if is_primary && self.editor.ghost().is_some() {
            self.editor.handle(Command::Place(cell));
            return None;
        }
        Some(match tool {
            _ if !is_primary || tool == Tool::Pan => Gesture::Pan { last: pixel, hints_from: None },
            _ if self.editor.is_running() => Gesture::Pan { last: pixel, hints_from: Some(pixel) },
            Tool::Select if self.is_on_selection(pixel) => Gesture::Move { from: cell, to: cell },
            Tool::Select => Gesture::Select { from: cell, has_moved: false },
            _ if shift => Gesture::Line { from: cell, to: cell },
            _ => {
                // A camera that moved under the pencil would draw by itself.
                self.stop_gliding();
                self.editor.handle(Command::Draw { from: cell, to: cell, pen: self.canvas.pen() });
                Gesture::Stroke { last: cell }
            }
        })
    }

    fn drag(&mut self, pixel: DVec2) {
        let Some((button, gesture)) = self.canvas.gesture else { return };
        let cell = self.viewer.camera.cell_at(pixel);
        let next = match gesture {
            Gesture::Pan { hints_from: Some(start), .. }
                if start.distance(pixel) < CLICK_SLOP * f64::from(self.canvas.pixels_per_point) =>
            {
                gesture
            }
            Gesture::Pan { last, .. } => {
                self.pan(pixel - last);
                Gesture::Pan { last: pixel, hints_from: None }
            }
            Gesture::Stroke { last } if last != cell => {
                self.editor.handle(Command::DrawOn {
                    from: last,
                    to: cell,
                    pen: self.canvas.pen(),
                });
                Gesture::Stroke { last: cell }
            }
            Gesture::Select { from, has_moved } if has_moved || from != cell => {
                self.editor.handle(Command::Select(Some(Rect::spanning(from, cell))));
                Gesture::Select { from, has_moved: true }
            }
            Gesture::Line { from, .. } => Gesture::Line { from, to: cell },
            Gesture::Move { from, .. } => Gesture::Move { from, to: cell },
            Gesture::Stroke { .. } | Gesture::Select { .. } => gesture,
        };
        self.canvas.gesture = Some((button, next));
    }

    fn release(&mut self, button: PointerButton) {
        let Some((_, gesture)) = self.canvas.gesture.take_if(|gesture| gesture.0 == button) else {
            return;
        };
        match gesture {
            Gesture::Pan { hints_from: Some(_), .. } => self.messages.hint_to_pause(),
            Gesture::Line { from, to } => {
                self.editor.handle(Command::Draw { from, to, pen: self.canvas.pen() })
            }
            Gesture::Select { has_moved: false, .. } => self.editor.handle(Command::Select(None)),
            Gesture::Move { from, to } if from != to => {
                self.editor.handle(Command::MoveSelection(to - from))
            }
            _ => {}
        }
    }
}

/// Two notches of a wheel double the zoom. A touchpad reports points, many more of them.
fn wheel_factor(unit: MouseWheelUnit, delta: f32) -> f64 {
    let doublings = match unit {
        MouseWheelUnit::Point => delta / 160.0,
        MouseWheelUnit::Line => delta / 2.0,
        MouseWheelUnit::Page => delta,
    };
    f64::from(doublings.clamp(-3.0, 3.0)).exp2()
}
