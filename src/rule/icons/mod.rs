//! The small pictures that a rule's states are drawn as when the view is close.
//!
//! `xpm.rs` reads the `@ICONS` section of a rule file, and `shapes.rs` draws the icons that need
//! no file.

mod bitmaps;
mod shapes;
mod xpm;

pub(crate) use bitmaps::Icons;
pub(crate) use shapes::NamedIcons;
pub(super) use shapes::{arrow, diamond, disc, rounded_square};
pub(super) use xpm::{is_icon_data, parse_icons};
