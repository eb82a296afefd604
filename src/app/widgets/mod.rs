//! The small controls that the panels are made of.

mod buttons;
mod icons;
mod layout;
mod thumbnail;

pub(super) use buttons::{
    BUTTON_SIZE, buttons, close_button, label_button, run_button, text_button,
};
pub(super) use layout::*;
pub(super) use thumbnail::{Thumbnails, framed, silhouette, texels_within, thumbnail, upload};
