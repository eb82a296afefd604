//! Messages, progress bars, Ctrl+C and exit statuses.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::atomic_file::AtomicFile;
use crate::engine::EngineError;
use crate::gpu::GpuError;
use crate::interrupt::{INTERRUPTED, on_interrupt};
use crate::pattern::{PatternError, one_line};
use crate::progress::Progress;

/// An error that the user can fix by changing the arguments. The program exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub(super) struct BadInput(pub anyhow::Error);

/// The progress that Ctrl+C cancels, once [`catch_interrupts`] has been called.
static INTERRUPT: LazyLock<Progress> = LazyLock::new(Progress::default);

/// From now on, a first Ctrl+C cancels the work in [`with_bar`], and a second ends the program.
pub(super) fn catch_interrupts() {
    if let Err(error) = on_interrupt(|| INTERRUPT.cancel()) {
        warn(format_args!("Ctrl+C will not save the result: {error}"));
    }
}

/// A progress that Ctrl+C cancels, for work that has no bar.
pub(super) fn interruptible() -> Progress {
    INTERRUPT.unreported()
}

/// Runs `work`, and shows its progress on a terminal if it takes more than a moment.
pub(super) fn with_bar<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = interruptible();
    if !io::stderr().is_terminal() {
        return work(&progress);
    }
    // Nothing is ever sent. Dropping the sender tells the watcher that the work is done.
    let (running, finished) = mpsc::channel::<()>();
    let watched = progress.clone();
    let watcher = std::thread::spawn(move || {
        let is_running_after = |millis| {
            finished.recv_timeout(Duration::from_millis(millis)) == Err(RecvTimeoutError::Timeout)
        };
        if is_running_after(300) {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")
                .expect("the template is valid");
            let bar = ProgressBar::new(10_000).with_style(style).with_message(label);
            while is_running_after(100) {
                bar.set_position((watched.fraction() * 10_000.0) as u64);
            }
            bar.finish_and_clear();
        }
    });
    let result = work(&progress);
    drop(running);
    _ = watcher.join();
    result
}

/// Prints a line of the result. Unlike `println!`, it does not panic at a closed pipe.
pub(super) fn print(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints a line on standard error, without any control codes that came from a file or an argument.
pub(super) fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", one_line(&message.to_string()));
}

pub(super) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Fails if `path` cannot be written, so that the user hears of it before any long work.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    Ok(AtomicFile::check(path).with_context(|| cannot_write(path)).map_err(BadInput)?)
}

/// Creates a folder for results, and fails if files cannot be written in it.
pub(super) fn prepare_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| cannot_write(folder)).map_err(BadInput)?;
    check_writable(&folder.join("pattern.rle"))
}

/// Prints the error, if there is one, and returns the exit status for it.
pub(super) fn exit_status(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let io_error =
        error.downcast_ref::<io::Error>().or_else(|| error.downcast_ref::<PatternError>()?.io());
    // Whoever closed the pipe has read all that they wanted.
    if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let engine_error = error.downcast_ref::<EngineError>();
    if matches!(engine_error, Some(EngineError::Cancelled(_))) {
        note("interrupted");
        return ExitCode::from(INTERRUPTED);
    }
    note(format_args!("error: {error:#}"));
    use EngineError::{CoordinateOverflow, GenerationOverflow, Memory, TooLarge};
    let is_bad_input = error.is::<BadInput>()
        || matches!(engine_error, Some(TooLarge { .. } | Memory(_)))
        || matches!(engine_error, Some(CoordinateOverflow | GenerationOverflow))
        || matches!(error.downcast_ref(), Some(GpuError::NoSuchAdapter { .. }));
    ExitCode::from(if is_bad_input { 2 } else { 1 })
}
