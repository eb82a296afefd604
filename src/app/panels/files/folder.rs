//! The pattern files of a folder.

use std::path::{Path, PathBuf};

pub(super) const READABLE: [&str; 10] =
    ["rle", "cells", "lif", "life", "mc", "mcl", "txt", "gz", "zip", "rule"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Purpose {
    Open,
    Save,
}

impl Purpose {
    /// Gives a file that is saved with no ending the usual one.
    pub fn complete(self, path: PathBuf) -> PathBuf {
        let needs_ending = self == Self::Save && path.extension().is_none() && !path.is_dir();
        if needs_ending { path.with_extension("rle") } else { path }
    }
}

pub(super) struct Item {
    pub name: String,
    pub is_file: bool,
}

/// A folder's parent, its folders and its pattern files, in that order and each by name.
pub(super) fn listing(folder: &Path) -> Vec<Item> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let items = entries.filter_map(|entry| {
        Some(Item { name: entry.file_name().into_string().ok()?, is_file: !entry.path().is_dir() })
    });
    let is_readable = |name: &str| {
        READABLE.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}")))
    };
    let mut items: Vec<Item> = items
        .filter(|Item { name, is_file }| !name.starts_with('.') && (!is_file || is_readable(name)))
        .collect();
    items.sort_by_cached_key(|item| (item.is_file, item.name.to_lowercase()));
    items.insert(0, Item { name: "..".into(), is_file: false });
    items
}
