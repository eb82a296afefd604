//! Recovery files, which stay on disk if the program ends without saving their drawings.
//!
//! Each is plain RLE, or a macrocell file if that is far smaller. The process that writes one holds
//! a `.lock` file beside it, so that no other process offers it for recovery. An empty `.known`
//! file beside it means that the user has been told of it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::atomic_file::remove_leftovers;
use crate::pattern::{Pattern, PatternError};
use crate::progress::Progress;

/// Larger files are not checked for duplicates, since reading them would delay start-up.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

/// A quadtree that would take more bytes than this as chunks is written as a macrocell file.
const MAX_RLE_CHUNK_BYTES: u64 = 4 << 20;

pub(super) struct RecoveryFile {
    path: PathBuf,
    lock: Option<File>,
    /// An earlier process's file of the same drawing, which is deleted once this file is written.
    pub replaces: Option<PathBuf>,
}

pub(super) fn extension_for(pattern: &Pattern) -> &'static str {
    if pattern.cells.bytes_to_list() > MAX_RLE_CHUNK_BYTES { "mc" } else { "rle" }
}

fn lock_path(path: &Path) -> PathBuf {
    path.with_extension("lock")
}

fn known_mark_path(path: &Path) -> PathBuf {
    path.with_extension("known")
}

/// Marks a recovery file as known to the user. Returns false if it was already marked.
fn mark_known(path: &Path) -> bool {
    let is_known = |error: io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    !File::create_new(known_mark_path(path)).is_err_and(is_known)
}

/// Marks all the abandoned drawings in `folder` as known, and returns how many were not yet.
pub(crate) fn mark_all_known(folder: &Path) -> usize {
    abandoned_drawings(folder).iter().filter(|path| mark_known(path)).count()
}

impl RecoveryFile {
    /// Chooses a random name in `folder`. Nothing is created on disk until the first write.
    pub fn new(folder: &Path) -> Self {
        let path = folder.join(format!("{:016x}.rle", rand::random::<u64>()));
        Self { path, lock: None, replaces: None }
    }

    pub fn write(&mut self, pattern: &Pattern) -> Result<(), PatternError> {
        self.take_lock()?;
        let path = self.path.with_extension(extension_for(pattern));
        pattern.save(&path, &Progress::default())?;
        if path != self.path {
            _ = fs::remove_file(std::mem::replace(&mut self.path, path));
        }
        self.replaces.take().iter().for_each(|old| discard_drawing(old));
        Ok(())
    }

    fn take_lock(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
            let lock = File::create(lock_path(&self.path))?;
            // Where locks do not work, another process may offer this file too, which is harmless.
            _ = lock.try_lock();
            self.lock = Some(lock);
        }
        Ok(())
    }

    /// Unlocks the file and leaves it on disk, for the Library to list.
    pub fn release(self, is_known: bool) {
        if self.lock.is_some() && is_known {
            mark_known(&self.path);
        }
        drop(self.lock);
        _ = fs::remove_file(lock_path(&self.path));
    }

    pub fn discard(self) {
        drop(self.lock);
        self.replaces.iter().chain([&self.path]).for_each(|path| discard_drawing(path));
    }
}

/// The recovery files that no running process holds, newest first. Duplicates are deleted.
pub(crate) fn abandoned_drawings(folder: &Path) -> Vec<PathBuf> {
    remove_leftovers(folder);
    let is_in_use = |path: &Path| {
        File::open(lock_path(path))
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)))
    };
    let is_pattern = |path: &Path| path.extension().is_some_and(|end| end == "rle" || end == "mc");
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| is_pattern(path) && !is_in_use(path)).collect();
    files.sort_by_key(|path| Reverse(fs::metadata(path).and_then(|file| file.modified()).ok()));
    // Going back and forth between patterns sets the same drawing aside again and again.
    let mut seen = HashSet::new();
    files.retain(|path| {
        let is_small = fs::metadata(path).is_ok_and(|file| file.len() <= MAX_COMPARED_BYTES);
        let is_copy = is_small && fs::read(path).is_ok_and(|bytes| !seen.insert(bytes));
        if is_copy {
            discard_drawing(path);
        }
        !is_copy
    });
    files
}

pub(crate) fn discard_drawing(path: &Path) {
    _ = fs::remove_file(path);
    _ = fs::remove_file(lock_path(path));
    _ = fs::remove_file(known_mark_path(path));
}
