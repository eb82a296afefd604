//! Makes each of Golly's commands a Python function.

use std::path::PathBuf;
use std::sync::{LazyLock, MutexGuard};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyList, PyString, PyTuple};

use super::console::PythonConsole;
use super::error::{Exception, Result};
use super::interrupts::{interruptible, without_gil};
use crate::pattern::Pattern;
use crate::script::{
    self, Arguments, Binding, GollyCommand, LayerState, SESSION, ScriptError, ScriptLaunch,
    Session, TerminalHost, Value, Workspace,
};

/// The most parameters that a slow command has.
const MAX_SLOW_PARAMETERS: usize = 5;

/// Reads a whole number. Scripts that were ported from Python 2 often have them as floats.
#[inline]
fn integer(object: &Bound<PyAny>) -> Option<i64> {
    object.extract().ok().or_else(|| {
        let number = object.cast::<PyFloat>().ok()?.value();
        Some(number as i64).filter(|&integer| integer as f64 == number)
    })
}

struct PythonArguments<'a, 'py>(&'a [Option<&'a Bound<'py, PyAny>>]);

impl<'py> PythonArguments<'_, 'py> {
    fn get(&self, index: usize) -> Option<&Bound<'py, PyAny>> {
        *self.0.get(index)?
    }
}

impl Arguments for PythonArguments<'_, '_> {
    fn is_given(&self, index: usize) -> bool {
        self.get(index).is_some()
    }

    fn integer(&self, index: usize) -> Option<i64> {
        integer(self.get(index)?)
    }

    fn flag(&self, index: usize) -> Option<bool> {
        self.get(index)?.is_truthy().ok()
    }

    /// Golly wants a separator as bytes, and paths are often `pathlib`'s.
    fn text(&self, index: usize) -> Option<String> {
        let object = self.get(index)?;
        if let Ok(text) = object.cast::<PyString>() {
            return Some(text.to_string_lossy().into_owned());
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            return Some(String::from_utf8_lossy(bytes.as_bytes()).into_owned());
        }
        Some(object.extract::<PathBuf>().ok()?.display().to_string())
    }

    fn integers(&self, index: usize) -> Option<Vec<i64>> {
        let object = self.get(index)?;
        match object.cast::<PyList>() {
            Ok(list) => list.iter().map(|item| integer(&item)).collect(),
            Err(_) if object.is_instance_of::<PyString>() => None,
            Err(_) => object.try_iter().ok()?.map(|item| integer(&item.ok()?)).collect(),
        }
    }
}

/// Copies the arguments, for a command that runs without the interpreter's lock.
fn copy_of(arguments: &PythonArguments) -> [Value; MAX_SLOW_PARAMETERS] {
    std::array::from_fn(|index| {
        let Some(object) = arguments.get(index) else { return Value::Nothing };
        let list = || arguments.integers(index).map(Value::Integers);
        let copy = if object.is_instance_of::<PyList>() {
            list()
        } else {
            let integer = arguments.integer(index).map(Value::Integer);
            integer.or_else(|| arguments.text(index).map(Value::Text)).or_else(list)
        };
        // No parameter takes a fraction, so an argument of no use is refused as it should be.
        copy.unwrap_or(Value::Number(f64::NAN))
    })
}

fn to_python(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Nothing => Ok(py.None()),
        Value::Flag(flag) => flag.into_py_any(py),
        Value::Integer(integer) => integer.into_py_any(py),
        Value::Number(number) => number.into_py_any(py),
        Value::Text(text) => text.into_py_any(py),
        Value::Integers(integers) => integers.into_py_any(py),
        Value::Texts(texts) => texts.into_py_any(py),
        Value::Several(values) => {
            let values: PyResult<Vec<_>> =
                values.into_iter().map(|each| to_python(py, each)).collect();
            PyTuple::new(py, values?)?.into_py_any(py)
        }
        Value::SizedCells(size, cells) => [&size[..], &cells].concat().into_py_any(py),
    }
}

/// Waits for another thread's command without holding up the interpreter, which it may need.
#[inline]
fn lock_session(py: Python) -> MutexGuard<'static, Option<Session>> {
    SESSION.lock_py_attached(py).unwrap_or_else(std::sync::PoisonError::into_inner)
}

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
    let mut session = lock_session(py);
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

type Call = fn(Python, PythonArguments) -> Result<Py<PyAny>>;

/// The name and the function of each command.
struct PythonBinding(Vec<(&'static str, Call)>);

impl Binding for PythonBinding {
    fn bind<Command: GollyCommand>(&mut self) {
        // Python has `finally`, and could not spell this name.
        if Command::NAME != "continue" {
            self.0.push((Command::NAME, call::<Command>));
        }
    }
}

static COMMANDS: LazyLock<PythonBinding> = LazyLock::new(|| {
    let mut binding = PythonBinding(Vec::new());
    script::bind_commands(&mut binding);
    binding
});

/// One of Golly's commands. It takes its arguments by position.
#[pyfunction]
#[pyo3(signature = (index, a = None, b = None, c = None, d = None, e = None, f = None, g = None, h = None, /))]
#[expect(clippy::too_many_arguments, reason = "a tuple of them would double the time of a call")]
fn command<'py>(
    py: Python<'py>,
    index: usize,
    a: Option<&Bound<'py, PyAny>>,
    b: Option<&Bound<'py, PyAny>>,
    c: Option<&Bound<'py, PyAny>>,
    d: Option<&Bound<'py, PyAny>>,
    e: Option<&Bound<'py, PyAny>>,
    f: Option<&Bound<'py, PyAny>>,
    g: Option<&Bound<'py, PyAny>>,
    h: Option<&Bound<'py, PyAny>>,
) -> Result<Py<PyAny>> {
    (COMMANDS.0[index].1)(py, PythonArguments(&[a, b, c, d, e, f, g, h]))
}

/// The commands by name. Each is `command` as a method of its index, which adds least to a call.
#[pyfunction]
pub(super) fn golly_commands(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    let function = wrap_pyfunction!(command, py)?;
    let bind = py.import("types")?.getattr("MethodType")?;
    let commands = PyDict::new(py);
    for (index, (name, _)) in COMMANDS.0.iter().enumerate() {
        commands.set_item(name, bind.call1((&function, index))?)?;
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
    let Ok(mut session) = SESSION.try_lock() else { return Ok(()) };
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
