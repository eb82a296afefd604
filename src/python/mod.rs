//! `lifescope._native`, the extension module behind the two modules of the Python package.
//!
//! The Python files and the type stubs are in `python/`. The doc comments on the classes and their
//! methods here are what Python's `help` shows.

mod analysis;
mod arrays;
mod console;
mod error;
mod fast_call;
mod golly;
mod interrupts;
mod pattern;
mod picture;
mod search;
mod stepping;
mod universe;
mod values;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::analysis::{Identity, ObjectCount};
    #[pymodule_export]
    use super::golly::{connect, finish, golly_commands, module_folders, raise_if_stopped};
    #[pymodule_export]
    use super::pattern::PyPattern;
    #[pymodule_export]
    use super::search::{SearchResult, search};
    #[pymodule_export]
    use super::universe::PyUniverse;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        let clean_up = wrap_pyfunction!(super::clean_up, module)?;
        module.py().import("atexit")?.call_method1("register", (clean_up,)).map(drop)
    }
}

/// Drops what statics hold, which deletes temporary files and lets go of the GPU in good time.
#[pyfunction]
fn clean_up() {
    golly::close_session();
    stepping::drop_spare_cells();
}
