//! The shapes that the built-in icons are made of, and the sets that a rule file can ask for by name.
//!
//! Each function says whether a shape covers a point. Points reach from -1 to 1, and y points down.

use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::bitmaps::Icons;
use crate::geometry::Point;

pub(in crate::rule) fn disc(point: Vec2, radius: f32) -> bool {
    point.length() <= radius
}

pub(in crate::rule) fn diamond(point: Vec2, radius: f32) -> bool {
    point.abs().element_sum() <= radius
}

pub(in crate::rule) fn rounded_square(point: Vec2) -> bool {
    disc((point.abs() - 0.6).max(Vec2::ZERO), 0.4)
}

/// An arrow that fills the icon and points along `heading`. Its shaft is twice `half_width` wide.
pub(in crate::rule) fn arrow(point: Vec2, heading: Point, half_width: f32) -> bool {
    let along = point.dot(heading.as_vec2());
    let across = point.perp_dot(heading.as_vec2()).abs();
    across <= if along >= 0.0 { 1.0 - along } else { half_width }
}

#[derive(Clone, Copy)]
pub(crate) enum NamedIcons {
    Circles,
    Diamonds,
    /// Hexagons that are slanted on a square grid, and regular on a hexagonal one.
    Hexagons,
    /// For four states that stand for two triangles: the lower left, the upper right, and both.
    Triangles,
}

impl NamedIcons {
    pub(super) fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "circles" => Self::Circles,
            "diamonds" => Self::Diamonds,
            "hexagons" => Self::Hexagons,
            "triangles" => Self::Triangles,
            _ => return None,
        })
    }

    pub fn icons(self) -> Arc<Icons> {
        static DRAWN: [OnceLock<Arc<Icons>>; 4] = [const { OnceLock::new() }; _];
        let draw = || match self {
            Self::Circles => Icons::of_shapes(1, |_, point| disc(point, 0.95)),
            Self::Diamonds => Icons::of_shapes(1, |_, point| diamond(point, 1.1)),
            Self::Hexagons => Icons::of_shapes(1, |_, point| (point.x - point.y).abs() <= 1.0),
            Self::Triangles => Icons::of_shapes(3, |state, point| {
                (state & 1 != 0 && point.y > point.x + 0.1)
                    || (state & 2 != 0 && point.x > point.y + 0.1)
            }),
        };
        DRAWN[self as usize].get_or_init(|| draw().into()).clone()
    }
}
