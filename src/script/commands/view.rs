//! Commands on the part of the layer that is in view.

use glam::UVec2;

use super::cells::separator_in;
use super::control::parse_number;
use super::selection::selected;
use crate::geometry::{Point, Rect};
use crate::numbers::with_separator;
use crate::script::error::{Result, fail};
use crate::script::session::Session;
use crate::script::workspace::LayerView;

const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];

/// The current layer's view, after any panning and zooming by the user.
fn view(session: &mut Session) -> LayerView {
    session.poll_input();
    session.layers.layer().view()
}

pub(super) fn set_position(session: &mut Session, x: String, y: String) -> Result {
    let coordinate = |text| parse_number(text).map(|number| number.try_into().unwrap_or(i64::MAX));
    let centre = Point::new(coordinate(&x)?, coordinate(&y)?);
    session.cells().0.check_cell(centre)?;
    let view = LayerView { centre, ..view(session) };
    session.layers.layer().set_view(view);
    Ok(())
}

pub(super) fn position(session: &mut Session, separator: String) -> Result<[String; 2]> {
    Ok(view(session).centre.to_array().map(|coordinate| {
        let sign = if coordinate < 0 { "-" } else { "" };
        format!("{sign}{}", with_separator(coordinate.unsigned_abs(), separator_in(&separator)))
    }))
}

pub(super) fn set_magnification(session: &mut Session, magnification: i64) -> Result {
    let lowest = LayerView::MIN_MAGNIFICATION.into();
    let magnification = magnification.clamp(lowest, LayerView::MAX_MAGNIFICATION.into()) as i32;
    let view = LayerView { magnification, ..view(session) };
    session.layers.layer().set_view(view);
    Ok(())
}

pub(super) fn magnification(session: &mut Session) -> Result<i64> {
    Ok(view(session).magnification.into())
}

fn fit_rect(session: &mut Session, rect: Rect) -> Result {
    session.poll_input();
    session.layers.layer().set_view(LayerView::fitting(rect, session.viewport));
    Ok(())
}

pub(super) fn fit(session: &mut Session) -> Result {
    let (cells, progress) = session.cells();
    let bounds = cells.bounds(progress)?;
    fit_rect(session, bounds.unwrap_or(Rect::of_cell(Point::ZERO)))
}

pub(super) fn fit_selection(session: &mut Session) -> Result {
    let rect = selected(session)?;
    fit_rect(session, rect)
}

pub(super) fn is_visible(session: &mut Session, rect: Vec<i64>) -> Result<bool> {
    let Some(rect) = session.cells().0.check_rect(&rect)? else {
        return fail("the rectangle is empty");
    };
    Ok(view(session).shows(rect, session.viewport))
}

/// A window keeps its size, and the next look at it brings that size back.
pub(super) fn set_size(session: &mut Session, width: i64, height: i64) -> Result {
    let pixels = |length: i64| length.clamp(0, u32::MAX.into()) as u32;
    session.viewport = UVec2::new(pixels(width), pixels(height));
    Ok(())
}

pub(super) fn size(session: &mut Session) -> Result<[i64; 2]> {
    session.poll_input();
    Ok(session.viewport.as_i64vec2().to_array())
}

/// Sizes are given in the display's own pixels, so there is no further scale.
pub(super) fn scale(_: &mut Session) -> Result<f64> {
    Ok(1.0)
}

pub(super) fn set_cursor(session: &mut Session, name: String) -> Result<&'static str> {
    match CURSORS.into_iter().find(|&cursor| cursor == name) {
        Some(cursor) => Ok(std::mem::replace(&mut session.cursor, cursor)),
        None => fail(format!("there is no cursor named {name:?}")),
    }
}

pub(super) fn cursor(session: &mut Session) -> Result<&'static str> {
    Ok(session.cursor)
}

pub(super) fn update(session: &mut Session) -> Result {
    session.update()
}

pub(super) fn set_automatic_update(session: &mut Session, is_on: bool) -> Result {
    session.updates_itself = is_on;
    Ok(())
}
