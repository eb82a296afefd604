//! Choosing a file: with the desktop's dialog or the built-in one, or by paging through a folder.

mod browser;
mod chooser;
mod folder;

pub(in crate::app) use chooser::{DialogParent, FileChooser};
pub(in crate::app) use folder::FilePurpose;
