//! Writes a file so that it is either wholly replaced or left as it was.

mod staged;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::staged::StagedFile;
pub(crate) use self::staged::remove_leftovers;

pub(crate) enum AtomicFile {
    /// A file that is written in the target's folder, and then renamed over the target.
    Staged { file: StagedFile, target: PathBuf },
    /// A pipe or a device, which must not be replaced by a file.
    Direct(File),
    /// The program's standard output.
    Stdout(io::Stdout),
}

fn names_a_stream(path: &Path) -> bool {
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    streams.iter().any(|stream| path.starts_with(stream))
}

/// Flushes a file to the disk. On macOS, `sync_all` asks the drive to empty its own cache too.
/// SMB shares refuse that, so they get a plain `fsync`.
fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    #[cfg(target_os = "macos")]
    if synced.is_err() {
        return Ok(rustix::fs::fsync(file)?);
    }
    synced
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        match &old {
            // A name such as /dev/stdout may lead to a file that the shell has opened to append to.
            Some(_) if names_a_stream(path) => {
                return File::options().append(true).open(path).map(Self::Direct);
            }
            Some(old) if !old.is_file() => return File::create(path).map(Self::Direct),
            Some(old) if old.permissions().readonly() => {
                let kind = io::ErrorKind::PermissionDenied;
                return Err(io::Error::new(kind, "the file is read-only"));
            }
            _ => {}
        }
        // The file behind a symbolic link is replaced, so that the link stays a link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        if !folder.is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
        }
        remove_leftovers(folder);
        let mut file = StagedFile::new(folder)?;
        if let Some(old) = old {
            file.file().set_permissions(old.permissions())?;
        }
        Ok(Self::Staged { file, target })
    }

    /// Writes one of the program's own files, making its folder if need be.
    pub fn store(path: &Path, contents: &[u8]) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = Self::create(path)?;
        file.write_all(contents)?;
        file.commit()
    }

    /// Checks that `path` could be written, so that long work need not fail at its end.
    pub fn check(path: &Path) -> io::Result<()> {
        match fs::metadata(path) {
            // Opening a named pipe would wait for its reader, and closing it would end the stream.
            Ok(old) if !old.is_file() && !old.is_dir() => Ok(()),
            _ => Self::create(path).map(drop),
        }
    }

    /// Puts the new file in place. Dropping it instead leaves no trace.
    pub fn commit(self) -> io::Result<()> {
        if let Self::Staged { mut file, target } = self {
            sync(file.file())?;
            file.rename_to(&target)?;
        }
        Ok(())
    }

    fn file(&mut self) -> &mut dyn Write {
        match self {
            Self::Staged { file, .. } => file.file(),
            Self::Direct(file) => file,
            Self::Stdout(stdout) => stdout,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}
