//! The pattern files of a folder.

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;

use crate::export::Format;

pub(super) const READABLE: [&str; 10] =
    ["rle", "cells", "lif", "life", "mc", "mcl", "txt", "gz", "zip", "rule"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Purpose {
    Open,
    Save,
    /// A folder for the Library.
    Browse,
    Export(Format),
}

impl Purpose {
    pub fn writes(self) -> bool {
        matches!(self, Self::Save | Self::Export(_))
    }

    /// Gives a file that is written the ending that it lacks.
    pub fn complete(self, path: PathBuf) -> PathBuf {
        match self {
            _ if path.is_dir() => path,
            Self::Save if path.extension().is_none() => path.with_extension("rle"),
            Self::Export(format) if Format::of(&path) != Some(format) => {
                path.with_added_extension(format.ending())
            }
            _ => path,
        }
    }
}

pub(super) struct Item {
    pub name: String,
    pub is_file: bool,
}

/// A folder's parent, its folders and the files that suit the purpose, in that order and each by name.
pub(super) fn listing(folder: &Path, purpose: Purpose) -> Vec<Item> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let items = entries.filter_map(|entry| {
        Some(Item { name: entry.file_name().into_string().ok()?, is_file: !entry.path().is_dir() })
    });
    let suits = |name: &str| match purpose {
        Purpose::Export(format) => Format::of(Path::new(name)) == Some(format),
        _ => READABLE.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}"))),
    };
    let mut items: Vec<Item> = items
        .filter(|Item { name, is_file }| !name.starts_with('.') && (!is_file || suits(name)))
        .collect();
    items.sort_by(|a, b| {
        a.is_file
            .cmp(&b.is_file)
            .then_with(|| compare_str(a.name.to_lowercase(), b.name.to_lowercase()))
    });
    items.insert(0, Item { name: "..".into(), is_file: false });
    items
}
