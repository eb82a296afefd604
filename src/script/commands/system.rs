//! Commands on options, the clock and the end of the script, and those that lifescope lacks.

use std::time::{Duration, Instant};

use crate::script::error::{Result, STOP_MESSAGE, ScriptError, fail};
use crate::script::host::ScriptMessage;
use crate::script::layer::Algorithm;
use crate::script::session::Session;
use crate::script::value::Value;

/// A sleeping script notices within this time that it has been stopped.
const LONGEST_NAP: Duration = Duration::from_millis(20);

pub(super) fn option(session: &mut Session, name: String) -> Result<i64> {
    let contents = session.layers.contents();
    let highest_state = i64::from(contents.cells.rule().states() - 1);
    match name.as_str() {
        "hashing" => Ok((contents.algorithm == Algorithm::HashLife).into()),
        "drawingstate" => Ok(session.options.get(&name)?.min(highest_state)),
        _ => session.options.get(&name),
    }
}

pub(super) fn set_option(session: &mut Session, name: String, value: i64) -> Result<i64> {
    let old = option(session, name.clone())?;
    if name != "hashing" {
        session.options.set(&name, value)?;
    } else if value != old {
        let algorithm = if value == 0 { Algorithm::QuickLife } else { Algorithm::HashLife };
        session.layers.contents().set_algorithm(algorithm);
    }
    Ok(old)
}

pub(super) fn operating_system(_: &mut Session) -> Result<&'static str> {
    Ok(match std::env::consts::OS {
        "windows" => "Windows",
        "macos" => "Mac",
        _ => "Linux",
    })
}

pub(super) fn milliseconds(session: &mut Session) -> Result<f64> {
    Ok(session.started.elapsed().as_secs_f64() * 1000.0)
}

pub(super) fn sleep(session: &mut Session, milliseconds: i64) -> Result {
    let length = Duration::from_millis(milliseconds.max(0).cast_unsigned());
    let started = Instant::now();
    while let Some(left) = length.checked_sub(started.elapsed()) {
        session.progress.check()?;
        std::thread::sleep(left.min(LONGEST_NAP));
    }
    Ok(())
}

/// The user cannot change a layer while a script runs, so there are no events to hold back.
pub(super) fn check(_: &mut Session, _: bool) -> Result {
    Ok(())
}

/// Goes on after an error that the script has caught. A real error is reported at the end.
pub(super) fn resume(session: &mut Session, error: String) -> Result {
    session.resume();
    session.deferred_error =
        Some(error).filter(|text| !text.is_empty() && !text.contains(STOP_MESSAGE));
    Ok(())
}

pub(super) fn exit(session: &mut Session, message: String) -> Result {
    if !message.is_empty() {
        session.host.tell(ScriptMessage::Error(message));
    }
    Err(ScriptError::Exit)
}

pub(super) fn overlay(_: &mut Session) -> Result {
    fail("this script draws on Golly's overlay, which lifescope does not have")
}

/// Without a command, gives Golly's answer for "there is no sound". A script then goes on without.
pub(super) fn sound(session: &mut Session, command: Option<String>) -> Result<Value> {
    if command.is_some() {
        session.remark_once("this script plays sound, which lifescope does not");
    }
    Ok(0.into())
}

pub(super) fn download(_: &mut Session) -> Result {
    fail("this script downloads a file, which lifescope does not do for scripts")
}
