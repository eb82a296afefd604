//! Keeps unsaved drawing in a file, which the next start offers if this run does not save it.
//!
//! Each run has its own RLE file, and holds a lock beside it so that no other run offers it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use crate::pattern::{Pattern, PatternError};
use crate::progress::Progress;

pub(crate) struct Recovery {
    path: PathBuf,
    lock: Option<File>,
    writer: Option<JoinHandle<Result<(), PatternError>>>,
}

fn lock_of(path: &Path) -> PathBuf {
    path.with_extension("lock")
}

impl Recovery {
    /// A look into a larger file would hold up the start.
    pub const QUICK_TO_READ: u64 = 1 << 20;
    pub fn new(folder: &Path) -> Self {
        Self {
            path: folder.join(format!("{:016x}.rle", rand::random::<u64>())),
            lock: None,
            writer: None,
        }
    }

    /// The files of runs that have ended, the newest first. Of equal ones, one is kept.
    pub fn abandoned(folder: &Path) -> Vec<PathBuf> {
        let is_in_use = |path: &Path| {
            File::open(lock_of(path))
                .is_ok_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)))
        };
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = files
            .filter(|path| path.extension() == Some("rle".as_ref()) && !is_in_use(path))
            .collect();
        files.sort_by_key(|path| {
            std::cmp::Reverse(fs::metadata(path).and_then(|file| file.modified()).ok())
        });
        // Going back and forth between patterns sets the same drawing aside again and again.
        let mut seen = HashSet::new();
        files.retain(|path| {
            let is_small = fs::metadata(path).is_ok_and(|file| file.len() <= Self::QUICK_TO_READ);
            let is_copy = is_small && fs::read(path).is_ok_and(|bytes| !seen.insert(bytes));
            if is_copy {
                Self::discard(path);
            }
            !is_copy
        });
        files
    }

    pub fn discard(path: &Path) {
        _ = fs::remove_file(path);
        _ = fs::remove_file(lock_of(path));
    }

    pub(super) fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Starts writing in the background, and afterwards discards the file that it `replaces`.
    pub(super) fn write(
        &mut self,
        pattern: Pattern,
        replaces: Option<PathBuf>,
    ) -> Result<(), PatternError> {
        self.wait()?;
        self.take_lock()?;
        let path = self.path.clone();
        self.writer = Some(std::thread::spawn(move || {
            pattern
                .save(&path, &Progress::default())
                .map(|()| replaces.iter().for_each(|old| Self::discard(old)))
        }));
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

    /// Waits for the writer, and says how it fared.
    pub(super) fn wait(&mut self) -> Result<(), PatternError> {
        self.writer.take().map_or(Ok(()), |writer| {
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Leaves the file for the next start to offer, and goes on with a new one.
    pub(super) fn set_aside(&mut self) {
        let fresh = Self::new(self.path.parent().unwrap_or(&self.path));
        *self = Self { writer: self.writer.take(), ..fresh };
    }

    /// For when the work has been saved properly.
    pub(super) fn clear(&mut self) {
        _ = self.wait();
        self.lock = None;
        Self::discard(&self.path);
    }
}
