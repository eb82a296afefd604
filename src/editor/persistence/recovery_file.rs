//! Recovery files, which stay behind if this run does not save their drawing.
//!
//! Each is plain RLE, or a macrocell file if that is far smaller. Its run holds a lock beside it,
//! so that no other run offers it. An empty `.known` file beside it says that the user knows of it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::atomic_file::remove_leftovers;
use crate::pattern::{Pattern, PatternError};
use crate::progress::Progress;

/// A look into a larger file would hold up the start.
const QUICK_TO_READ: u64 = 1 << 20;

/// A tree that would take more than this as chunks stays a tree.
pub(super) const MOST_UNFOLDED: u64 = 4 << 20;
const ENDINGS: [&str; 2] = ["rle", "mc"];

pub(super) struct RecoveryFile {
    path: PathBuf,
    lock: Option<File>,
    /// An earlier run's file of the same drawing, which goes once this one is written.
    pub replaces: Option<PathBuf>,
}

fn lock_of(path: &Path) -> PathBuf {
    path.with_extension("lock")
}

fn known_mark_of(path: &Path) -> PathBuf {
    path.with_extension("known")
}

/// Notes that the user knows of a drawing. False if that is nothing new.
fn note_known(path: &Path) -> bool {
    let is_known = |error: io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    !File::create_new(known_mark_of(path)).is_err_and(is_known)
}

/// Does that for all the abandoned drawings of a folder, and says how many are news.
pub(crate) fn note_all_known(folder: &Path) -> usize {
    abandoned_drawings(folder).iter().filter(|path| note_known(path)).count()
}

impl RecoveryFile {
    /// Nothing is made until the first write.
    pub fn new(folder: &Path) -> Self {
        let path = folder.join(format!("{:016x}.rle", rand::random::<u64>()));
        Self { path, lock: None, replaces: None }
    }

    pub fn write(&mut self, pattern: &Pattern) -> Result<(), PatternError> {
        self.take_lock()?;
        let is_tree = pattern.cells.bytes_to_list() > MOST_UNFOLDED;
        let path = self.path.with_extension(ENDINGS[usize::from(is_tree)]);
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
            let lock = File::create(lock_of(&self.path))?;
            // Where files cannot be locked, another run may offer this one's work, which is harmless.
            _ = lock.try_lock();
            self.lock = Some(lock);
        }
        Ok(())
    }

    /// Leaves the file for the Library to list.
    pub fn release(self, is_known: bool) {
        if self.lock.is_some() && is_known {
            note_known(&self.path);
        }
        drop(self.lock);
        _ = fs::remove_file(lock_of(&self.path));
    }

    pub fn discard(self) {
        drop(self.lock);
        self.replaces.iter().chain([&self.path]).for_each(|path| discard_drawing(path));
    }
}

/// The files of runs that have ended, the newest first. Of equal ones, one is kept.
pub(crate) fn abandoned_drawings(folder: &Path) -> Vec<PathBuf> {
    remove_leftovers(folder);
    let is_in_use = |path: &Path| {
        File::open(lock_of(path))
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files
        .filter(|path| {
            ENDINGS.iter().any(|ending| path.extension() == Some(ending.as_ref()))
                && !is_in_use(path)
        })
        .collect();
    files.sort_by_key(|path| {
        std::cmp::Reverse(fs::metadata(path).and_then(|file| file.modified()).ok())
    });
    // Going back and forth between patterns sets the same drawing aside again and again.
    let mut seen = HashSet::new();
    files.retain(|path| {
        let is_small = fs::metadata(path).is_ok_and(|file| file.len() <= QUICK_TO_READ);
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
    _ = fs::remove_file(lock_of(path));
    _ = fs::remove_file(known_mark_of(path));
}
