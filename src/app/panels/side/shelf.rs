//! The personal library: a folder of RLE files.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::pattern::Pattern;
use crate::progress::Progress;

/// Files are read between two frames, so larger ones are left to the Open dialog.
const MOST_BYTES: u64 = 1 << 18;

pub(super) struct Kept {
    pub path: PathBuf,
    pub name: String,
    pub text: String,
    pub pattern: Pattern,
}

#[derive(Default)]
pub(super) struct Shelf {
    folder: Option<PathBuf>,
    /// As they were when the folder was last changed, at this time.
    patterns: Vec<Kept>,
    changed: Option<SystemTime>,
}

fn read(path: PathBuf) -> Option<Kept> {
    let is_small = fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES);
    let is_rle = path.extension()?.eq_ignore_ascii_case("rle");
    let bytes = (is_small && is_rle).then(|| fs::read(&path).ok())??;
    let pattern = Pattern::read(&bytes[..])
        .inspect_err(|error| log::warn!("{}: {error}", path.display()))
        .ok()?;
    let name =
        pattern.info.name().map_or(path.file_stem()?.to_string_lossy(), Into::into).into_owned();
    Some(Kept { path, name, text: String::from_utf8_lossy(&bytes).into_owned(), pattern })
}

impl Shelf {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn patterns(&mut self) -> &[Kept] {
        let changed =
            self.folder.as_ref().and_then(|folder| fs::metadata(folder).ok()?.modified().ok());
        if std::mem::replace(&mut self.changed, changed) != changed {
            let files = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
            self.patterns = files.filter_map(|file| read(file.path())).collect();
            self.patterns.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        }
        &self.patterns
    }

    /// A file that already has the name is left as it is.
    pub fn keep(&mut self, file_name: &str, pattern: &Pattern) -> Result<PathBuf> {
        let folder = self.folder.as_ref().context("there is no home folder")?;
        let path = folder.join(file_name);
        fs::create_dir_all(folder)?;
        if !path.exists() {
            pattern.save(&path, &Progress::default())?;
        }
        self.changed = None;
        Ok(path)
    }
}
