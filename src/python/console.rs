//! Shows a script's messages and questions through Python's own streams, which a notebook has too.

use pyo3::prelude::*;

use crate::progress::Progress;
use crate::script::Console;

pub(super) struct PythonConsole;

/// Writes a line to `sys.stdout` or `sys.stderr`. A message is not worth ending the script for.
fn write_line(stream: &str, text: &str) {
    _ = Python::attach(|py| {
        py.import("sys")?.getattr(stream)?.call_method1("write", (format!("{text}\n"),)).map(drop)
    });
}

impl Console for PythonConsole {
    fn show(&mut self, text: &str) {
        write_line("stdout", text);
    }

    fn warn(&mut self, text: &str) {
        write_line("stderr", &format!("warning: {text}"));
    }

    fn is_interactive(&self) -> bool {
        let is_interactive = Python::attach(|py| -> PyResult<bool> {
            let sys = py.import("sys")?;
            let is_notebook = sys.getattr("modules")?.contains("ipykernel")?;
            Ok(is_notebook || sys.getattr("stdin")?.call_method0("isatty")?.is_truthy()?)
        });
        is_interactive.unwrap_or(false)
    }

    fn read_line(&mut self, prompt: &str, _: &Progress) -> Option<String> {
        let line = Python::attach(|py| {
            py.import("builtins")?.call_method1("input", (format!("{prompt} "),))?.extract()
        });
        line.ok()
    }
}
