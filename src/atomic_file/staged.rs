//! A file that is being written, and that leaves nothing behind if the process is killed.
//!
//! On Linux it has no name until it is complete. Elsewhere, and on file systems that cannot do
//! that, it has a hidden name and is locked, so that a later save can tell that it was abandoned.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".lifescope-";
const RANDOM_LETTERS: usize = 6;
/// The age up to which an empty file may be in use with no lock yet. Locking precedes writing.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);
/// The retries of a rename on Windows, where a virus scanner or indexer may briefly block it.
const RETRIES: u32 = 20;
const RETRY_DELAY: Duration = Duration::from_millis(50);

pub(crate) enum StagedFile {
    #[cfg(target_os = "linux")]
    Unnamed(File),
    Hidden(NamedTempFile),
}

/// Calls `make` to create a file or a link at an unused hidden name in `folder`.
fn make_hidden<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, make)
}

impl StagedFile {
    pub(super) fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder) {
            return Ok(Self::Unnamed(file).locked());
        }
        Self::with_hidden_name(folder)
    }

    fn with_hidden_name(folder: &Path) -> io::Result<Self> {
        // `create_new` gives the file the usual permissions, not a temporary file's private ones.
        Ok(Self::Hidden(make_hidden(folder, |path| File::create_new(path))?).locked())
    }

    fn locked(mut self) -> Self {
        // Where files cannot be locked, `remove_leftovers` fails to lock them too, and keeps them.
        _ = self.file().try_lock();
        self
    }

    pub(super) fn file(&mut self) -> &mut File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Hidden(file) => file.as_file_mut(),
        }
    }

    pub(super) fn rename_to(self, target: &Path) -> io::Result<()> {
        match self {
            // A link cannot replace a file, so the file has a hidden name for a moment.
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                let folder = target.parent().unwrap_or(target);
                make_hidden(folder, |path| unnamed::link(&file, path))?.persist(target)?;
            }
            Self::Hidden(file) => persist(file, target, if cfg!(windows) { RETRIES } else { 0 })?,
        }
        Ok(())
    }
}

/// Renames `file` over `target`. If that is refused, it tries again up to `retries` times.
fn persist(mut file: NamedTempFile, target: &Path, retries: u32) -> io::Result<()> {
    for _ in 0..retries {
        let Err(refused) = file.persist(target) else { return Ok(()) };
        file = refused.file;
        std::thread::sleep(RETRY_DELAY);
    }
    Ok(file.persist(target).map(drop)?)
}

/// Removes the hidden files that killed saves have left in `folder`.
pub(crate) fn remove_leftovers(folder: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        name.to_str().and_then(|name| name.strip_prefix(PREFIX)).is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    let remove_if_abandoned = |entry: fs::DirEntry| -> io::Result<()> {
        let metadata = entry.metadata()?;
        let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
        if metadata.is_file() && (metadata.len() > 0 || is_old) {
            File::open(entry.path())?.try_lock()?;
            fs::remove_file(entry.path())?;
        }
        Ok(())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(is_ours).for_each(|entry| _ = remove_if_abandoned(entry));
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn proc_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// Creates a file with no name. `None` if the file system cannot, or if there is no `/proc`
    /// through which to name the file later.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        proc_path(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    #[test]
    fn only_the_files_of_killed_saves_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let mut in_use = StagedFile::with_hidden_name(folder).unwrap();
        in_use.file().write_all(b"2o$").unwrap();
        for name in [".lifescope-a1B2c3", ".lifescope-notes.txt"] {
            fs::write(folder.join(name), "2o$").unwrap();
        }
        remove_leftovers(folder);
        in_use.rename_to(&folder.join("block.rle")).unwrap();
        assert_eq!(names_in(folder), [".lifescope-notes.txt", "block.rle"]);
    }

    #[test]
    fn a_rename_that_is_refused_at_first_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("block.rle");
        let staged = || NamedTempFile::new_in(folder.path()).unwrap();
        fs::create_dir(&target).unwrap();
        assert!(persist(staged(), &target, 1).is_err());
        std::thread::scope(|scope| {
            let renaming = scope.spawn(|| persist(staged(), &target, 2000));
            std::thread::sleep(2 * RETRY_DELAY);
            fs::remove_dir(&target).unwrap();
            renaming.join().unwrap().unwrap();
        });
        assert_eq!(names_in(folder.path()), ["block.rle"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_has_no_name_until_it_is_complete() {
        let folder = tempfile::tempdir().unwrap();
        let mut staged = StagedFile::new(folder.path()).unwrap();
        staged.file().write_all(b"2o$2o!").unwrap();
        assert_eq!(names_in(folder.path()), [""; 0]);
        staged.rename_to(&folder.path().join("block.rle")).unwrap();
        assert_eq!(names_in(folder.path()), ["block.rle"]);
        assert_eq!(fs::read(folder.path().join("block.rle")).unwrap(), b"2o$2o!");
    }
}
