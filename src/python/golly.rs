//! Makes each of Golly's commands a Python function.

use std::marker::PhantomData;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::console::PythonConsole;
use super::error::{Exception, Result};
use super::fast_call::{PositionalFunction, new_function};
use super::interrupts::{interruptible, without_gil};
use super::values::{PythonArguments, copy_of, to_python};
use crate::pattern::Pattern;
use crate::script::{
    self, Binding, GollyCommand, LayerState, SESSION, ScriptError, ScriptLaunch, Session,
    TerminalHost, Workspace,
};

/// The session of a script that plain Python runs: one empty layer, and Python's streams.
#[cold]
fn session_without_host(py: Python) -> Result<Session> {
    let main = py.import("__main__")?;
    let script = main.getattr("__file__").and_then(|file| file.extract::<PathBuf>());
    let script =
        script.ok().and_then(|script| std::path::absolute(script).ok()).unwrap_or_default();
    let launch = ScriptLaunch { script, program: "lifescope".into(), ..ScriptLaunch::default() };
    let workspace = Workspace::new(vec![LayerState::of_pattern(Pattern::default())], 0);
    let host = Box::new(TerminalHost::new(PythonConsole, workspace.clone(), Vec::new()));
    Ok(Session::new(launch, workspace, host, interruptible())?)
}

#[inline]
fn call<Command: GollyCommand>(py: Python, arguments: PythonArguments) -> Result<Py<PyAny>> {
    // Another thread's command may need the interpreter, so the wait must not hold it up.
    let mut session = SESSION.try_lock().unwrap_or_else(|| py.detach(|| SESSION.lock()));
    let session = match &mut *session {
        Some(session) => session,
        none => none.insert(session_without_host(py)?),
    };
    let result = match Command::IS_SLOW {
        true => {
            let arguments = copy_of(&arguments);
            without_gil(py, || Command::call(session, &arguments))
        }
        false => Command::call(session, &arguments).map_err(Exception::from),
    };
    // As in Golly, a stop is raised once, and the script can then tidy up.
    let value = result.inspect_err(|_| session.resume())?;
    Ok(to_python(py, value)?)
}

struct PythonCommand<Command>(PhantomData<Command>);

impl<Command: GollyCommand> PositionalFunction for PythonCommand<Command> {
    const NAME: &str = Command::NAME;

    #[inline]
    fn call(py: Python, arguments: &[Bound<PyAny>]) -> PyResult<Py<PyAny>> {
        Ok(call::<Command>(py, PythonArguments(arguments))?)
    }
}

struct PythonBinding<'py> {
    py: Python<'py>,
    functions: Vec<(&'static str, PyResult<Bound<'py, PyAny>>)>,
}

impl Binding for PythonBinding<'_> {
    fn bind<Command: GollyCommand>(&mut self) {
        // Python has `finally`, and could not spell this name.
        if Command::NAME != "continue" {
            self.functions.push((Command::NAME, new_function::<PythonCommand<Command>>(self.py)));
        }
    }
}

/// The commands by name.
#[pyfunction]
pub(super) fn golly_commands(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let mut binding = PythonBinding { py, functions: Vec::new() };
    script::bind_commands(&mut binding);
    let commands = PyDict::new(py);
    for (name, function) in binding.functions {
        commands.set_item(name, function?)?;
    }
    Ok(commands)
}

/// The folders that may hold `glife`: those within the `named` ones, and an installed Golly's.
#[pyfunction]
pub(super) fn module_folders(named: Vec<PathBuf>) -> Vec<String> {
    script::module_folders(&named, "Python").iter().map(|path| path.display().to_string()).collect()
}

/// Joins the host that listens at `address`. Returns the folders that the user has named for modules.
#[pyfunction]
pub(super) fn connect(address: PathBuf) -> PyResult<Vec<PathBuf>> {
    // This runs the handler of SIGINT, which reaches even a script that calls no command.
    let interrupt = || {
        Python::try_attach(|py| py.import("_thread")?.call_method0("interrupt_main").map(drop));
    };
    Ok(script::connect_to_host(&address, interrupt)?.module_folders)
}

/// Raises `KeyboardInterrupt` if the host has stopped the script, and no command has raised it yet.
#[pyfunction]
pub(super) fn raise_if_stopped() -> Result {
    // A command that is under way finds the stop by itself.
    let Some(mut session) = SESSION.try_lock() else { return Ok(()) };
    let Some(session) = session.as_mut().filter(|session| session.progress.is_cancelled()) else {
        return Ok(());
    };
    session.resume();
    Err(ScriptError::Stopped.into())
}

/// Hands the layers to the host, with the script's `error` if it has one.
#[pyfunction]
pub(super) fn finish(py: Python, error: Option<String>) {
    py.detach(|| script::finish(error));
}

/// Drops the session, unless a thread that outlives the interpreter is in a command.
pub(super) fn close_session() {
    _ = SESSION.try_lock().map(|mut session| session.take());
}
