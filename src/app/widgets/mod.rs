//! The small controls that the panels are made of.

mod buttons;
mod icons;
mod layout;
mod thumbnail;

pub(super) use buttons::*;
pub(super) use layout::*;
pub(super) use thumbnail::*;
