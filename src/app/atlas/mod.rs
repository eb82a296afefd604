//! The rule atlas: the same cells under many rules, side by side.

mod jobs;
mod view;

pub(super) use view::Atlas;
