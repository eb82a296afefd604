//! The pieces that panels are made of.

mod buttons;
mod icons;
mod layout;
mod thumbnail;

pub(super) use buttons::{BUTTON, buttons, run_button, worded_button};
pub(super) use layout::{card, card_room, row, section, select_all, small, wrapped};
pub(super) use thumbnail::{Thumbnails, framed, silhouette, texels_within, thumbnail, upload};
