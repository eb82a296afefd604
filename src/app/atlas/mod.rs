//! The rule atlas: the same cells under many rules, side by side.

mod camera;
mod sheet;
mod survey;
mod view;

pub(crate) use camera::AtlasCamera;
pub(super) use view::Atlas;
