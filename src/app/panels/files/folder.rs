//! Lists a folder's files, according to what a file is being chosen for.

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;

use crate::export::ExportFormat;
use crate::script::FileWanted;

pub(super) fn openable_extensions() -> Vec<&'static str> {
    [&crate::pattern::PATTERN_EXTENSIONS[..], &["txt", "gz", "zip", "rule", "lua", "py"]].concat()
}

/// What the user is choosing a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum FilePurpose {
    Open,
    Save,
    LibraryFolder,
    Export(ExportFormat),
    /// A script has asked for it.
    Script(FileWanted),
}

impl FilePurpose {
    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Save | Self::Export(_) | Self::Script(FileWanted::New | FileWanted::Any)
        )
    }

    pub fn is_for_folder(self) -> bool {
        matches!(self, Self::LibraryFolder | Self::Script(FileWanted::Folder))
    }

    /// Adds the format's extension to the path of a file that is to be written, if it is missing.
    pub fn add_extension(self, path: PathBuf) -> PathBuf {
        match self {
            _ if path.is_dir() => path,
            Self::Save if path.extension().is_none() => path.with_extension("rle"),
            Self::Export(format) if ExportFormat::from_path(&path) != Some(format) => {
                path.with_added_extension(format.extension())
            }
            _ => path,
        }
    }
}

pub(super) struct FolderItem {
    pub name: String,
    pub is_file: bool,
}

/// Lists `..`, then the subfolders by name, then the files that suit the purpose by name.
pub(super) fn listing(folder: &Path, purpose: FilePurpose) -> Vec<FolderItem> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let items = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some(FolderItem { name, is_file: !entry.path().is_dir() })
    });
    let extensions = openable_extensions();
    let suits = |name: &str| match purpose {
        FilePurpose::Export(format) => ExportFormat::from_path(Path::new(name)) == Some(format),
        FilePurpose::Script(_) => true,
        _ => extensions.iter().any(|end| name.to_lowercase().ends_with(&format!(".{end}"))),
    };
    let is_listed =
        |item: &FolderItem| !item.name.starts_with('.') && (!item.is_file || suits(&item.name));
    let mut items: Vec<FolderItem> = items.filter(is_listed).collect();
    let by_name =
        |a: &FolderItem, b: &FolderItem| compare_str(a.name.to_lowercase(), b.name.to_lowercase());
    items.sort_by(|a, b| a.is_file.cmp(&b.is_file).then_with(|| by_name(a, b)));
    items.insert(0, FolderItem { name: "..".into(), is_file: false });
    items
}
